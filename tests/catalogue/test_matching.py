from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.catalogue.key import FilmKey
from engine.catalogue.matching.matcher import Matcher
from tests.catalogue.made_up import film, search_over

TITLES = [
    "Star Wars: Episode IV - A New Hope (1977)",
    "Star Wars: Episode V - The Empire Strikes Back (1980)",
    "Monty Python's Life of Brian (1979)",
    "Ex Machina (2015)",
    "Moonlight",
    "Dr. Dolittle (1998)",
    "Avventura, L' (Adventure, The) (1960)",
    "Suspiria (1977)",
    "Suspiria (2017)",
    "Alien³ (a.k.a. Alien 3) (1992)",
    "Star Trek II: The Wrath of Khan (1982)",
    "Emma (1996)",
    "Emma (1996)",
    "Grey, The (2012)",
    "National Anthem, The (2011)",
    "I Know What You Did Last Summer (1997)",
    "Scream 2 (1997)",
    "Park (2017)",
    "Vampires, Les (1915)",
    "Inglourious Basterds (2009)",
    "Split (2016)",
    "Split (2017)",
    "Aladdin (1992)",
    "Aladdin (1992)",
    "Promise (1986)",
    "Promise (2005)",
    "Gone in 60 Seconds (2000)",
    "40-Year-Old Virgin, The (2005)",
    "50 First Dates (2004)",
    "101 Dalmatians (1996)",
    "Autumn Tale, An (1998)",
    "French Dispatch, The (2020)",
    "My Life as a Courgette (2016)",
    "Unbelievable (2020)",
    "Aliens: Zone of Silence (2017)",
    "Decalogue, The (1989)",
    "Shape of Water, The (2017)",
    "Mirror (1975)",
]
OBSCURE = {15, 18, 21, 24, 25, 26, 34, 35}
ASK, SERIES = "ask", "series"


@pytest.fixture(scope="module")
def matcher():
    """As famous as they are among 30 million ratings."""
    films = [film(n, t, 10 if n in OBSCURE else 5000) for n, t in enumerate(TITLES, 1)]
    return Matcher(search_over([*films, film(99, "All the Rest (2023)", 30_000_000)]))


@pytest.fixture(scope="module")
def today():
    """After an update, with IMDb's films and series."""
    films = [
        film(1, "Chernobyl (2019)", votes=300),
        film(2, "Killer, The (1989)", votes=55_000),
        film(3, "Killer, The (2023)", votes=220_000),
        film(4, "Killer, The (2024)", votes=17_000),
        film(5, "Fargo (1996)", votes=780_000),
        film(6, "Home (2016)", votes=400),
        film(7, "Brother (Брат) (1997)", votes=28_000),
        film(8, "Band of Brothers (2001)", votes=500_000, is_film=False),
        film(99, "All the Rest (2026)", votes=2_000_000_000),
    ]
    non_films = [
        (901, "Chernobyl", "", 2019, 740_000, False),
        (902, "Fargo", "", 2014, 370_000, False),
        (903, "Black Mirror", "", 2011, 540_000, False),
        (904, "San Junipero", "", 2016, 70_000, True),
        (905, "Home", "", 2016, 70_000, True),
    ]
    return Matcher(search_over(films, non_films))


def verdicts(matcher, *keys, watched=()):
    return [
        SERIES if match.not_a_film else ASK if match.to_confirm else match.movie_id
        for match in matcher.match_all(keys, watched=watched)
    ]


def test_titles_and_years(matcher):
    cases = {
        ("Star Wars", 1977): 1,
        ("The Empire Strikes Back", 1980): 2,
        ("Life of Brian", 1979): 3,
        ("Ex Machina", 2014): 4,
        ("Moonlight", 2016): 5,
        ("Doctor Dolittle", 1998): 6,
        ("L’Avventura", 1960): 7,
        ("the adventure", 1960): 7,
        ("Suspiria", 2018): 9,
        ("Alien III", 1992): 10,
        ("Star Trek: The Wrath of Khan", 1982): 11,
        ("Inglorious Basterds", 2009): 20,
        ("Aladdin", 1992): 23,
        ("Gone in Sixty Seconds", 2000): 27,
        ("The Forty Year Old Virgin", 2005): 28,
        ("Fifty First Dates", 2004): 29,
        ("One Hundred and One Dalmatians", 1996): 30,
        ("Inglourious Basterds", None): 20,
        ("Promise", None): ASK,
        ("Inglourious Basterds - Kunniattomat paskiaiset", 2009): 20,
        ("Inglourious Basterds - The Return", None): ASK,
        ("Inglourious Basterds: The Making of", 2009): ASK,
        ("A Tale of Autumn", 1998): ASK,
        ("The French Dispatch of the Liberty, Kansas Evening Sun", 2021): ASK,
        ("My Life as a Zucchini", 2016): ASK,
        ("Unbelievable", 2019): ASK,
        ("Aliens", 2017): ASK,
        ("Emma", 1996): ASK,
        ("Split", 2016): 22,
        ("The Park", 2016): None,
        ("The Park", 2017): ASK,
        ("A Promise", 1986): ASK,
        ("Ex Machina", 2018): ASK,
        ("Moonlight", 2030): None,
        ("Black Mirror: The National Anthem", 2011): ASK,
        ("I Still Know What You Did Last Summer", 1998): ASK,
        ("Scream 3", 1997): None,
        ("Decalogue I", 1989): None,
        ("Shape of a Surface", 2017): None,
        ("Suspiria", 1995): None,
        ("???", 1995): None,
    }
    assert {case: verdicts(matcher, FilmKey(*case))[0] for case in cases} == cases


