import io
import json
import zipfile
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from engine.core.errors import InputError
from engine.tabular.dates import read_dates
from engine.transfer.importing.files import LIMITS, SIZE_LIMIT
from engine.transfer.importing.history import read_history
from engine.transfer.importing.plan import apply, preview
from engine.transfer.importing.questions import UnclearError
from tests.library.releases import said, stars

LETTERBOXD = "Date,Name,Year,Letterboxd URI"
DIARY = f"{LETTERBOXD},Rating,Rewatch,Tags,Watched Date\n"
MATRIX = {"title": "The Matrix", "year": 1999, "ids": {"trakt": 1, "imdb": "tt0133093"}}
HEAT = {"title": "Heat", "year": 1995, "ids": {"trakt": 2, "imdb": None, "tmdb": 949}}
# Each rates The Matrix 2.5 stars, and any row for Heat is not the film.
RATINGS = {
    "letterboxd": f"{LETTERBOXD},Rating\n2020-01-02,The\xa0Matrix,1999,u,2.5\n",
    "diary": DIARY
    + "2020-01-01,The Matrix,1999,a,2.5,Yes,,2019-05-05\n"
    + "2020-01-01,The Matrix,1999,b,5,,,2011-05-05\n"
    + "2020-01-01,The Matrix,1999,c,,Yes,,2019-12-05\n",
    "imdb 2017": "position,const,created,Title,Title type,You rated,IMDb Rating,Year\n"
    '"1","tt0133093","Sat Oct 31 00:00:00 2015","Matriisi","Feature Film","5","8.7","1999"\n',
    "imdb 2018": (
        "Const,Your Rating,Date Added,Title,Title Type,Year\n"
        "tt0133093,5,2017-12-01,Matrix – Réel,movie,1999\n"
        "tt0000009,4,2017-12-01,Heat,tvEpisode,1995\n"
    ).encode("cp1252"),
    "imdb 2024": "Const,Your Rating,Date Rated,Title,Original Title,Title Type,Year\n"
    "tt0133093,5,2024-01-01,Matrix,The Matrix,Film,1999\n"
    + "".join(
        f"tt0000009,4,2024-01-01,Heat,Heat,{kind},1995\n"
        for kind in ("Episodio TV", "Série télévisée", "Fernsehfolge", "Videojuego", "टीवी एपिसोड")
    ),
    "tmdb": "TMDb ID,IMDb ID,Type,Name,Release Date,Rating,Your Rating,Date Rated\n"
    "603,,movie,Matrix,1999-03-30T00:00:00Z,8.2,5.0,2020-07-07T20:18:17Z\n"
    "949,,tv,Heat,1995-01-01T00:00:00Z,7.0,10.0,2020-07-07T20:18:17Z\n",
    "movielens": "movie_id,imdb_id,tmdb_id,rating,average_rating,title\n"
    "2571,0133093,603,2.5,4.1,The Matrix (1999)\n",
    "trakt": json.dumps(
        [
            {"rated_at": "2020-01-01T10:00:00.000Z", "rating": 5, "type": "movie", "movie": MATRIX},
            {"rating": 9, "type": "show", "show": HEAT},
            {"rating": 9, "type": "episode", "episode": HEAT, "show": {"title": "Weather"}},
        ]
    ).encode("utf-16"),
    "resaved": "My ratings\n\nDATE;NAME;YEAR;LETTERBOXD URI;RATING\n;;;;\n"
    "31/01/2020;The Matrix;1999.0;u;2,5\n".encode("utf-16"),
    "typed": 'Film,Rating\n"Matrix, The (1999)",2.5\n',
    "typed with its scale": "Title,Year,Rating (1-10)\nmatrix,1999,5\n",
    "typed in stars": "Title,Year,Rating\nThe Matrix,1999,★★½\n",
    "typed as a fraction": "Title,Year,Rating\nThe Matrix,1999,5/10\n",
}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("content", RATINGS.values(), ids=RATINGS)
def test_every_source_gives_its_rating_on_its_own_scale(bring, profile, content):
    report = bring(content)
    assert list(said(profile)) == [2571]
    assert stars(profile) == {2571: 2.5}
    assert set(report.outcomes) <= {"matched", "not_a_film"}


