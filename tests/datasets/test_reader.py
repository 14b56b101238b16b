import os
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.core.errors import MovierecError
from engine.datasets.store import STARTER_ZIP
from engine.sources.movielens import layouts as movielens
from engine.sources.movielens.reader import read_rating_rows, read_release

HEADER = "userId,movieId,rating,timestamp\n"
CELLS = {(2, 3): 1, (2, 7): 5, (5, 7): 4}
seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def cells(path):
    """Stars by user id and movie id, in the matrix's order."""
    _, ratings = read_release(path)
    return {
        (user, ratings.movie_ids.item(ratings.items[at])): ratings.stars.item(at)
        for row, user in enumerate(ratings.user_ids.tolist())
        for at in range(ratings.offsets[row], ratings.offsets[row + 1])
    }


@pytest.mark.parametrize("name", ["small", "small.zip"])
def test_the_csv_layout(make_release, name):
    path = make_release(name=name)
    catalogue, _ = read_release(path)
    film = catalogue.film(7)
    assert (film.label, film.other_titles) == ("The Café (1999)", ("Der Kaffee",))
    assert (film.genres, film.imdb_id, film.tmdb_id) == (("Children", "Comedy"), 123, 45)
    assert (film.rating_count, film.mean_stars, film.histogram[7:]) == (2, 4.5, (1, 0, 1))
    assert film.tags == ("warm, funny",)
    assert (catalogue.film(3).genres, catalogue.film(3).tmdb_id) == ((), None)
    assert (catalogue.film(9).rating_count, catalogue.film(9).mean_stars) == (0, None)
    assert list(cells(path).items()) == sorted(CELLS.items())


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_the_dat_layout(make_release, encoding):
    files = {
        "movies.dat": "7::Café: Été, The (1999)::Children's\n3::Harbour (2001)::Drama\n".encode(
            encoding
        ),
        "ratings.dat": "5::7::4::10\n2::3::1::30\n2::7::5::20\n",
        "tags.dat": "2::7::Time: none::1\n5::7::time: none::1\n",
    }
    path = make_release(base=files, name="dat.zip")
    film = read_release(path)[0].film(7)
    assert (film.title, film.genres, film.tags) == ("The Café: Été", ("Children",), ("time: none",))
    assert cells(path) == CELLS


def test_the_100k_layout(make_release):
    items = f"7|Café (1999)|||url|0|1|0|0|1{'|0' * 14}\n3|unknown||||1{'|0' * 18}\n"
    ratings = "5\t7\t4\t10\n2\t3\t1\t30\n2\t7\t5\t20\n"
    path = make_release(base={"u.item": items.encode("latin-1"), "u.data": ratings})
    film = read_release(path)[0].film(7)
    assert (film.label, film.genres) == ("Café (1999)", ("Action", "Children"))
    assert cells(path) == CELLS


@seeded
@given(
    rows=st.lists(
        st.tuples(
            st.integers(0, 3),
            st.sampled_from([3, 7, 9]),
            st.integers(1, 5),
            st.sampled_from([0, 1, 2**40]),
        ),
        min_size=1,
    )
)
def test_the_latest_of_repeated_ratings_wins_in_any_order(make_release, monkeypatch, rows):
    monkeypatch.setattr(movielens, "_BLOCK", 32)
    lines = "".join(",".join(map(str, row)) + "\n" for row in rows)
    latest = {(user, film): stars for user, film, stars, _ in sorted(rows, key=lambda row: row[3])}
    path = make_release({"ratings.csv": HEADER + lines})
    assert list(cells(path).items()) == sorted(latest.items())


def test_rows_can_be_read_in_file_order(make_release):
    rows = read_rating_rows(make_release())
    assert [column.tolist() for column in vars(rows).values()] == [
        [5, 2, 2],
        [7, 3, 7],
        [4, 1, 5],
        [10, 30, 20],
    ]


@pytest.mark.parametrize(
    "ratings",
    [
        "userId,movieId,rating\n5,7,4\n\n2,3,1\n2,7,5",
        HEADER + '"5","7","4,0",1\n,,,\n2,3,1,\n2,7,5,1\n',
        HEADER + '5,7,4,"1,200"\n5,7,1,"1,100"\n2,3,1,2020-02-01\n2,3,2,2020-01-01\n2.0,7,5,1\n',
        "My ratings\n\nRating;Movie ID;USER_ID\n4,0;7;5\n1;3;2\n5;7;2\n".encode("utf-16"),
    ],
)
def test_ratings_saved_again_read_the_same(make_release, ratings):
    assert cells(make_release({"ratings.csv": ratings})) == CELLS


