import openpyxl
import pytest

from engine.catalogue.key import FilmKey
from engine.catalogue.matching.matcher import Matcher
from engine.catalogue.search.search import Search, build_index
from engine.core.errors import InputError
from engine.datasets.store import STARTER_ZIP
from engine.sources.movielens.reader import read_release
from engine.transfer.importing.history import read_history
from engine.transfer.importing.questions import UnclearError


@pytest.fixture
def read(write):
    def stars(*values, heading="Rating", **answer):
        rows = "".join(f"Film {n},{value}\n" for n, value in enumerate(values))
        history = read_history(write(f"Title,{heading}\n{rows}"), answer)
        return [row.marks.stars for row in history.rows]

    return stars


def test_five_stars_need_no_question_and_a_typo_costs_only_its_row(read):
    assert read(5, 2.5, "4/5") == [5, 2.5, 4]
    assert read(*[4] * 10, 7)[-2:] == [4, None]
    assert read(4, 45, 3) == [4, None, 3]


@pytest.mark.parametrize("heading", ["Rating", "Stars"])
@pytest.mark.parametrize("values", [(9, 8, 3), (4, 7, 3), (7,), (85, 60), ("8/10", 5)])
def test_values_never_choose_another_scale(read, values, heading):
    with pytest.raises(UnclearError, match="--scale 10"):
        read(*values, heading=heading)


def test_a_cell_or_an_answer_tells_the_scale(read):
    assert read("8/10", "70%", "★★½") == [4, 3.5, 2.5]
    assert read(4, 7, 3, scale="10") == [2, 3.5, 1.5]
    assert read(85, 2, scale="100") == [4.5, 0.5]


@pytest.mark.parametrize(
    ("heading", "stars"),
    [
        ("My Score (out of 10)", 2),
        ("Rating (out of 10 stars)", 2),
        ("rating 1-10", 2),
        ("Score out of ten", 2),
        ("Your rating out of 5", 4),
        ("Stars (0.5 to 5)", 4),
        ("Stars /4", 5),
        ("Grade /20", 1),
        ("Score 0-100", 0.5),
    ],
)
def test_a_heading_tells_the_scale(read, heading, stars):
    assert read(4, heading=heading) == [stars]


@pytest.mark.parametrize(
    "text",
    [
        "Movie Name,Year Released,My Rating,Notes\nHeat,1995,4,long",
        "Films;Yr;Star rating\nHeat;1995;4",
        "Title,Year,Stars,Rating\nHeat,1995,Al Pacino,4",
        "Title,Year,Rating,Stars\nHeat,1995,R,4",
        "Name,Title,Year of release,Rating,My rating\nAnn,Heat,1995,8.3,4",
    ],
)
def test_headings_as_people_type_them(write, text):
    (row,) = read_history(write(text)).rows
    assert (row.title, row.year, row.marks.stars) == ("Heat", 1995, 4)


def test_ratings_under_an_unknown_heading_are_not_dropped_without_a_word(write):
    text = "Title,Year,Verdict\nHeat,1995,4"
    with pytest.raises(UnclearError, match="no column headed Rating"):
        read_history(write(text))
    assert "headed Rating" in read_history(write(text), {"kind": "seen"}).notes[0]


@pytest.mark.parametrize(
    ("heading", "seen", "unseen"),
    [("Watched?", "Yes", "No"), ("Seen", "✓", ""), ("Status", "Watched", "Want to watch")],
)
def test_a_column_tells_films_seen_from_films_to_watch(write, heading, seen, unseen):
    text = f"Title,Year,{heading},Rating\nHeat,1995,{seen},4\nUp,2009,{seen},\nAlien,1979,{unseen},"
    history = read_history(write(text))
    assert [row.kind for row in history.rows] == ["rating", "seen", "watchlist"]
    assert not any("Dates" in note for note in history.notes)


def test_a_watched_column_may_hold_dates(write):
    (row,) = read_history(write("Title,Watched,Rating\nHeat,2021-03-14,4")).rows
    assert row.marks.rated_at.day == 14


@pytest.mark.parametrize(
    ("kind", "statuses"),
    [
        ("seen", ["✔️", "☑️", "👍", "Watched (did not like)", "Done", "2021-03-14"]),
        ("watchlist", ["todo", "To do", "pending", "later", "haven't seen", "❌", "-"]),
    ],
)
def test_statuses_as_people_type_them(write, kind, statuses):
    text = "Title,Status\n" + "".join(f"Heat,{status}\n" for status in statuses)
    assert {row.kind for row in read_history(write(text)).rows} == {kind}


def test_a_status_that_says_neither_is_asked_about(write):
    path = write("Title,Status\nHeat,Netflix\nUp,To watch\n")
    with pytest.raises(UnclearError, match="Netflix"):
        read_history(path)
    assert [row.kind for row in read_history(path, {"kind": "seen"}).rows] == ["seen", "watchlist"]


@pytest.mark.parametrize("text", ["Title,Date\nHeat,2021-03-14", "Film,Director\nHeat,Mann"])
def test_a_list_with_no_year_or_rating_only_needs_its_kind(write, text):
    with pytest.raises(UnclearError, match="--kind seen"):
        read_history(write(text))
    assert [row.title for row in read_history(write(text), {"kind": "seen"}).rows] == ["Heat"]


def test_unquoted_commas_are_named_as_the_cause(write):
    text = "Title,Year,Rating,Notes\nI, Robot,2004,2,fun\nUp,2009,4,5\nHeat,1995,3,long"
    comma, decimal, good = read_history(write(text)).rows
    assert "commas" in comma.problem
    assert "write 4.5" in decimal.problem
    assert good.marks.stars == 3


