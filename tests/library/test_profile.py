from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest

from engine.catalogue.key import FilmKey
from engine.core.errors import InputError, LibraryError
from engine.library.entry import Entry, Marks
from engine.library.library import Library
from tests.library.releases import install, said, stars


def store(profile, key, marks, movie_id=None):
    with profile.ledger.changing():
        profile.ledger.write([Entry(profile.ledger.next_id(), key, marks, movie_id)])


def test_marks_make_the_person_and_outlast_a_restart(switch, profile):
    profile.mark(1, watchlist=True, not_seen=True)
    profile.rate(1, 4.5)
    profile.mark(6, seen=True)
    profile.mark(260, hidden=True)
    profile.mark(293, not_seen=True)
    profile.set_leanings([838])
    profile.set_leanings([2571])
    again = switch()
    assert vars(again.person()) == {
        "ratings": {1: 4.5},
        "seen": {6},
        "not_seen": {293},
        "hidden": {260},
        "leanings": [2571],
        "watchlist": set(),
        "age": None,
    }
    assert not again.marks(1).watchlist
    assert list(said(again)) == [1, 6, 260, 293]


@pytest.mark.parametrize(("movie_id", "value"), [(1, 7), (1, 0), (1, 3.3), (99, 4)])
def test_a_bad_rating_changes_nothing(switch, profile, movie_id, value):
    with pytest.raises(InputError):
        profile.rate(movie_id, value)
    assert profile.entries() == switch().entries() == []


def test_films_follow_the_person_to_other_ids_and_back(switch, profile):
    for movie_id, value in {260: 5, 293: 4, 2571: 3}.items():
        profile.rate(movie_id, value)
    profile.mark(6, watchlist=True)
    before = said(profile)
    old = switch("old")
    assert stars(old) == {50: 5, 55: 4, "The Matrix (1999)": 3}
    assert old.marks(273).watchlist
    old.rate(293, 2)
    old.rate(900, 1)
    after = switch("full")
    assert stars(after) == {260: 5, 293: 4, 2571: 3, 1459: 2, "Lighthouse Winter (1993)": 1}
    assert said(after).items() >= before.items()


def test_namesakes_stay_apart(switch, profile):
    profile.rate(838, 5)
    profile.rate(26958, 1)
    old = switch("old")
    assert stars(old) == {286: 5, "Emma (1996)": 1}
    old.rate(286, 4)
    assert stars(switch("full")) == {838: 4, 26958: 1}


def test_the_lesser_namesake_is_not_taken_for_the_other(switch, profile):
    profile.rate(26958, 1)
    assert switch("old").person().ratings == {}


def test_namesakes_without_ids_stay_apart(switch, tmp_path):
    install(tmp_path, "twins", [(1, "Heat (1995)", 0, 0, 3), (2, "Heat (1995)", 0, 0, 1)])
    twins = switch("twins")
    twins.rate(1, 5)
    twins.rate(2, 1)
    assert stars(switch("full")) == {6: 5, "Heat (1995)": 1}
    assert stars(switch("twins")) == {1: 5, 2: 1}


def test_a_release_without_links_is_followed_by_its_numbers(switch, tmp_path):
    install(tmp_path, "numbered", [(26958, "Emma (1996)", 0, 0, 3)])
    switch("numbered").rate(26958, 2)
    assert stars(switch("full")) == {26958: 2}


def test_rating_again_without_ids_keeps_those_stored(switch, profile):
    profile.rate(293, 4)
    switch("old").rate(55, 2)
    (entry,) = switch("full").entries()
    assert (entry.key.imdb_id, entry.movie_id, entry.marks.stars) == (110413, 293, 2)


def test_two_entries_of_one_film_behave_as_one(switch, profile):
    newer, older = (datetime(year, 1, 1, tzinfo=UTC) for year in (2021, 2020))
    store(profile, FilmKey("Leon", 1994), Marks(2, newer), 293)
    store(profile, FilmKey("Léon", 1994, 110413), Marks(5, older, hidden=True), 293)
    store(profile, FilmKey("The Professional", 1994), Marks(watchlist=True), 293)
    assert said(profile) == {293: Marks(2, newer, hidden=True)}
    profile.unrate(293)
    assert said(profile) == said(switch()) == {293: Marks(hidden=True)}


def test_an_entry_outside_the_catalogue_can_be_changed_and_removed(switch, profile):
    profile.rate(2571, 5)
    old = switch("old")
    (entry,) = old.entries()
    old.rate(entry, 3)
    assert old.marks(entry).stars == switch("full").marks(2571).stars == 3
    old.unrate(entry)
    assert old.entries() == switch("full").entries() == []


def test_matches_are_worked_out_once(switch, profile):
    profile.rate(260, 5)
    assert "matcher" in vars(switch("old").ledger)
    assert "matcher" not in vars(switch("old").ledger)


def test_another_writer_is_noticed_once_even_after_our_own_write(switch, profile):
    assert not profile.refresh()
    switch().rate(1, 3)
    profile.rate(6, 4)
    assert profile.refresh()
    assert not profile.refresh()
    assert stars(profile) == {1: 3, 6: 4}


def test_a_profile_opened_in_one_thread_works_in_another(switch):
    with ThreadPoolExecutor(4) as pool:
        profile = pool.submit(switch).result()
        list(pool.map(profile.rate, [1, 6, 260, 293], [1, 2, 3, 4]))
    assert stars(profile) == {1: 1, 6: 2, 260: 3, 293: 4}


def test_profiles_keep_people_apart(home, switch, profile):
    with closing(Library(home.library)) as library:
        library.add_profile("Zoë")
        library.use_profile("ZOË")
        zoe = switch()
        zoe.rate(1, 5)
        zoe.set_preference("theme", "light")
        assert (zoe.name, profile.preference("theme"), stars(switch(profile="me"))) == (
            "Zoë",
            None,
            {},
        )
        library.remove_profile("zoë")
        assert library.active_profile() == "me"
    with pytest.raises(LibraryError, match="removed"):
        zoe.rate(6, 1)


@pytest.mark.parametrize(
    ("action", "name", "message"),
    [
        ("add_profile", " ME ", "already"),
        ("add_profile", " ", "printable"),
        ("add_profile", "a\x1b[2J", "printable"),
        ("add_profile", "a" * 41, "printable"),
        ("use_profile", "\udc80", "no profile"),
        ("remove_profile", "me", "only profile"),
    ],
)
def test_profile_mistakes_are_named(home, action, name, message):
    with closing(Library(home.library)) as library:
        with pytest.raises(InputError, match=message):
            getattr(library, action)(name)
        assert library.profile_names() == ["me"]