def test_the_ratings_file_of_a_release_stands_for_its_folder(make_release):
    assert read_release(make_release() / "ratings.csv")[0].film(3).title == "Harbour"


def test_ratings_of_unlisted_films_are_left_out_with_a_notice(make_release):
    events = []
    path = make_release({"ratings.csv": HEADER + "1,3,4,1\n1,4,4,1\n1,99,4,1\n"})
    assert len(read_release(path, events.append)[1].stars) == 1
    assert "Left out 2 ratings" in "".join(event.notice for event in events)


def test_a_table_of_names(tmp_path):
    path = tmp_path / "club.csv"
    path.write_text(
        "Person,Film,Year,Stars\nA,Heat,1995,4\nB,1917,2019,3.5\nb,heat,1995,2\nA,Heat,1972,1\n"
        "B,Not yet,2000,\nC,1917,,5\n"
    )
    catalogue, _ = read_release(path)
    labels = [catalogue.film_at(at).label for at in range(len(catalogue))]
    assert labels == ["Heat (1995)", "1917 (2019)", "Heat (1972)"]
    assert cells(path) == {(1, 1): 4, (1, 3): 1, (2, 1): 2, (2, 2): 3.5, (3, 2): 5}


def test_a_table_of_bare_ids_keeps_them(tmp_path):
    path = tmp_path / "ids.tsv"
    path.write_text("user\titem\trating\n5\t7\t4\n2\t3\t1\n2\t7\t5\n")
    assert cells(path) == CELLS
    assert read_release(path)[0].film(7).title == "Film 7"


def test_a_workbook_with_a_sheet_of_films(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [("movie_id", "title", "genre"), (3, "Harbour", "SciFi"), (7, 1917, "War")]:
        workbook.active.append(row)
    sheet = workbook.create_sheet()
    for row in [("user_id", "movie_id", "rating"), *((*pair, CELLS[pair]) for pair in CELLS)]:
        sheet.append(row)
    workbook.save(path := tmp_path / "book.xlsx")
    catalogue, _ = read_release(path)
    assert (catalogue.film(3).genres, catalogue.film(7).title) == (("Sci-Fi",), "1917")
    assert cells(path) == CELLS


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ratings.csv": None}, "not a MovieLens release"),
        ({"movies.csv": None}, "no movies.csv"),
        ({"movies.csv": "movieId,title\nseven,Seven\n"}, "movies.csv, line 2"),
        ({"ratings.csv": HEADER}, "no ratings"),
        ({"ratings.csv": ""}, "no header"),
        ({"ratings.csv": HEADER + "1,3,4,1\n1,7,9,1\n"}, "line 3: the rating '9' is not"),
        ({"ratings.csv": HEADER + "1,3,nan,1\n"}, "line 2"),
        ({"ratings.csv": HEADER + "1,3,4,5,1\n"}, "line 2: it has more cells"),
        ({"ratings.csv": HEADER + "1,Harbour,4,1\n"}, "line 2: the film's id 'Harbour'"),
        (
            {"ratings.csv": None, "movies.dat": "1::A::B", "ratings.dat": "1::1::4::1\n\n1::1\n"},
            "ratings.dat, line 3",
        ),
    ],
)
def test_a_faulty_release_is_refused_with_the_cause(make_release, changes, message):
    with pytest.raises(MovierecError, match=message):
        read_release(make_release(changes, "faulty.zip"))


def test_a_member_past_the_limit_is_refused(make_release, monkeypatch):
    monkeypatch.setattr(movielens, "RATINGS_LIMIT", 40)
    with pytest.raises(MovierecError, match="limit"):
        read_release(make_release(name="large.zip"))


@seeded
@given(name=st.sampled_from(["small.zip", "small"]), data=st.data())
def test_damage_anywhere_gives_data_or_a_message(make_release, name, data):
    path = make_release(name=name)
    victim = data.draw(st.sampled_from(sorted(path.iterdir()))) if path.is_dir() else path
    content = victim.read_bytes()
    at = data.draw(st.integers(0, len(content)))
    patch = data.draw(st.binary(max_size=4))
    victim.write_bytes(content[:at] + patch + content[at + data.draw(st.integers(0, 9)) :])
    try:
        catalogue, ratings = read_release(path)
    except MovierecError:
        return
    assert (
        sum(catalogue.film(film).rating_count for film in catalogue.movie_ids)
        == len(ratings.stars)
        > 0
    )
    assert len(catalogue.titles) == len(catalogue)


