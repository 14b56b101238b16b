import numpy as np
import pytest

from engine.evaluation.matrix import describe_matrix, ratings_of_user
from engine.reports.personal import CROWD, OWN_MEAN, cross_validate

RATINGS = {film: 1 + film % 5 for film in range(1, 24)}


class Oracles:
    """One model that is half a star out, except on one film, and one that always says three."""

    models = ("close", "flat")

    def __init__(self, catalogue):
        self.catalogue, self.asked = catalogue, []

    def predict(self, shown, movie_ids, model):
        assert sorted([*shown, *movie_ids]) == list(RATINGS), "a film was both shown and asked"
        self.asked += movie_ids * (model == "close")
        return [3 if model == "flat" else RATINGS[film] + 0.5 + (film == 5) for film in movie_ids]


def test_each_rating_is_predicted_once_from_the_others(camps):
    oracles = Oracles(camps.catalogue)
    errors = {error.name: error for error in cross_validate(oracles, RATINGS)}
    assert sorted(oracles.asked) == list(RATINGS)
    close = errors["close"]
    assert close.rmse == pytest.approx(((22 * 0.25 + 2.25) / 23) ** 0.5)
    assert close.mae == pytest.approx((22 * 0.5 + 1.5) / 23)
    assert close.interval[0] < close.rmse < close.interval[1]
    worst = close.misses[0]
    assert (worst.film.movie_id, worst.stars, worst.predicted) == (5, 1, 2.5)
    assert [name for name, error in errors.items() if error.leads] == ["close"]
    crowd = [camps.catalogue.film(film).mean_stars - stars for film, stars in RATINGS.items()]
    assert errors[CROWD].mae == pytest.approx(np.abs(crowd).mean(), abs=1e-2)
    # A mean that had seen the ratings it predicts would do exactly as well as their spread.
    assert errors[OWN_MEAN].rmse > np.std(list(RATINGS.values()))


def test_too_few_ratings_give_no_figures(camps):
    assert cross_validate(Oracles(camps.catalogue), dict.fromkeys(range(1, 10), 3)) == []


def test_the_corner_is_the_first_users_by_the_most_rated_films(dataset, monkeypatch):
    everything, last = dataset.read_ratings(), ratings_of_user(dataset, 100)
    monkeypatch.delattr(type(dataset), "read_ratings")
    overview = describe_matrix(dataset)
    assert list(overview.corner) == list(range(1, 101))
    assert overview.corner[100] == [last.get(film, 0) for film in overview.movie_ids]
    counts = [dataset.catalogue.film(film).rating_count for film in overview.movie_ids]
    assert counts == sorted(counts, reverse=True)
    assert overview.density == len(everything.stars) / (120 * 80)
    assert overview.histogram == [(everything.stars == n / 2).sum() for n in range(1, 11)]