def test_a_workbook(bring, profile):
    book, file = Workbook(), io.BytesIO()
    for row in (["Films"], [], ["Title", "Year", "Rating", "Date"], ["Heat", 1995, 3.5, 43831]):
        book.active.append(row)
    book.save(file)
    bring(file.getvalue(), "films.xlsx")
    assert (profile.marks(6).stars, profile.marks(6).rated_at.date().isoformat()) == (
        3.5,
        "2020-01-01",
    )


WATCHLISTS = {
    "watchlist.csv": f"{LETTERBOXD}\n2020-01-01,Heat,1995,u\n",
    "best.csv": "Letterboxd list export v7\nDate,Name,Tags,URL,Description\n2020-01-01,Best,,u,\n\n"
    "Position,Name,Year,URL,Description\n1,Heat,1995,u,\n",
    "imdb.csv": "Position,Const,Created,Title,Title Type,Year,Your Rating,Date Rated\n"
    "1,tt0113277,1/4/2024,Heat,Movie,1995,,\n",
    "trakt.json": json.dumps([{"listed_at": "2024-07-09", "type": "movie", "movie": HEAT}]),
}


@pytest.mark.parametrize("name", WATCHLISTS)
def test_watchlists_and_lists(bring, profile, name):
    (result,) = bring(WATCHLISTS[name], name).results
    assert (result.row.kind, result.movie_id) == ("watchlist", 6)
    assert (profile.marks(6).watchlist, profile.marks(6).watched) == (True, False)


EXPORT = {
    "ratings.csv": f"{LETTERBOXD},Rating\n2019-01-01,Heat,1995,h,4\n",
    "diary.csv": DIARY + "2021-01-01,Heat,1995,e1,1,,,2021-01-01\n",
    "watched.csv": f"{LETTERBOXD}\n2019-01-01,Heat,1995,h\n2019-01-01,Toy Story,1995,t\n",
    "likes/films.csv": f"{LETTERBOXD}\n2019-01-01,Amélie,2001,a\n",
    "watchlist.csv": f"{LETTERBOXD}\n2019-01-01,[REC],2007,r\n",
    "deleted/diary.csv": DIARY + "2021-01-01,The Matrix,1999,e2,5,,,2021-01-01\n",
    "orphaned/diary.csv": DIARY + "2021-01-01,The Matrix,1999,e3,5,,,2021-01-01\n",
    "lists/watchlist.csv": "Position,Name,Year,URL\n1,The Matrix,1999,m\n",
}


@pytest.mark.parametrize("top", ["", "letterboxd-me/"])
@pytest.mark.parametrize("packed", [True, False])
def test_a_whole_letterboxd_export(write, profile, top, packed):
    files = {top + name: content for name, content in EXPORT.items()}
    if packed:
        path = write(zipped(files), "export.zip")
    else:
        for name, content in files.items():
            write(content, name)
        path = write("", "notes.txt").parent
    assert len(apply(profile, read_history(path)).results) == 6
    assert (stars(profile), profile.person().seen) == ({6: 4}, {1, 4973})
    assert not profile.marks(6).seen
    assert [film for film, marks in said(profile).items() if marks.watchlist] == [57274]
    assert 2571 not in said(profile)


def test_a_trakt_zip(bring, profile):
    files = {
        "ratings-movies.json": RATINGS["trakt"],
        "watched-movies.json": json.dumps([{"last_watched_at": "2020-01-01", "movie": HEAT}]),
        "lists-watchlist.json": "[]",
        "user-profile.json": "{}",
    }
    assert bring(zipped(files), "trakt.zip").history.source == "Trakt export"
    assert (stars(profile), profile.person().seen) == ({2571: 2.5}, {6})