@pytest.mark.parametrize(
    ("name", "users", "films", "count"),
    [
        ("starter", 671, 9125, 100_004),
        ("ml-100k.zip", 943, 1682, 100_000),
        ("ml-1m.zip", 6040, 3883, 1_000_209),
        ("ml-latest-small.zip", 610, 9742, 100_836),
        ("textbook-ratings.xlsx", 300, 60, 4383),
    ],
)
def test_real_data_has_its_published_size(name, users, films, count):
    if name != "starter" and "MOVIEREC_SHARED" not in os.environ:
        pytest.skip("MOVIEREC_SHARED does not name a folder of real releases")
    path = STARTER_ZIP if name == "starter" else Path(os.environ["MOVIEREC_SHARED"], "data", name)
    catalogue, ratings = read_release(path)
    assert (len(ratings.user_ids), len(catalogue), len(ratings.stars)) == (users, films, count)
    assert name.endswith("xlsx") or "Les Misérables" in catalogue.titles


def test_one_film_typed_in_several_ways_stays_one(tmp_path):
    titles = ["Heat,", "Heat (1995),", "heat,1995", "Amélie,2001", "Amelie,", "The Matrix,1999"]
    titles += [
        "Matrix,1999",
        '"Matrix, The",',
        "Suicide Squad,",
        "The Suicide Squad,",
        "Heat 1995,",
    ]
    path = tmp_path / "club.csv"
    path.write_text(
        "user,film,year,rating\n" + "".join(f"{n},{t},4\n" for n, t in enumerate(titles)), "utf-8"
    )
    catalogue, _ = read_release(path)
    assert {film.label: film.rating_count for film in map(catalogue.film, catalogue.movie_ids)} == {
        "Heat (1995)": 4,
        "Amélie (2001)": 2,
        "The Matrix (1999)": 3,
        "Suicide Squad": 1,
        "The Suicide Squad": 1,
    }


@pytest.mark.parametrize(
    ("heading", "cell"), [("Rating (1-5)", "3.5"), ("Score out of 10", "7"), ("Rating", "73/100")]
)
def test_a_heading_or_cell_tells_a_tables_scale(tmp_path, heading, cell):
    path = tmp_path / "club.csv"
    path.write_text(f"User Name,Movie Title,{heading}\nfirst,Heat,{cell}\n")
    assert read_release(path)[1].stars.tolist() == [3.5]


def test_the_column_that_a_table_lacks_is_named(tmp_path):
    path = tmp_path / "club.csv"
    path.write_text("user,film,verdict\nfirst,Heat,4\n")
    with pytest.raises(MovierecError, match="names a rating, such"):
        read_release(path)


def test_ratings_on_several_tabs_are_all_read(tmp_path):
    book = openpyxl.Workbook()
    for user in (1, 2):
        tab = book.create_sheet()
        tab.append(("user", "film", "rating"))
        tab.append((user, "Heat", 4))
    book.save(tmp_path / "club.xlsx")
    assert read_release(tmp_path / "club.xlsx")[1].user_ids.tolist() == [1, 2]


@pytest.mark.parametrize("heading", ["timestamp", "Date"])
@pytest.mark.parametrize("dates", [("1/13/2024", "2/1/2020"), ("2024-01-13", "1 Feb 2020")])
def test_the_latest_rating_stands_however_dates_are_spelled(tmp_path, heading, dates):
    path = tmp_path / "club.csv"
    path.write_text(f"user,film,rating,{heading}\n1,Heat,5,{dates[0]}\n1,Heat,1,{dates[1]}\n")
    assert read_release(path)[1].stars.tolist() == [5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("user,film,rating,,user,film,rating\n1,Heat,4,,2,Up,3", "one below the other"),
        ("user,film,rating,notes\n1,Heat,4,5", r"write 4\.5"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, text, cause):
    (tmp_path / "club.csv").write_text(text)
    with pytest.raises(MovierecError, match=cause):
        read_release(tmp_path / "club.csv")


def test_a_tag_needs_different_people_who_agree_on_it(make_release):
    rows = ["1,7,getdvd", "1,7,GetDVD", "1,3,getdvd", "1,7,eerie", "2,7,Eerie", "2,3,eerie"]
    rows += ["1,7,slow burn", "2,7,Slow-burn", "3,7,slow-burn"]
    catalogue, _ = read_release(make_release({"tags.csv": "\n".join(["u,m,tag", *rows])}))
    assert (catalogue.film(7).tags, catalogue.film(3).tags) == (("slow-burn", "eerie"), ())
