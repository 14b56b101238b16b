from dataclasses import replace

import pytest

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.links import links
from engine.library.taste import describe_taste
from engine.ranking.comparison import Comparison

FILM = Film(
    1, "Face/Off & On", 1997, ("Action",), (), None, None, 10, 3.0, (0,) * 5 + (10, 0, 0, 0, 0), ()
)


def test_agreement_and_movement():
    before = Comparison({"a": [1, 2, 3], "b": [3, 4, 5]})
    after = Comparison({"a": [3, 1, 6], "b": [3, 6, 4], "c": [3, 7, 8]}, before)
    assert after.unanimous() == 1
    assert after.overlaps() == {("a", "b"): 2, ("a", "c"): 1, ("b", "c"): 1}
    assert [after.places_risen("a", film) for film in (3, 1, 6)] == [2, -1, 0]
    assert [after.is_new("a", film) for film in (3, 1, 6)] == [False, False, True]
    assert not after.is_new("c", 7), "a model that has just arrived has not moved"


def test_taste_compares_the_same_films_and_ignores_those_without_a_crowd():
    drama = replace(FILM, movie_id=2, year=1971, genres=("Action", "Drama"))
    rare = replace(FILM, movie_id=3, rating_count=1, histogram=(0,) * 9 + (1,), mean_stars=5.0)
    catalogue = Catalogue.from_films([FILM, drama, rare])
    taste = describe_taste(catalogue, {1: 4.0, 2: 1.0, 3: 0.5})
    assert (taste.overall.films, taste.overall.gap) == (2, pytest.approx(-0.5))
    assert [(row.label, row.mine) for row in taste.by_genre] == [("Action", 2.5), ("Drama", 1)]
    assert [(row.label, row.gap) for row in taste.by_decade] == [("1990s", 1), ("1970s", -2)]
    assert [film.movie_id for film in taste.disagreements] == [2, 1]
    assert describe_taste(catalogue, {3: 5.0}) is None
    assert describe_taste(catalogue, {}) is None


def test_a_film_without_ids_is_searched_for_by_its_title():
    assert all("Face%2FOff%20%26%20On" in url for url in links(FILM).values())
