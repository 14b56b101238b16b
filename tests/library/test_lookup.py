from types import SimpleNamespace

import pytest

from engine.catalogue.key import FilmKey
from engine.core.errors import InputError
from engine.library.library import Library
from engine.library.lookup import describe_miss, resolve, resolve_among
from engine.library.profile import Profile
from engine.library.search import LibrarySearch
from tests.catalogue.made_up import search_over

FILMS = {
    "1917 (2019)": 900,
    "Cleopatra (1917)": 2000,
    "Blade Runner (1982)": 9000,
    "Blade Runner 2049 (2017)": 3000,
    "Heat (1995)": 9000,
    "Heat (1972)": 9,
    "Matrix, The (1999)": 9000,
    "Matrix (1973)": 2,
    "Suicide Squad (2016)": 900,
    "Arrival, The (1996)": 900,
    "Parasite (1982)": 3,
    "Dune (1984)": 2000,
    "Dune (2021)": 5000,
    "Soul Food (1997)": 300,
    "9 (2009)": 500,
    "Star Wars: Episode IV - A New Hope (1977)": 9000,
    "Ex Machina (2015)": 5000,
    "$ (Dollars) (1971)": 200,
    "Fargo (1996)": 9000,
    "Chernobyl (2019)": 4,
    "Aliens: Zone of Silence (2017)": 2,
    **{f"Filler {n} (2000)": 50 for n in range(500)},
}
SERIES = [(1, "Chernobyl", "", 2019, 700_000, False), (2, "Fargo", "", 2014, 200_000, False)]


@pytest.fixture(scope="module")
def dataset():
    search = search_over(FILMS, SERIES)
    summary = SimpleNamespace(fingerprint="made up")
    return SimpleNamespace(catalogue=search.catalogue, search=search, summary=summary)


@pytest.fixture
def search(dataset, tmp_path):
    library = Library(tmp_path / "library.sqlite3")
    yield LibrarySearch(Profile(library, "me", dataset))
    library.close()


def refusal(search, typed, new=False):
    with pytest.raises(InputError) as failure:
        resolve(search, typed, new)
    return str(failure.value)


def test_a_clear_title_resolves(search):
    cases = {
        "1917": "1917 (2019)",
        "1917 2019": "1917 (2019)",
        "Blade Runner": "Blade Runner (1982)",
        "blade runner 2049": "Blade Runner 2049 (2017)",
        "Heat": "Heat (1995)",
        "Heat (1972)": "Heat (1972)",
        "heat, 1995": "Heat (1995)",
        "the matrix": "The Matrix (1999)",
        "Matrix, The": "The Matrix (1999)",
        "Matrix, The (1999)": "The Matrix (1999)",
        "matrix 1973": "Matrix (1973)",
        "matrix 1999": "The Matrix (1999)",
        "star wars 1977": "Star Wars: Episode IV - A New Hope (1977)",
        "dollars": "$ (1971)",
        "Parasite 1982": "Parasite (1982)",
        "Fargo": "Fargo (1996)",
    }
    assert {typed: resolve(search, typed).label for typed in cases} == cases


def test_an_unclear_title_is_offered_and_never_taken(search):
    for typed, offered in {
        "Parasite": "Parasite (1982)",
        "Arrival": "The Arrival (1996)",
        "Dune": "Dune (1984)",
        "matrix": "The Matrix (1999)",
        "the matirx": "The Matrix (1999)",
        "blade run": "Blade Runner (1982)",
        "Soul": "Soul Food (1997)",
        "Nine": "9 (2009)",
        "The Suicide Squad": "Suicide Squad (2016)",
        "Ex Machina 2014": "Ex Machina (2015)",
        "Aliens 2017": "Aliens: Zone of Silence (2017)",
    }.items():
        message = refusal(search, typed)
        assert offered in message
        assert "--id" in message


def test_a_series_is_not_taken_for_its_obscure_namesake(search):
    assert "is a series" in refusal(search, "Chernobyl 2019")
    assert "is a series" in refusal(search, "Fargo (2014)")


def test_a_film_in_the_library_needs_no_year_unless_a_better_known_one_shares_its_title(search):
    for typed in ("Parasite 1982", "Dune 2021", "Heat 1972"):
        search.profile.rate(resolve(search, typed), 3)
    assert [resolve(search, typed).year for typed in ("parasite", "dune")] == [1982, 2021]
    assert "several films" in refusal(search, "Heat")


def test_an_entry_outside_the_catalogue_is_found_and_named(search):
    assert search.hits("parasite")[0].found.year == 1982
    search.profile.rate(resolve(search, "Parasite (2019)", new=True), 5)
    (entry,) = search.profile.entries()
    assert search.hits("parasi")[0].found == resolve(search, "Parasite") == entry
    assert resolve(search, "parasite 2019", new=True) == entry
    search.profile.unrate(entry)
    assert [hit.found.year for hit in search.hits("parasite")] == [1982]


def test_a_new_film_needs_its_year_and_is_never_a_second_copy(search):
    assert resolve(search, "Dune 2026", new=True) == FilmKey("Dune", 2026)
    assert resolve(search, "heat 1972", new=True).movie_id == 6
    for typed in ("Anora", "Heat", "Blade Runner 2099"):
        assert "year" in refusal(search, typed, new=True)


def test_only_an_exact_title_removes_a_mark(search):
    search.profile.rate(resolve(search, "The Arrival"), 3)
    entries = search.profile.entries()
    assert resolve_among(entries, search, "the arrival") == entries[0]
    assert resolve_among(entries, search, "Heat") is None
    with pytest.raises(InputError, match="The Arrival"):
        resolve_among(entries, search, "Arrival")


def test_a_miss_says_where_the_catalogue_ends(dataset):
    message = describe_miss(dataset.catalogue, "oppenheimer")
    assert "ends in 2021" in message
    assert "movierec update" in message
