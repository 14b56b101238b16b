import pytest

from engine import Filters, MovierecError
from engine.catalogue.wishes.emptiness import open_to, why_empty
from engine.library.favourites import favourites, unseen_by
from engine.person import Person

NOTHING_KNOWN = 17


@pytest.fixture
def passing(reader, catalogue):
    def films(text, *people):
        filters = reader.narrow(Filters(), text).for_people(*people)
        return set(catalogue.movie_ids[filters.passing(catalogue)].tolist())

    return films


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("under 95 minutes", {13, 14, 15}),
        ("korean", {6, 7}),
        ("in korean", {6, 7, 8}),
        ("chinese", {19}),
        ("subtitles", {3, 6, 7, 19}),
        ("no subtitles 2014-2020 not horror", {4, 5, 9, 10}),
        ("not french, comedy", {4}),
        ("noir", {10}),
        ("sequels", {5}),
        ("villeneuve thriller", {10}),
        ("like Heat but newer, crime", {10}),
        ("for a 3 year old", {13, 14}),
        ("for a 7-year-old", {4, 5, 13, 14}),
        ("for an 11 year old", {4, 5, 13, 14, 18}),
        ("for a 14 year old", {4, 5, 8, 9, 12, 13, 14, 18}),
    ],
)
def test_limits_hold(passing, text, expected):
    assert passing(text) == expected


@pytest.mark.parametrize(
    "limit", ["horror", "90s", "short", "korean", "subtitles", "villeneuve", "heist", "rated PG"]
)
def test_an_unknown_fact_passes_neither_a_limit_nor_its_opposite(passing, limit):
    within, outside = passing(limit), passing(f"not {limit}")
    assert within
    assert not within & outside
    assert NOTHING_KNOWN not in within | outside


def test_moods_and_likeness_only_rank(reader, catalogue, passing):
    assert len(passing("slow-burn, like Heat, hidden gem, surprise me")) == len(catalogue)
    filters = reader.narrow(Filters(), "slow-burn, like Heat, hidden gem, surprise me")
    assert catalogue.movie_ids[filters.mood(catalogue).argmax()] == 6
    assert (filters.like, filters.surprise, filters.popularity < 0) == ((1,), True, True)
    british = reader.narrow(Filters(), "british").mood(catalogue)
    assert british[catalogue.position(4)] > british[catalogue.position(5)]


def test_the_watchlist_counts_as_one_side_of_a_choice_with_a_mood(reader, catalogue):
    filters = reader.narrow(Filters(), "scary or on my watchlist")
    fits = filters.for_people(Person(watchlist={NOTHING_KNOWN})).mood(catalogue)
    assert fits[catalogue.position(NOTHING_KNOWN)] == 1


def test_the_watchlist_and_the_youngest_child_come_from_the_people(passing, catalogue):
    parent, child = Person(watchlist={1, 4}), Person(watchlist={13}, age=7)
    assert passing("on my watchlist", parent) == {1, 4}
    assert passing("on my watchlist", parent, child, Person(age=16)) == {4, 13}
    assert passing("not on my watchlist, comedy", parent) == {3, 5}
    assert passing("for a 17 year old, horror or comedy", child) == {4, 5}
    assert "rated G or PG" in Filters().for_people(child).grounds(catalogue)[0]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("thriller under 1 hour", "“under 60 min” emptied the list: no film passes it"),
        ("villeneuve", "“by Denis Villeneuve” emptied the list: it allows 2 films, and none is"),
        ("korean comedy", "3 films without “Korean”, or 2 films without “Comedy”"),
        ("korean comedy, horror, 1975", "“Comedy” emptied the list: 2 films passed “Korean”"),
        ("2024", "this catalogue ends in 2020"),
    ],
)
def test_an_empty_answer_names_the_part_that_emptied_it(reader, catalogue, text, said):
    pool = open_to(catalogue, Person({9: 5.0}, seen={10}))
    assert said in why_empty(reader.narrow(Filters(), text), catalogue, pool)


def test_contradictory_genres_are_refused(catalogue):
    with pytest.raises(MovierecError, match="Sci-Fi is both asked for and left out"):
        Filters(("scifi",), ("Sci-Fi",)).passing(catalogue)


def test_favourites_are_drawn_towards_the_mean(catalogue):
    ratings = {6: 4.5, 7: 4.5, 8: 4.5, 3: 5.0, 1: 2.0, 12: 2.0, 13: 2.0}
    korean, french, english = favourites(catalogue, ratings, "languages")
    assert (korean.name, korean.films, korean.mean, korean.score) == ("Korean", 3, 4.5, 4.0)
    assert (french.mean, french.score) == (5.0, 3.875)
    assert english.films == 4
    assert favourites(catalogue, ratings, "directors") == favourites(catalogue, {}, "cast") == []


@pytest.mark.parametrize(("stars", "more"), [(5.0, {10: "Denis Villeneuve"}), (3.5, {})])
def test_only_loved_directors_are_followed(catalogue, stars, more):
    person = Person({9: stars, 1: 2.0})
    assert unseen_by(catalogue, person, favourites(catalogue, person.ratings, "directors")) == more
