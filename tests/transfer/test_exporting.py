import csv
import unicodedata
from datetime import UTC, date
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.catalogue.key import FilmKey
from engine.core.errors import InputError
from engine.core.stars import LEVELS
from engine.core.text import printable
from engine.library.entry import Entry, Marks
from engine.library.library import Library
from engine.library.profile import Profile
from engine.transfer import exporting
from engine.transfer.importing.history import read_history
from engine.transfer.importing.plan import apply
from tests.library.releases import install, said, stars

SHEET = (
    "Title,Year,Rating,Date\nHeat,1995,4,2020-01-01\nEmma,1996,3,\n"
    '"=1+1, or ""Two""",2031,0.5,\nToy Story,1995,,\n'
)
_names = count()


def new_profile(home, dataset):
    library, name = Library(home.library), f"copy {next(_names)}"
    library.add_profile(name)
    return Profile(library, name, dataset)


@pytest.mark.parametrize("name", ["all.csv", "all.json"])
def test_a_round_trip_keeps_marks_and_corrections(bring, home, profile, tmp_path, name):
    bring(SHEET)
    profile.correct(profile.to_confirm()[0], 26958)
    profile.rate(260, 5)
    profile.mark(260, watchlist=True, seen=True)
    profile.mark(293, hidden=True, not_seen=True)
    profile.set_leanings([2571])
    profile.log(6, date(2021, 3, 4), 3.5, '=A1, "quoted"\\\n\nÉ 映画 ' + '"' * 99_000)
    profile.log(6, date(2021, 3, 4))
    profile.log(115713, None, note="long ago")
    profile.log(FilmKey("Harbour Lights", 2031), date.today(), 5)
    exporting.export(profile, tmp_path / name)
    copy = new_profile(home, profile.dataset)
    apply(copy, read_history(tmp_path / name))
    assert (said(copy), copy.person()) == (said(profile), profile.person())
    assert bring(SHEET, into=copy).changes == 0
    assert apply(profile, read_history(tmp_path / name)).changes == 0


titles = (
    (st.text(min_size=1, max_size=12) | st.text("'=-@\",;\\ a(1)", min_size=1, max_size=8))
    .map(lambda text: printable(" ".join(unicodedata.normalize("NFC", text).split())))
    .filter(bool)
)
flags = [st.booleans()] * 5
dates = st.none() | st.datetimes(timezones=st.just(UTC)).map(lambda d: d.replace(2020, 1, 1))
marks = st.builds(Marks, st.sampled_from(LEVELS), dates, *flags) | st.builds(
    Marks, st.none(), st.none(), *flags
).filter(lambda marks: marks.listed)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(titles, st.none() | st.integers(1880, 2100), titles, marks), max_size=6))
def test_a_round_trip_loses_nothing(home, profile, tmp_path, films):
    source, copy = (new_profile(home, profile.dataset) for _ in range(2))
    with source.ledger.changing():
        for number, (title, year, other, given_marks) in enumerate(films, 1):
            key = FilmKey(title, year, number, other_titles=(other,) * (other != title))
            source.ledger.write([Entry(source.ledger.next_id(), key, given_marks, None)])
    exporting.export(source, tmp_path / "all.csv", force=True)
    apply(copy, read_history(tmp_path / "all.csv"))
    ours, theirs = ([(e.key, e.marks) for e in each.entries()] for each in (source, copy))
    assert theirs == ours
    apply(copy, read_history(tmp_path / "all.csv"))
    assert [(e.key, e.marks) for e in copy.entries()] == ours
    for each in (source, copy):
        each.ledger.database.close()


