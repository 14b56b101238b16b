"""What was settled survives a change of catalogue, and what was missing is looked for again."""

import sqlite3
from contextlib import closing

import pytest

from engine import updating
from engine.catalogue.key import FilmKey
from engine.library.entry import Entry, Marks
from tests.library.releases import stars
from tests.sources.mirror import YEAR


def store(profile, title, year, movie_id, to_confirm=False):
    with profile.ledger.changing():
        key, marks = FilmKey(title, year), Marks(3)
        entry = Entry(profile.ledger.next_id(), key, marks, movie_id, to_confirm)
        profile.ledger.write([entry])
    return entry


def as_0_1_0_stored_them(home):
    with closing(sqlite3.connect(home.library)) as connection, connection:
        connection.execute("UPDATE matches SET fingerprint = 'of 0.1.0', catalogue = NULL")
        connection.execute("DELETE FROM refusals")


@pytest.mark.parametrize("is_old", [False, True])
def test_an_update_finds_the_missing_and_keeps_the_settled(home, switch, profile, mirror, is_old):
    profile.rate(FilmKey("Glass Tide", YEAR), 5)
    store(profile, "Emma", 1996, 26958)
    store(profile, "Donnie Brazko", 1997, 1459)
    profile.correct(store(profile, "Something Else", 1999, None), 2571)
    profile.correct(store(profile, "Heat", 1995, 6), None)
    if is_old:
        as_0_1_0_stored_them(home)
    updating.update(home, ratings=False)
    after = switch()
    assert stars(after) == {120_000_001: 5, 26958: 3, 1459: 3, 2571: 3, "Heat (1995)": 3}
    assert after.to_confirm() == []
    assert "matcher" not in vars(switch().ledger)


def test_an_update_matches_nothing_again_that_was_found(home, switch, profile, mirror):
    profile.rate(6, 4)
    updating.update(home, ratings=False)
    assert "matcher" not in vars(switch().ledger)


def test_an_id_of_another_data_set_is_not_trusted(switch, profile):
    store(profile, "Leon the Pig Farmer", 1997, 293)
    assert switch("old").person().ratings == {}