def test_ids_outweigh_titles(matcher):
    assert verdicts(
        matcher,
        FilmKey("Guerre stellari", 1977, imdb_id=101),
        FilmKey("Emma", 1996, tmdb_id=213),
        FilmKey("Park", 2017, imdb_id=999),
        FilmKey("Ex Machina", 2014, imdb_id=998),
        FilmKey("Unrelated", 1998, imdb_id=997, tmdb_id=206),
    ) == [1, 13, ASK, ASK, None]


def test_a_number_counts_only_where_the_title_bears_it_out(matcher):
    keys = FilmKey("Emma", 1996, number=13), FilmKey("Scream", 1996, number=17)
    assert [matcher.identified(key) for key in keys] == [13, None]


def test_a_film_that_a_release_dropped_is_not_its_namesake_of_the_year_before(matcher):
    renumbered, dropped = (FilmKey("Suspiria", 1978, number=number) for number in (700, 3222))
    assert verdicts(matcher, renumbered) + verdicts(matcher, dropped) == [8, ASK]


def test_episodes_do_not_become_their_serial(matcher):
    episodes = [FilmKey(f"Les Vampires: Episode {n}", 1915, link=n) for n in ("Two", "Three")]
    whole = FilmKey("Les Vampires", 1915, link="whole")
    assert verdicts(matcher, *episodes, whole) == [ASK, ASK, 19]


def test_candidates_come_likeliest_first(matcher):
    assert [film.movie_id for film in matcher.candidates(FilmKey("Split", 2016))] == [22, 21]
    assert matcher.candidates(FilmKey("The Shape of Things", 2003)) == []


def test_an_id_that_both_title_and_year_contradict_is_not_trusted(matcher):
    assert verdicts(
        matcher,
        FilmKey("Breaking Bad", 2008, tmdb_id=238),
        FilmKey("Breaking Bad", 2008, imdb_id=138),
        FilmKey("Zerkalo", 1974, tmdb_id=238),
        FilmKey("Mirror", 1983, imdb_id=138),
        FilmKey("Inglourious Basterds", 2009, tmdb_id=238),
    ) == [None, None, 38, 38, ASK]


def test_series_and_episodes_are_recognised(today):
    cases = {
        FilmKey("Chernobyl", 2019): SERIES,
        FilmKey("Chernobyl", 2019, imdb_id=101): 1,
        FilmKey("Tšernobyl", 2019, imdb_id=901): SERIES,
        FilmKey("Fargo", 2014): SERIES,
        FilmKey("Fargo"): 5,
        FilmKey("Black Mirror: San Junipero", 2016): SERIES,
        FilmKey("Home", 2016): 6,
        FilmKey("Band of Brothers", 2001): 8,
        FilmKey("Fargo: The Motion Picture", 2014): None,
        FilmKey("Брат", 1997): 7,
    }
    assert {key: verdicts(today, key)[0] for key in cases} == cases


def test_the_date_watched_chooses_among_namesakes(today):
    days = [date(2023, 11, 15), date(2019, 1, 1), None]
    assert verdicts(today, *[FilmKey("The Killer")] * 3, watched=days) == [3, 2, ASK]


PIECES = [
    "The ",
    "Killer",
    ": ",
    " - ",
    "(",
    "thousand ",
    "Part ",
    "2019",
    "Fargo",
    "'s ",
    "?",
    " ",
]


@settings(derandomize=True, deadline=None, database=None)
@given(
    title=st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    year=st.none() | st.integers(1, 9999),
    ids=st.tuples(*[st.none() | st.integers(1, 10) | st.integers(100, 2**62)] * 3),
    watched=st.none() | st.dates(),
)
def test_any_key_has_one_verdict_and_a_question_has_candidates(today, title, year, ids, watched):
    key = FilmKey(title, year, *ids)
    match = today.match(key, watched)
    assert (match.movie_id is not None) + match.to_confirm + match.not_a_film <= 1
    assert today.candidates(key, watched) or not match.to_confirm