def test_no_cell_is_a_formula(bring, profile, tmp_path):
    bring(SHEET)
    exporting.export(profile, tmp_path / "all.csv")
    rows = list(csv.reader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert rows[3][0] == '\'=1+1, or "Two"'


def test_for_letterboxd(bring, home, profile, tmp_path):
    bring(SHEET)
    exporting.export(profile, tmp_path / "out.csv", "letterboxd")
    assert (tmp_path / "out.csv").read_text("utf-8").splitlines() == [
        "imdbID,tmdbID,Title,Year,Rating",
        "tt0113277,949,Heat,1995,4",
        ",,Emma,1996,3",
        ',,"\'=1+1, or \\"Two\\"",2031,0.5',
    ]
    copy = new_profile(home, profile.dataset)
    apply(copy, read_history(tmp_path / "out.csv"))
    assert stars(copy) == stars(profile)


def test_for_letterboxd_in_parts_under_its_limit(bring, profile, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "LETTERBOXD_LIMIT", 75)
    bring(SHEET)
    paths = exporting.export(profile, tmp_path / "out.csv", "letterboxd").paths
    assert [path.name for path in paths] == ["out.csv", "out-2.csv"]
    assert [len(read_history(path).rows) for path in paths] == [2, 1]


def test_in_movielens_layout(bring, profile, tmp_path):
    bring(SHEET)
    assert exporting.export(profile, tmp_path / "out.csv", "movielens").left_out == 2
    assert (
        tmp_path / "out.csv"
    ).read_text() == "userId,movieId,rating,timestamp\n1,6,4.0,1577836800\n"


def test_a_list_keeps_its_order(profile, tmp_path):
    catalogue = profile.dataset.catalogue
    exporting.export_list(map(catalogue.film, [2571, 6]), catalogue, tmp_path / "list.csv")
    assert (tmp_path / "list.csv").read_text().splitlines() == [
        "Position,imdbID,tmdbID,Title,Year",
        "1,tt0133093,603,The Matrix,1999",
        "2,tt0113277,949,Heat,1995",
    ]


def test_nothing_is_replaced_without_force(write, home, profile, tmp_path):
    profile.rate(1, 4)
    earlier = exporting.export(profile, tmp_path / "all.csv").paths[0].read_bytes()
    profile.rate(6, 3)
    for format in exporting.FORMATS:
        with pytest.raises(InputError, match="--force"):
            exporting.export(profile, tmp_path / "all.csv", format)
    with pytest.raises(InputError, match="--force"):
        exporting.export_list([], profile.dataset.catalogue, tmp_path / "all.csv")
    assert (tmp_path / "all.csv").read_bytes() == earlier
    assert exporting.export(profile, tmp_path / "all.csv", force=True).films == 2
    for path in (home.library, tmp_path, tmp_path / "all.xlsx", write(SHEET) / "all.csv"):
        with pytest.raises(InputError, match=r"Choose another|Give the name"):
            exporting.export(profile, path, force=True)


def test_no_part_is_written_if_a_later_one_is_in_the_way(bring, profile, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "LETTERBOXD_LIMIT", 75)
    bring(SHEET)
    (tmp_path / "out-2.csv").write_text("mine")
    with pytest.raises(InputError, match=r"out-2\.csv exists"):
        exporting.export(profile, tmp_path / "out.csv", "letterboxd")
    assert not (tmp_path / "out.csv").exists()


def test_the_default_name_holds_the_profile_and_no_path():
    assert exporting.default_name("../Zoë: 2", "letterboxd") == "movierec-Zoë-2-letterboxd.csv"


def test_a_diary_for_letterboxd(home, profile, tmp_path):
    profile.log(6, date(2020, 5, 1), 4, 'A "heist",\n<b>at last</b>\\')
    profile.log(6, date(2021, 1, 2))
    exported = exporting.export(profile, tmp_path / "out.csv", "letterboxd-diary")
    assert (tmp_path / "out.csv").read_text("utf-8").splitlines() == [
        "imdbID,tmdbID,Title,Year,Rating,WatchedDate,Rewatch,Review",
        'tt0113277,949,Heat,1995,4,2020-05-01,false,"A \\"heist\\",'
        '<br>&lt;b&gt;at last&lt;/b&gt;&#92;"',
        "tt0113277,949,Heat,1995,,2021-01-02,true,",
    ]
    assert "public reviews" in str(exported)
    copy = new_profile(home, profile.dataset)
    apply(copy, read_history(tmp_path / "out.csv"))
    assert [v[:4] for v in copy.marks(6).viewings] == [v[:4] for v in profile.marks(6).viewings]


def test_a_tmdb_id_that_two_films_share_is_left_out(switch, tmp_path):
    films = [(1, "Alpha (2001)", 11, 70, 2), (2, "Beta (2002)", 12, 70, 2)]
    install(tmp_path, "shared", [*films, (3, "Gamma (2003)", 13, 71, 2)])
    profile = switch("shared")
    catalogue = profile.dataset.catalogue
    for movie_id in (1, 3):
        profile.log(movie_id, date(2020, 1, 1), 4)
    paths = [
        *exporting.export(profile, tmp_path / "a.csv", "letterboxd").paths,
        *exporting.export(profile, tmp_path / "b.csv", "letterboxd-diary").paths,
        *exporting.export_list(map(catalogue.film, [1, 3]), catalogue, tmp_path / "c.csv").paths,
    ]
    for path in paths:
        assert "tt0000011,,Alpha" in path.read_text()
        assert "tt0000013,71,Gamma" in path.read_text()
