import csv
import io
import os
import re
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.catalogue.genres import find_genre, parse_genres
from engine.catalogue.titles import Title, name_keys, parse_title, title_words, words_of
from engine.catalogue.years import parse_years
from engine.core.errors import InputError
from engine.datasets.store import STARTER_ZIP
from engine.sources.movielens.working_titles import as_released

seeded = settings(derandomize=True, deadline=None, database=None)
plain_titles = st.from_regex(r"[B-Z][a-zé]{3,8}( [a-z]{4,8}){0,3}", fullmatch=True)


@pytest.mark.parametrize(
    ("raw", "text", "year", "others"),
    [
        ("Matrix, The (1999)", "The Matrix", 1999, ()),
        ("Avventura, L' (Adventure, The) (1960)", "L'Avventura", 1960, ("The Adventure",)),
        ("Seven (a.k.a. Se7en) (1995)", "Seven", 1995, ("Se7en",)),
        ("Hard 8 (a.k.a. Sydney, a.k.a. Eight) (1996)", "Hard 8", 1996, ("Sydney", "Eight")),
        ("(500) Days of Summer (2009)", "(500) Days of Summer", 2009, ()),
        ("[REC]² (2009)", "[REC]²", 2009, ()),
        ("1917 (2019)", "1917", 2019, ()),
        ("2012", "2012", None, ()),
        ("Moonlight", "Moonlight", None, ()),
        ("Die, Mommie, Die (2003)", "Die, Mommie, Die", 2003, ()),
        ("Good, the Bad, The (1966) ", "The Good, the Bad", 1966, ()),
        ("Assassin(s) (1997)", "Assassin(s)", 1997, ()),
        ("Birdman: Or (The Virtue) (2014)", "Birdman: Or (The Virtue)", 2014, ()),
        ("Go (and Don't Come Back!) (1980)", "Go (and Don't Come Back!)", 1980, ()),
        ("Sequel III (1995) (V)", "Sequel III", 1995, ()),
        ("Twice (1973) (1973)", "Twice", 1973, ()),
        ("Series (2007-2010)", "Series", 2007, ()),
        ("Vlad &#354;epe&#351; (1979)", "Vlad Ţepeş", 1979, ()),
    ],
)
def test_titles_read_as_people_write_them(raw, text, year, others):
    assert parse_title(raw) == Title(text, year, others)


@seeded
@given(plain_titles, plain_titles, st.sampled_from(["The", "La", "Der"]), st.integers(1880, 2030))
def test_a_title_written_the_movielens_way_reads_back(title, other, article, year):
    parsed = parse_title(f"{title}, {article} (a.k.a. {other}, {article}) ({year})")
    assert parsed == Title(f"{article} {title}", year, (f"{article} {other}",))


@seeded
@given(st.text() | st.lists(st.sampled_from([*"() ,\n\t:x", "The", "1999", "&#10;"])).map("".join))
def test_any_text_gives_tidy_names(raw):
    parsed = parse_title(raw)
    assert bool(parsed.text) == bool(raw.replace("&#10;", "").split())
    assert all(parsed.others)
    for name in (parsed.text, *parsed.others):
        assert name == " ".join(name.split())


@seeded
@given(st.text())
def test_words_are_plain_and_stay_so(text):
    words = words_of(text)
    assert all(re.fullmatch("[a-z0-9]+", word) for word in words)
    assert words_of(" ".join(words)) == words


def raw_titles(path):
    with zipfile.ZipFile(path) as archive:
        names = {Path(name).name: name for name in archive.namelist()}
        if "movies.csv" in names:
            text = archive.read(names["movies.csv"]).decode()
            return [row["title"] for row in csv.DictReader(io.StringIO(text))]
        name, separator = ("u.item", "|") if "u.item" in names else ("movies.dat", "::")
        lines = archive.read(names[name]).decode("latin-1").strip().split("\n")
        return [line.split(separator)[1] for line in lines]


@pytest.mark.parametrize(
    "release", ["starter", "ml-100k", "ml-1m", "ml-latest-small", "ml-32m-catalogue"]
)
def test_every_real_title_is_read_whole(release):
    if release != "starter" and "MOVIEREC_SHARED" not in os.environ:
        pytest.skip("MOVIEREC_SHARED does not name a folder of real releases")
    shared = Path(os.environ.get("MOVIEREC_SHARED", ""))
    for raw in raw_titles(STARTER_ZIP if release == "starter" else shared / f"data/{release}.zip"):
        parsed = parse_title(raw)
        assert parsed.text
        assert not re.search(r", (The|A|An|Les?|La|Il|El)$|\S \(\d{4}\)$", parsed.text), raw
        if dated := re.search(r"\S \((\d{4})\)\s*$", raw):
            assert parsed.year == int(dated[1]), raw
        kept = set(words_of(" ".join((parsed.text, *parsed.others)).replace("'", " ")))
        lost = set(words_of(raw.replace("'", " "))) - kept - {"a", "k", "aka", "v", "tv"}
        assert "&#" in raw or all(word.isdigit() for word in lost), raw


def test_a_working_title_gives_way_to_the_real_one():
    stale = parse_title("Untitled Spider-Man Reboot (2017)")
    assert as_released(stale, 2250912) == Title("Spider-Man: Homecoming", 2017, (stale.text,))
    assert as_released(stale, 1) == as_released(stale, None) == stale


def test_genres_have_one_spelling():
    assert parse_genres("Children's|SciFi|IMAX") == ("Children", "Sci-Fi")
    assert parse_genres("(no genres listed)") == ()
    known = ("Children", "Film-Noir")
    assert [find_genre(typed, known) for typed in ("children's", "film noir")] == list(known)
    with pytest.raises(InputError, match="Choose from Children, Film-Noir"):
        find_genre("Opera", known)


@pytest.mark.parametrize(
    ("typed", "first"),
    [("1980s", 1980), ("80s", 1980), ("'80s", 1980), ("1980's", 1980), ("00s", 2000)],
)
def test_decades_as_people_type_them(typed, first):
    assert parse_years(typed) == (first, first + 9)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Twenty-Eight Days Later", "28 Days Later..."),
        ("Twenty Thousand Leagues Under the Sea", "20,000 Leagues Under the Sea"),
        ("Nineteen Eighty-Four", "1984"),
        ("Friday the Thirteenth Part II", "Friday the 13th: 2"),
        ("La Haine", "Haine"),
    ],
)
def test_two_ways_to_write_a_title_share_a_key(one, other):
    assert name_keys(title_words(one)) & name_keys(title_words(other))


@pytest.mark.parametrize(
    ("one", "other"), [("Die Hard", "Hard"), ("Nine", "9"), ("X-Men", "Ten Men"), ("$", "?")]
)
def test_different_titles_share_none(one, other):
    assert not name_keys(title_words(one)) & name_keys(title_words(other))
