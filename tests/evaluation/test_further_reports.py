"""Discovery, films without ratings, and the split by time."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from engine import Recommender
from engine.catalogue.catalogue import Catalogue
from engine.core.errors import DatasetError
from engine.evaluation import new_films
from engine.interactions.split import rows_of
from engine.models.devices import CPU
from engine.models.names import MODELS
from engine.reports import later_ratings, lists
from engine.reports.later_ratings import TimeSplit
from engine.reports.reports import read_further_reports
from engine.training import checkpoint
from engine.training.status import served_run
from tests.cli.conftest import Shell


@pytest.fixture
def ensemble(decades):
    return checkpoint.load(served_run(decades).held_out, CPU)


@pytest.fixture
def rows(decades):
    return rows_of(decades.read_ratings(), decades.items)


def test_training_leaves_them_to_evaluate_which_keeps_them(dated, monkeypatch):
    assert read_further_reports(dated) is None
    report = Shell().json("evaluate")
    assert set(report["new_films"]["models"]) == {*MODELS, "genres"}
    assert set(report["discovery"]["models"]) == {"discovery", "by_fit", "most_rated"}
    with monkeypatch.context() as patch:
        patch.delattr(lists, "evaluate_discovery")
        printed = Shell()("evaluate").stdout
    for part, name, figure in (("new_films", "blend", "in_range"), ("discovery", "by_fit", "seen")):
        low, high = report[part]["intervals"][name][figure]
        assert low < (value := report[part]["models"][name][figure]) < high
        assert f"{value * 100:.1f}±" in printed
    assert "in_range" not in report["new_films"]["leaders"]
    next(served_run(dated).folder.glob("report-discovery-*")).write_text("{")
    assert Shell().json("evaluate") == report


def test_new_films_get_the_stars_and_ranges_that_a_person_would_be_told(decades, ensemble, rows):
    catalogue, person = decades.catalogue, rows.select(torch.tensor([0]))
    is_new = torch.from_numpy(catalogue.years) >= 2005
    shown, hidden = (person.keep(side[person.columns]) for side in (~is_new, is_new))
    outcomes = new_films.predict_new_films(catalogue, ensemble, 2005, is_new, shown, hidden)
    recommender = Recommender(decades, ensemble, new_films.Placement.of(catalogue, ensemble, 2005))
    (told,), (asked,) = (lists.ratings_by_id(recommender, side) for side in (shown, hidden))
    for model in MODELS:
        picks = recommender.estimate(told, asked, model)
        assert outcomes[model].guesses.tolist() == pytest.approx([p.stars for p in picks], abs=1e-3)
        inside = [pick.low <= asked[pick.movie_id] <= pick.high for pick in picks]
        assert outcomes[model].in_range.tolist() == inside


def test_new_films_are_the_last_two_years_and_only_older_ratings_are_shown(
    decades, ensemble, rows, monkeypatch
):
    calls, predict = [], new_films.predict_new_films
    monkeypatch.setattr(new_films, "predict_new_films", lambda *a: calls.append(a) or predict(*a))
    report = new_films.evaluate_new_films(decades.catalogue, ensemble, rows)
    assert "The 12 films of 2009 to 2010" in report.split
    ((*_, shown, hidden),) = calls
    years = torch.from_numpy(decades.catalogue.years)
    assert years[shown.columns].max() == 2008
    assert years[hidden.columns].min() == 2009
    few_recent = rows.keep((years[rows.columns] <= 2006) | (rows.owners < 5))
    assert (
        "2006 to 2010"
        in new_films.evaluate_new_films(decades.catalogue, ensemble, few_recent).split
    )


def test_with_facts_the_baseline_is_imdb_and_films_it_lacks_are_left_out(decades, ensemble, rows):
    films = [decades.catalogue.film(film) for film in range(1, 121)]
    catalogue = Catalogue.from_films(
        replace(film, votes=film.movie_id % 120 * 100, imdb_rating=5 + film.movie_id % 3)
        for film in films
    )
    report = new_films.evaluate_new_films(catalogue, ensemble, rows)
    assert "The 11 films" in report.split
    assert report.models["blend"]["rmse"] < report.models["imdb"]["rmse"] < 1.5


def test_seen_famous_and_found_count_what_they_say(decades, ensemble, rows, monkeypatch):
    catalogue, asked = decades.catalogue, []

    def recommend(ratings, n, filters, discover):
        asked.append(ratings)
        return [catalogue.film(film) for film in (range(1, 21) if discover else range(101, 121))]

    monkeypatch.setattr(lists, "MOST_RATED_FILMS", 30)
    fixed = SimpleNamespace(catalogue=catalogue, recommend=recommend)
    fans = rows.select((rows.total((rows.stars >= 4).float()) >= 20).nonzero()[:12, 0])
    report = lists.evaluate_discovery(fixed, ensemble, fans).models
    assert all(len(ratings) == 10 and min(ratings.values()) >= 4 for ratings in asked)
    assert report["discovery"]["seen"] == pytest.approx(int((fans.columns < 20).sum()) / 240)
    assert report["by_fit"]["seen"] == pytest.approx(int((fans.columns >= 100).sum()) / 240)
    assert report["most_rated"]["famous"] == 1
    earlier, later = fans.keep(fans.columns < 90), fans.keep(fans.columns >= 90)
    found = lists.evaluate_found(fixed, ensemble, earlier, later, 2010).models
    likes = [row.columns[row.stars >= 4] for row in later.batches(1)]
    expected = np.mean([(films >= 100).float().mean() for films in likes])
    assert [found[name]["found"] for name in found] == pytest.approx([0, expected, 1])


def test_one_day_divides_the_ratings_and_undated_ones_are_on_neither_side(decades, monkeypatch):
    ratings = decades.read_ratings(with_days=True)
    days = ratings.days.copy()
    days[::7], days[: ratings.offsets[1]] = 0, days.max()  # the first user came on the last day
    split = TimeSplit.of(replace(ratings, days=days), decades.items, 0)
    cut = np.datetime64(split.first_day).astype(int)
    assert split.training.stars.tolist() == ratings.stars[(days > 0) & (days < cut)].tolist()
    assert len(split.training.stars) / (days > 0).sum() == pytest.approx(0.8, abs=0.01)
    assert len(split.training) == 149
    assert split.later.stars.tolist() == ratings.stars[days >= cut][ratings.offsets[1] :].tolist()
    monkeypatch.setattr(later_ratings, "_MOST_MEASURED_USERS", 10)
    assert len(TimeSplit.of(ratings, decades.items, 0).later) == 10
    with pytest.raises(DatasetError, match="Nobody in this data set rated both"):
        TimeSplit.of(replace(ratings, days=np.full_like(days, 9000)), decades.items, 0)


def test_the_split_by_time_trains_once_and_leaves_the_served_models(dated):
    run, weights = Shell(), served_run(dated).served.read_bytes()
    first = run("evaluate", "--split", "time")
    assert "trains every model again" in first.stderr
    assert "went on to like" in first.stdout.splitlines()[1]
    again = run("evaluate", "--split", "time")
    assert (again.stdout, again.stderr) == (first.stdout, "")
    models = run.json("evaluate", "--split", "time")["models"]
    assert models["blend"]["rmse"] < models["global_mean"]["rmse"]
    assert all(0 < models[name]["found"] <= 1 for name in ("discovery", "by_fit", "most_rated"))
    assert served_run(dated).served.read_bytes() == weights
    assert "hidden ratings of" in run("evaluate", "--split", "ratings").stdout


def test_data_without_times_or_years_says_so(run):
    assert "have no times" in run.failure("evaluate", "--split", "time")
    assert "Films without ratings are not measured" in run("evaluate").stdout
    assert run.json("evaluate")["new_films"]["models"] == {}
