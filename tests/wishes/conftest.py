"""A small catalogue with facts, named as Wikidata names them."""
# ruff: noqa: E501

from dataclasses import replace

import pytest

from tests.catalogue.made_up import film, search_over

US, UK, KOREA = ("United States",), ("United Kingdom",), ("South Korea",)
ENGLISH = {"languages": ("English",), "countries": US}
DENIS = ("Denis Villeneuve",)


def _film(movie_id, title, genres, minutes=None, rated=None, **facts):
    known = {"genres": tuple(genres.split()), "minutes": minutes, "votes": 50_000, **facts}
    return replace(film(movie_id, title, 900), age_ratings=(rated,) if rated else (), **known)


FILMS = [
    _film(1, "Heat (1995)", "Crime Thriller", 170, "R", subgenres=("heist", "children's adventure", "science fiction action"), cast=("Al Pacino",), **ENGLISH),
    replace(_film(2, "Heat (1986)", "Action", 101), rating_count=3, votes=100),
    _film(3, "Amélie (2001)", "Comedy Romance", 122, "R", languages=("French",), countries=("France",), tags=("quirky", "paris")),
    _film(4, "Paddington (2014)", "Children Comedy", 95, "PG", languages=("British English",), countries=UK, series=("Paddington",)),
    _film(5, "Paddington 2 (2017)", "Children Comedy", 104, "PG", languages=("English",), countries=(*UK, "France"), series=("Paddington",)),
    _film(6, "Burning (2018)", "Drama Thriller", 148, languages=("Korean",), countries=KOREA, tags=("slow burn",)),
    _film(7, "Train to Busan (2016)", "Action Horror Thriller", 118, languages=("Korean",), countries=KOREA, subgenres=("zombie",)),
    _film(8, "Minari (2020)", "Drama", 115, "PG-13", languages=("Korean", "English"), countries=US),
    _film(9, "Arrival (2016)", "Drama Sci-Fi", 116, "PG-13", directors=DENIS, tags=("denis villeneuve", "paris"), **ENGLISH),
    _film(10, "Sicario (2015)", "Crime Thriller", 121, "R", directors=DENIS, tags=("denis villeneuve",), subgenres=("crime thriller", "neo-noir"), **ENGLISH),
    _film(11, "Hereditary (2018)", "Horror", 127, "R", cast=("Toni Collette",), companies=("A24",), subgenres=("psychological horror",), imdb_rating=7.3, **ENGLISH),
    _film(12, "Jaws (1975)", "Adventure Thriller", 124, "PG", **ENGLISH),
    _film(13, "Toy Story (1995)", "Animation Children", 81, "G", imdb_rating=8.3, **ENGLISH),
    _film(14, "Unrated Cartoon (1960)", "Animation Children", 70),
    _film(15, "Rude Cartoon (2016)", "Animation Children", 89, "R"),
    _film(16, "Family Saga (2001)", "Children Drama", 210),
    _film(17, "Nothing Known", ""),
    _film(18, "Pride and Prejudice (2005)", "Romance", 127, "PG", cast=("Martin Short", "Will Smith")),
    _film(19, "Hero (2002)", "Action War Western", 99, languages=("Standard Chinese",), countries=("People's Republic of China",)),
]  # fmt: skip


@pytest.fixture(scope="session")
def search():
    return search_over(FILMS)


@pytest.fixture(scope="session")
def catalogue(search):
    return search.catalogue


@pytest.fixture(scope="session")
def reader(search):
    from engine.catalogue.wishes.reader import WishReader

    return WishReader(search)