@pytest.mark.parametrize("title", ["Heat 1995", "Heat [1995]", '"Heat, 1995"', "Heat - 1995"])
def test_a_year_may_end_the_title(bring, title):
    assert [each.movie_id for each in bring(f"Title,Rating\n{title},4").results] == [6]


def test_a_title_that_ends_in_a_number_stays_whole():
    catalogue, _ = read_release(STARTER_ZIP)
    matcher = Matcher(Search(catalogue, build_index(catalogue)))
    found = (matcher.match(FilmKey(title)).movie_id for title in ("Fantasia 2000", "Fantasia 1940"))
    assert [catalogue.film(each).year for each in found] == [1999, 1940]
    assert matcher.match(FilmKey("Blade Runner 2049")).movie_id is None


def workbook(path, tabs):
    book = openpyxl.Workbook()
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    book.save(path)
    return book


def test_percentages_in_a_workbook_are_read_as_shown(tmp_path):
    path = tmp_path / "films.xlsx"
    book = workbook(path, {"Films": [("Title", "Rating"), ("Heat", 0.8), ("Up", 1)]})
    for cell in book["Films"]["B"]:
        cell.number_format = "0%"
    book.save(path)
    assert [row.marks.stars for row in read_history(path).rows] == [4, 5]


def test_every_tab_of_films_is_read_and_the_others_are_named(tmp_path):
    path, header = tmp_path / "films.xlsx", ("Title", "Rating")
    tabs = {
        "2022": [header, ("Heat", 4)],
        "2023": [header, ("Up", 5)],
        "To watch": [("Title",), ("Alien",)],
        "Books": [header, ("Dune", 5)],
        "Sums": [("Mean", 4.5)],
    }
    workbook(path, tabs)
    history = read_history(path)
    kinds = {row.title: row.kind for row in history.rows}
    assert kinds == {"Heat": "rating", "Up": "rating", "Alien": "watchlist"}
    assert history.rows[1].place == "films.xlsx, tab 2023, line 2"
    assert "Books, Sums" in history.notes[-1]


def kinds_of(history):
    return {row.title: row.kind for row in history.rows if not row.problem}


@pytest.mark.parametrize(
    "name", ["to be watched", "Movies I haven't seen", "not_yet_seen", "Backlog"]
)
def test_a_name_that_denies_watching_is_a_watchlist(write, name):
    assert kinds_of(read_history(write("Title,Year\nUp,2009", f"{name}.csv"))) == {
        "Up": "watchlist"
    }


@pytest.mark.parametrize(
    "text",
    [
        "Title,Watch status,Rating\nHeat,Watched,\nUp,Plan to watch,",
        "Title,To watch,Rating\nHeat,,\nUp,yes,",
        "Title,Date watched,Rating\nHeat,3rd March 2021,\nUp,,",
        "Title,Year,Rating\nHeat,1995,\n\nTo watch\nUp,2009,",
    ],
)
def test_other_ways_to_mark_the_films_to_watch(write, text):
    assert kinds_of(read_history(write(text))) == {"Heat": "seen", "Up": "watchlist"}


def test_what_is_assumed_is_said(write):
    notes = read_history(write("Title,Rating\nHeat,4\nHeat,2\nUp,")).notes
    assert any("taken as seen: 1" in note for note in notes)
    assert any("rated twice" in note for note in notes)


def test_headings_and_totals_are_no_films(write):
    text = "Title,Year,Rating\n2012,,\nMay,,\n2012,2009,3\n1917,,\nMay,,4\nTotal,,7"
    rows = read_history(write(text)).rows
    assert [row.line for row in rows if row.problem] == [2, 3, 7]


def test_imdbs_score_is_not_its_id(write):
    text = "Title,IMDb,Rating\nJaws,8.0,3\nHeat,https://www.imdb.com/title/tt0113277/,4"
    assert [row.key.imdb_id for row in read_history(write(text)).rows] == [None, 113277]


def test_the_year_of_release_beats_the_year_of_watching(write):
    (row,) = read_history(write("Year,Title,Release year,Rating\n2010,True Grit,1969,4")).rows
    assert row.year == 1969


@pytest.mark.parametrize(("heading", "other"), [("Type", "TV Show"), ("Category", "Book")])
def test_a_column_tells_films_from_other_things(write, heading, other):
    rows = read_history(write(f"Title,{heading},Rating\nFargo,Movie,5\nFargo,{other},2")).rows
    assert [row.is_film for row in rows] == [True, False]


@pytest.mark.parametrize("heading", ["Watch date", "Date viewed", "Rated on", "Last watched"])
def test_the_later_rating_of_a_film_seen_again_stands(bring, profile, heading):
    bring(f"Title,Year,Rating,{heading}\nHeat,1995,5,2024-03-01\nHeat,1995,2,2019-03-01")
    assert profile.marks(6).stars == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Title,Rating,,Title,Rating\nHeat,4,,Fargo,3", "one below the other"),
        ("Person,Film,Rating\nfirst,Heat,4\nsecond,Heat,1", "several people"),
    ],
)
def test_a_layout_that_would_lose_ratings_is_refused(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_history(write(text))


def test_a_merged_cell_counts_for_each_of_its_rows(tmp_path):
    path = tmp_path / "films.xlsx"
    rows = [("My films",), ("Title", "Rating"), ("Alien", 5), ("Aliens",), ("Up",)]
    book = workbook(path, {"Films": rows})
    for cells in ("A1:B1", "B3:B4"):
        book["Films"].merge_cells(cells)
    book.save(path)
    assert [row.marks.stars for row in read_history(path).rows] == [5, 5, None]
