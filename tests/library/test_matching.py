import pytest

from engine.catalogue.key import FilmKey
from engine.catalogue.matching.matcher import Matcher
from engine.workspace import Workspace
from tests.library.releases import install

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
]
FAMOUS = {22, 23}
ASK = "ask"


@pytest.fixture
def matcher(tmp_path):
    films = [(n, t, 100 + n, 200 + n, 150 if n in FAMOUS else 1) for n, t in enumerate(TITLES, 1)]
    install(tmp_path, "titles", films)
    return Matcher(Workspace().dataset.catalogue)


def verdicts(matcher, *keys):
    return [ASK if match.to_confirm else match.movie_id for match in matcher.match_all(keys)]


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
        ("Ex Machina", None): 4,
        ("Suspiria", None): ASK,
        ("Emma", 1996): ASK,
        ("Split", 2016): ASK,
        ("The Park", 2016): ASK,
        ("The Park", 2017): 18,
        ("A Promise", 1986): ASK,
        ("Ex Machina", 2018): ASK,
        ("Moonlight", 2030): ASK,
        ("Black Mirror: The National Anthem", 2011): ASK,
        ("I Still Know What You Did Last Summer", 1998): ASK,
        ("Scream 3", 1997): ASK,
        ("Adorno's Grey", 2012): None,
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
    ) == [1, 13, ASK, None, None]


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
    assert [film.movie_id for film in matcher.candidates(FilmKey("Split", 2016))] == [21, 22]
