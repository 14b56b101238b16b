import pytest

from engine import Filters, Recommender
from engine.training.status import ready_models
from engine.workspace import Workspace

RATINGS = {1: 5.0, 364: 5.0, 2571: 2.0}


@pytest.fixture
def rated(trained_home, run):
    for movie_id, stars in RATINGS.items():
        run("rate", "--id", movie_id, stars)
    return run


def ids(rows):
    return [row["movie_id"] for row in rows]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["recommend", "--genre", "Opera"], "Choose from Action"),
        (["recommend", "--genre", "war", "--without-genre", "War"], "both"),
        (["recommend", "--years", "1999-1990"], "span of years"),
        (["recommend", "--popularity", "nan"], "-1 (hidden gems)"),
        (["recommend", "--model", "svd"], "autoencoder"),
        (["recommend", "--with", "nobody"], "no profile named"),
        (["recommend", "--with", "me"], "already"),
        (["compare", "--profile", "nobody"], "no profile named"),
        (["similar", "Hamlet"], "Hamlet (1948)"),
    ],
)
def test_input_is_checked_before_any_training(run, arguments, cause):
    assert cause in run.failure(*arguments)
    assert not ready_models(Workspace().dataset)


def test_recommend_and_compare_give_the_python_api_s_lists(rated):
    recommender, compared = Recommender.open(), rated.json("compare", "-n", 5)
    for model in ("blend", "mf", "autoencoder", "ncf"):
        picks = recommender.recommend(RATINGS, 5, model)
        rows = rated.json("recommend", "--model", model, "-n", 5)
        assert ids(rows) == ids(compared[model]) == [pick.movie_id for pick in picks]
        assert [row["stars"] for row in rows] == pytest.approx([p.stars for p in picks], abs=1e-3)
    assert "Autoencoder" in rated("compare").stdout.splitlines()[0]


def test_picks_come_with_a_range_and_reasons(rated):
    rows = rated.json("recommend")
    assert all(row["low"] <= row["stars"] <= row["high"] for row in rows)
    assert {1, 364} & {reason["movie_id"] for row in rows for reason in row["reasons"]}
    assert all(row["why"] in rated("recommend").stdout for row in rows)
    assert any(row["why"].startswith("Like ") for row in rows)
    assert ids(rated.json("recommend", "--no-discover")) != ids(rows)


@pytest.mark.parametrize("years", ["1990-1999", "1990s"])
def test_filters_reach_the_recommender(rated, years):
    options = ["--genre", "scifi", "--without-genre", "ACTION", "--popularity", "-0.5"]
    filters = Filters(("Sci-Fi",), ("Action",), 1990, 1999, -0.5)
    expected = [pick.movie_id for pick in Recommender.open().recommend(RATINGS, filters=filters)]
    assert ids(rated.json("recommend", *options, "--years", years)) == expected


def test_sorting_by_stars(rated):
    stars = [row["stars"] for row in rated.json("recommend", "--sort", "stars")]
    assert stars == sorted(stars, reverse=True)


def test_seen_and_hidden_films_leave_the_list(rated):
    first, second = ids(rated.json("recommend", "-n", 2))
    rated("seen", "add", "--id", first)
    rated("hidden", "add", "--id", second)
    assert not {first, second} & set(ids(rated.json("recommend", "-n", 50)))


def test_movie_night(rated):
    rated("profile", "add", "guest")
    rated("rate", "--profile", "guest", "--id", 318, 5)
    rows = rated.json("recommend", "--with", "guest")
    assert [set(row["stars_for"]) for row in rows] == [{"me", "guest"}] * 10
    assert not {318, *RATINGS} & set(ids(rows))
    assert "For guest" in rated("recommend", "--with", "guest").stdout


def test_similar(rated):
    expected = [film.movie_id for film in Recommender.open().similar(1, 4, "cosine")]
    assert ids(rated.json("similar", "Toy Story", "--model", "cosine", "-n", 4)) == expected


def test_a_list_can_be_exported(rated, tmp_path):
    first, second = rated.json("recommend", "-n", 2, "--export", tmp_path / "list.csv")
    _, *lines = (tmp_path / "list.csv").read_text("utf-8").splitlines()
    assert [first["title"] in lines[0], second["title"] in lines[1]] == [True, True]