def test_a_bare_file_is_known_by_its_name_or_asked_about(bring, profile):
    bare = f"{LETTERBOXD}\n2019-01-01,Heat,1995,h\n"
    with pytest.raises(UnclearError, match="--kind seen or --kind watchlist"):
        bring(bare, "films.csv")
    kinds = [
        bring(bare, name, **answer).results[0].row.kind
        for name, answer in [
            ("Watched (1).csv", {}),
            ("likes/films.csv", {}),
            ("films.csv", {"kind": "watchlist"}),
        ]
    ]
    assert kinds == ["seen", "seen", "watchlist"]


def test_bad_rows_are_reported_by_line_and_the_rest_go_in(bring, profile):
    report = bring(
        f"{LETTERBOXD},Rating\n\n,Heat,1995,a,7\n,,1995,b,3\n,Toy Story,soon,c,3\n"
        ",Emma,1996,d,3,5\nnever,The Matrix,1999,e,4\n"
    )
    problems = {each.row.line: each.row.problem for each in report.results if each.row.problem}
    for line, cause in {3: "'7'", 4: "no title", 5: "not a year", 6: "more cells"}.items():
        assert cause in problems[line]
    assert report.outcomes == {"invalid": 4, "matched": 1}
    assert stars(profile) == {2571: 4}


def test_dates():
    def read(*texts):
        dates = read_dates(texts)
        return dates.by_text[texts[0]], dates.unclear

    day = datetime(2020, 4, 3, tzinfo=UTC)
    for text in ("2020-04-03", "2020/04/03", "3 Apr 2020", "43924", "2020-04-03T02:00+02:00"):
        assert read(text, "25/12/2020") == (day, False)
    assert read("03.04.20", "25.12.20") == read("4/3/2020", "12/25/2020") == (day, False)
    assert read("03/04/2020") == (datetime(2020, 3, 4, tzinfo=UTC), True)
    assert read("2999-01-01") == read("April") == read("9" * 400) == (None, False)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "Expected a Letterboxd export"),
        ("name,price\nchair,3\n", "Expected a Letterboxd export"),
        ("Heat,1995,4\nUp,2009,3\n", "Expected"),
        ("userId,movieId,rating\n1,2,3\n", "data add"),
        ('{"films": 3}', "Expected"),
        ('[{"rating": 5, "movie": ', "not complete JSON"),
        (zipped({"photo.jpg": "x"}), "no Letterboxd or Trakt export"),
        (zipped({"a/ratings.csv": "", "b/ratings.csv": ""}), "several exports"),
        (zipped(EXPORT)[:300], "damaged"),
    ],
    ids=range(9),
)
def test_what_is_no_export_gets_a_message(write, content, message):
    with pytest.raises(InputError, match=message):
        read_history(write(content))


def test_a_zip_that_unpacks_past_the_limit_is_refused(write):
    with pytest.raises(InputError, match="limit of 50 MB"):
        read_history(write(zipped({"ratings.csv": bytes(SIZE_LIMIT + 1)})))


@pytest.mark.parametrize(
    "files",
    [
        {"ratings.csv": "Title,Rating\n" + "Up,4\n" * 10 * LIMITS.rows},
        dict.fromkeys(("ratings.csv", "watched.csv"), "Title,Rating\n" + "Up,4\n" * 150_000),
        {"watchlist.json": "[" + "{}," * 10 * LIMITS.rows + "{}]"},
    ],
    ids=range(3),
)
def test_too_many_rows_are_refused(write, files):
    with pytest.raises(InputError, match="limit of 200,000 rows"):
        read_history(write(zipped(files)))


@settings(
    derandomize=True,
    deadline=None,
    max_examples=300,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.sampled_from([*RATINGS.values(), *WATCHLISTS.values(), zipped(EXPORT)]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), st.binary(max_size=6)), max_size=4),
)
def test_a_mangled_export_is_accounted_for_or_refused(write, profile, content, edits):
    data = content if isinstance(content, bytes) else content.encode()
    for share, length, patch in edits:
        start = int(share * len(data))
        data = data[:start] + patch + data[start + length :]
    try:
        history = read_history(write(data))
    except InputError:
        return
    report = preview(profile, history)
    assert report.outcomes.total() == len(history.rows)
    assert all(each.row.problem for each in report.results if each.outcome == "invalid")
