import os
import shlex
import time
from datetime import date

import pytest


@pytest.fixture
def club(run, tmp_path):
    """A second data set, in which only The Matrix is also in the starter."""
    path = tmp_path / "club.csv"
    path.write_text(
        "user,title,rating\na,The Matrix (1999),4\nb,[b]Red\x1b[31m (2001),2\nb,七人 (1954),3\n",
        "utf-8",
    )
    run("data", "add", path)
    return "club"


def stars(run, *options):
    return {row["title"]: row["stars"] for row in run.json(*options, "ratings")}


def test_search_lists_films_best_first(run):
    first, _ = run.json("search", "the", "matrix", "-n", 2)
    assert (first["movie_id"], first["title"], first["year"]) == (2571, "The Matrix", 1999)
    assert first["genres"] == ["Action", "Sci-Fi", "Thriller"]
    assert "The Matrix (1999)" in run("search", "matrix").stdout.splitlines()[1]


@pytest.mark.parametrize(("query", "has_results"), [("oppenheimer", False), ("barbie", True)])
def test_a_miss_points_to_the_full_catalogue(run, query, has_results):
    assert bool(run.json("search", query)) == has_results
    assert "ends in 2016" in run("search", query).stderr


def test_rate_again_and_unrate(run):
    run("rate", "The Matrix", 4)
    run("rate", "--id", 1, "3,5")
    run("rate", "matrix", 1999, 4.5)
    assert stars(run) == {"The Matrix": 4.5, "Toy Story": 3.5}
    run("unrate", "--id", 2571)
    run("unrate", "toy story")
    assert stars(run) == {}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rate", "Toy Story", 7], "7 is not a rating"),
        (["rate", "Toy Story", -1], "-1 is not a rating"),
        (["rate", "Toy Story", 3.3], "in halves"),
        (["rate", "Toy Story", "nan"], "not a rating"),
        (["rate", "Toy Story"], "not a rating"),
        (["rate", "Hamlet", 4], "Hamlet (1948)"),
        (["rate", "godfater", 4], "The Godfather (1972)"),
        (["rate", "Oppenheimer", 4], "No film matches"),
        (["rate", "--id", 10**30, 4], "No film has the id"),
        (["rate", "Up", "--id", 1, 4], "Name one film"),
        (["unrate", "Up"], "not among the films you rated"),
        (["unrate"], "Name one film"),
        (["search", "up", "-n", 0], "-n"),
        (["--profile", "nobody", "rate", "Up", 4], "no profile named"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(run, arguments, cause):
    run("rate", "Toy Story", 2)
    assert cause in run.failure(*arguments)
    assert stars(run) == {"Toy Story": 2}


def test_unrate_chooses_among_the_films_rated(run):
    run("rate", "Hamlet 1948", 4)
    run("rate", "Hamlet (1996)", 3)
    assert "Hamlet (1948)" in run.failure("unrate", "Hamlet")
    run("unrate", "Hamlet 1948")
    run("unrate", "Hamlet")
    assert stars(run) == {}


@pytest.mark.parametrize("name", ["watchlist", "seen", "hidden"])
def test_lists(run, name):
    run(name, "add", "Up")
    run(name, "add", "--id", 1)
    assert [row["title"] for row in run.json(name)] == ["Up", "Toy Story"]
    run(name, "remove", "up")
    assert "Toy Story (1995)" in run(name).stdout
    assert "not among" in run.failure(name, "remove", "Up")
    assert stars(run) == {}


def test_profiles_keep_people_apart(run):
    run("profile", "add", "guest")
    run("--profile", "guest", "rate", "Up", 5)
    run("rate", "--profile", "guest", "--id", 1, 1)
    run("watchlist", "--profile", "guest", "add", "Fargo")
    assert (stars(run), run.json("watchlist")) == ({}, [])
    run("profile", "use", "guest")
    assert stars(run) == {"Up": 5, "Toy Story": 1}
    assert run.json("profile", "list")[1] == {"name": "guest", "active": True}
    run("profile", "remove", "guest")
    assert len(run.json("profile", "list")) == 1


def test_ratings_follow_a_change_of_data(run, club):
    run("rate", "The Matrix", 5)
    run("rate", "Up", 3)
    run("data", "use", club)
    assert [(row["movie_id"], row["title"]) for row in run.json("ratings")] == [
        (1, "The Matrix"),
        (None, "Up"),
    ]
    listed = {row["name"]: (row["active"], row["films"]) for row in run.json("data", "list")}
    assert listed == {"starter": (False, 9125), "club": (True, 3)}
    assert "ml-32m" in run("data", "list").stdout
    run("unrate", "Up")
    run("data", "remove", club)
    assert [row["movie_id"] for row in run.json("ratings")] == [2571]


def test_other_peoples_text_stays_text(run, club, tmp_path):
    run("data", "use", club)
    shown = run("search", "red").stdout + run("rate", "--id", 2, 4).stderr + run("ratings").stdout
    assert shown.count("[b]Red\ufffd[31m") == 3
    assert "\ufffd[2J" in run.failure("data", "add", tmp_path / "\x1b[2J.csv")


def test_wide_characters_align(run, club):
    run("data", "use", club)
    run("rate", "--id", 1, 4)
    run("rate", "--id", 3, 4)
    _, narrow, wide = run("ratings").stdout.splitlines()
    assert narrow.index("4.0") == wide.index("4.0") + len("七人")


def test_seeing_a_film_takes_it_off_the_watchlist(run):
    run("watchlist", "add", "Up")
    run("seen", "add", "Up")
    assert run.json("watchlist") == []


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs a time zone that can be set")
@pytest.mark.parametrize("zone", ["WEST+8", "EAST-13"])
def test_a_rating_shows_the_day_it_was_given_in_any_time_zone(run, spawn, tmp_path, zone):
    sheet = tmp_path / "films.csv"
    sheet.write_text("Title,Rating,Date\nUp,4,2020-05-01\nAlien,5,2020-06-02T03:00:00Z\n")
    run("import", sheet)
    shown = spawn("ratings", env={**os.environ, "TZ": zone}).communicate()[0]
    assert "2020-05-01" in shown
    assert {"WEST+8": "2020-06-01", "EAST-13": "2020-06-02"}[zone] in shown


def test_a_removed_profile_can_be_brought_back(run):
    run("profile", "add", "guest")
    run("rate", "Up", 4, "--profile", "guest")
    way_back = run("profile", "remove", "guest").stderr.split("`")[1]
    run(*shlex.split(way_back)[1:])
    assert stars(run, "--profile", "guest") == {"Up": 4}


@pytest.mark.parametrize("title", ["Parasite", "Arrival"])
def test_a_title_alone_never_rates_an_old_namesake(run, title):
    message = run.failure("rate", title, 5)
    assert all(part in message for part in ("--id", "ends in 2016", "--new"))
    assert run.json("ratings") == []


def test_a_film_that_no_catalogue_has_is_kept_found_and_rated_by_title(run):
    run("watchlist", "add", "Parasite 2019", "--new")
    run("seen", "add", "Anora (2024)", "--new")
    run("rate", "Parasite", 5)
    first = run.json("search", "parasite")[0]
    assert [first[key] for key in ("movie_id", "year", "your_stars")] == [None, 2019, 5]
    assert "Anora (2024)" in run("search", "anora").stdout
    assert "not in this catalogue" in run.failure("show", "Anora")
    assert "year" in run.failure("rate", "Hereditary", 5, "--new")


def test_a_kept_film_finds_its_film_after_an_update_and_people_are_found(run, mirror):
    run("rate", f"Glass Tide {date.today().year}", 4, "--new")
    run("update", "--facts-only", "--yes")
    assert [each["movie_id"] for each in run.json("ratings")] == [120_000_001]
    assert "Glass Tide" in [each["title"] for each in run.json("search", "director ö")]
    assert "director, writer" in run("search", "director ö").stdout
    assert "is a series" in run("search", "lanterns").stderr
