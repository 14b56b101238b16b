import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.catalogue.search.search import Search, build_index
from engine.datasets.store import STARTER_ZIP
from engine.sources.movielens.reader import read_release
from tests.catalogue.made_up import film, search_over


@pytest.fixture(scope="module")
def starter():
    catalogue, _ = read_release(STARTER_ZIP)
    return Search(catalogue, build_index(catalogue))


@pytest.fixture(scope="module")
def tricky():
    return search_over(
        {
            "1917 (2019)": 900,
            "Cleopatra (1917)": 2000,
            "Blade Runner (1982)": 9000,
            "Blade Runner 2049 (2017)": 3000,
            "Heat (1995)": 9000,
            "Heat (1972)": 9,
            "Matrix, The (1999)": 9000,
            "Matrix (1973)": 2,
            "Suicide Squad (2016)": 900,
            "Arrival (2016)": 9000,
            "Arrival, The (1996)": 900,
            "Soul Food (1997)": 300,
            "9 (2009)": 500,
            "Star Wars: Episode IV - A New Hope (1977)": 9000,
            "Ex Machina (2015)": 5000,
            "$ (Dollars) (1971)": 20,
            "[REC] (2007)": 800,
            "Rec Room (2001)": 900,
        }
    )


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("matrix", "The Matrix (1999)"),
        ("THE MATRIX", "The Matrix (1999)"),
        ("matrix, the", "The Matrix (1999)"),
        ("amelie", "Amelie (2001)"),
        ("Amélie", "Amelie (2001)"),
        ("se7en", "Seven (1995)"),
        ("leon", "Léon: The Professional (1994)"),
        ("wall-e", "WALL·E (2008)"),
        ("walle", "WALL·E (2008)"),
        ("godfater", "The Godfather (1972)"),
        ("godfahter 2", "The Godfather: Part II (1974)"),
        ("thematrix", "The Matrix (1999)"),
        ("fightxclub", "Fight Club (1999)"),
        ("fig htclubb", "Fight Club (1999)"),
        ("teh matrix", "The Matrix (1999)"),
        ("shawshenk redemtoin", "The Shawshank Redemption (1994)"),
        ("ratatuile", "Ratatouille (2007)"),
        ("star wars 1977", "Star Wars: Episode IV - A New Hope (1977)"),
        ("star wars 198", "Star Wars: Episode V - The Empire Strikes Back (1980)"),
        ("alien 3", "Alien³ (1992)"),
        ("sen to chihiro", "Spirited Away (2001)"),
        ("up", "Up (2009)"),
        ("pulp fi", "Pulp Fiction (1994)"),
        ("oceans 11", "Ocean's Eleven (2001)"),
        ("amazing spiderman", "The Amazing Spider-Man (2012)"),
        ("twenty eight days later", "28 Days Later (2002)"),
        ("gone in sixty seconds", "Gone in 60 Seconds (2000)"),
        ("starwars", "Star Wars: Episode IV - A New Hope (1977)"),
        ("silence of lambs", "The Silence of the Lambs (1991)"),
        ("star trek beyond", "Star Trek Beyond (2016)"),
    ],
)
def test_the_famous_film_comes_first(starter, query, first):
    assert starter.find(query)[0].label == first


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("1917", "1917 (2019)"),
        ("blade runner 2049", "Blade Runner 2049 (2017)"),
        ("heat 1972", "Heat (1972)"),
        ("ex machina 2014", "Ex Machina (2015)"),
        ("arrival", "Arrival (2016)"),
        ("the arrival", "The Arrival (1996)"),
        ("$", "$ (1971)"),
        ("[REC]", "[REC] (2007)"),
    ],
)
def test_numbers_articles_and_signs(tricky, query, first):
    assert tricky.find(query)[0].label == first


def test_a_working_title_stays_searchable(starter):
    assert "Star Trek Beyond" in [film.title for film in starter.find("star trek 3", 3)]


def test_nearly_every_film_comes_first_for_its_title_and_year(starter):
    films = [starter.catalogue.film_at(at) for at in range(0, len(starter.catalogue), 10)]
    missed = [film for film in films if starter.find(film.label, 1)[0].label != film.label]
    assert len(missed) <= len(films) // 500


def test_only_a_typo_makes_a_guess(starter):
    assert starter.hits("godfater")[0].is_guess
    assert not starter.hits("godfat")[0].is_guess


@settings(derandomize=True, deadline=None, database=None)
@given(query=st.text() | st.text("the matrix 19", max_size=14))
def test_any_query_gives_a_list_that_a_longer_one_starts_with(starter, query):
    longer = starter.find(query, 30)
    assert len(set(longer)) == len(longer)
    assert starter.find(query, 5) == longer[:5]


def test_a_famous_series_comes_before_a_little_known_film_of_its_very_name():
    search = search_over(
        {
            "Lord of the Rings, The (1978)": 500,
            "Lord of the Rings: The Two Towers, The (2002)": 3000,
            "Mad Max (1979)": 1000,
            "Mad Max: Fury Road (2015)": 2000,
        }
    )
    queries = "lord of the rings", "the lord of the rings", "lord of the rings 1978", "mad max"
    assert [search.find(query)[0].year for query in queries] == [2002, 2002, 1978, 1979]


def test_votes_count_as_fame_and_series_are_left_out():
    films = [
        film(1, "Flow (2014)", 5, votes=700),
        film(2, "Hustle & Flow (2005)", 1500, votes=45_000),
        film(3, "Flow (Straume) (2024)", votes=120_000),
    ]
    search = search_over(films, [(9, "Flow", "", 2020, 900_000, False)])
    assert [each.movie_id for each in search.find("flow")][:1] == [3]
    assert len(search.find("flow")) == 3
    assert search.find("straume")[0].movie_id == 3
