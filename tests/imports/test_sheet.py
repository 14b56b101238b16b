import pytest

from engine.imports.history import UnclearError, read_history


@pytest.fixture
def read(write):
    def stars(*values, heading="Rating", **answer):
        rows = "".join(f"Film {n},{value}\n" for n, value in enumerate(values))
        history = read_history(write(f"Title,{heading}\n{rows}"), **answer)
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
    assert read(4, 7, 3, scale=10) == [2, 3.5, 1.5]
    assert read(85, 2, scale=100) == [4.5, 0.5]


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
    assert "headed Rating" in read_history(write(text), kind="seen").notes[0]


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
