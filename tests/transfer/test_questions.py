"""What a sheet leaves open is asked, and the answers are kept for its header."""

import pytest

from engine.core.errors import InputError
from engine.transfer.importing.history import read_history
from engine.transfer.importing.questions import UnclearError
from tests.library.releases import said, stars

GERMAN = "Titel;Jahr;Note;Gesehen\nHeat;1995;4;ja\nToy Story;1995;;nein\n"


def asked(path, **given):
    with pytest.raises(UnclearError) as raised:
        read_history(path, given)
    return [question.key for question in raised.value.questions]


def test_unknown_headings_are_asked_about_and_then_remembered(bring, write, profile):
    answers = {"column titel": "title"}
    assert "column titel" in asked(write(GERMAN))
    assert asked(write(GERMAN), **answers) == ["column jahr", "column note", "column gesehen"]
    answers |= {"column jahr": "year", "column note": "rating", "column gesehen": "status"}
    assert asked(write(GERMAN), **answers) == ["word nein"]
    bring(GERMAN, **answers, **{"word nein": "watchlist"})
    report = bring(GERMAN + "The Matrix;1999;2;ja\n", "later.csv")
    assert "--column Note=rating" in report.history.notes[-1]
    assert (stars(profile), profile.marks(1).watchlist) == ({6: 4, 2571: 2}, True)


def test_a_remembered_choice_can_be_made_otherwise(bring, write, profile):
    text = "Title,Year,Rating,Score\nHeat,1995,4,2\n"
    assert asked(write(text)) == ["column rating", "column score"]
    for column, expected in (("rating", 4), ("score", 2)):
        bring(text, **{f"column {column}": "rating"})
        bring(text)
        assert stars(profile) == {6: expected}


def test_a_scale_is_not_remembered_for_a_file_that_it_may_not_fit(bring, profile):
    bring("Title,Rating\nToy Story,8\n", scale="10")
    bring("Title,Rating\nThe Matrix,6\n")
    bring("Title,Rating\nHeat (1995),4\n")
    assert stars(profile) == {1: 4, 2571: 3, 6: 4}


def test_every_unknown_status_is_named_at_once(bring, write, profile):
    text = "Title,Year,Rating,Status\nHeat,1995,5,Loved\nToy Story,1995,,Unforgettable\n"
    text += "The Matrix,1999,,Nothing special\nStar Wars,1977,,Wanted more\n"
    with pytest.raises(UnclearError, match=r"Unforgettable=seen.*'Nothing special', 'Wanted more'"):
        bring(text)
    bring(text, kind="seen", **{"word wantedmore": "skip"})
    assert {film for film, marks in said(profile).items() if marks.watched} == {6, 1, 2571}
    assert len(said(profile)) == 3


def test_a_category_is_a_type_only_if_it_names_types(write):
    text = "Title,Rating,Category\nHeat,5,Hidden gem\nElf,4,Seasonal\nIron Man,3,Marvel series\n"
    assert [row.is_film for row in read_history(write(text)).rows] == [True] * 3
    assert asked(write(text + "Fargo,4,TV\n")) == [
        "word hiddengem",
        "word seasonal",
        "word marvelseries",
        "word tv",
    ]


def test_two_columns_of_ratings_that_agree_are_each_on_their_own_scale(write):
    text = "Title,Rating,Rating10,Director\nHeat,,9,\nUp,2,4,\nElf,3,,\n"
    assert [row.marks.stars for row in read_history(write(text)).rows] == [4.5, 2, 3]


def test_figures_that_are_no_ratings_are_not_asked_about(write):
    text = "#,Title,Year,Runtime,IMDb rating\n1,Heat,1995,90,8.3\n2,Up,2009,96,8.2\n"
    assert {row.kind for row in read_history(write(text, "watchlist.csv")).rows} == {"watchlist"}


def test_a_column_that_is_not_there_is_named(write):
    with pytest.raises(InputError, match="Choose from: Title, Rating"):
        read_history(write("Title,Rating\nHeat,4\n"), {"column ratign": "rating"})


def test_one_order_of_day_and_month_holds_for_the_whole_file(write):
    path = write("Title,Date watched\nHeat,01/02/2020\nUp,04/03/2020\n")

    def read(**given):
        history = read_history(path, given)
        return [f"{row.watched:%m-%d}" for row in history.rows], "day or month" in str(
            history.notes
        )

    assert read() == (["02-01", "03-04"], True)
    assert read(dates="month-first") == (["01-02", "04-03"], False)


@pytest.mark.parametrize(
    ("encoding", "titles"),
    [
        ("cp1251", ["Брат", "Зеркало"]),
        ("cp1250", ["Gorączka", "Żółty szalik"]),
        ("cp1253", ["Κυνόδοντας"]),
        ("cp1254", ["Kış Uykusu"]),
        ("cp932", ["七人の侍", "東京物語"]),
        ("gb18030", ["霸王别姬"]),
        ("cp949", ["기생충"]),
        ("mac_roman", ["Amélie", "Léon"]),
    ],
)
def test_another_encoding_is_offered_and_never_garbled(write, encoding, titles):
    path = write(("Title,Rating\n" + "".join(f"{each},4\n" for each in titles)).encode(encoding))
    with pytest.raises(UnclearError, match="encoding") as raised:
        read_history(path)
    offered = [*raised.value.questions[0].choices.items()][:9]
    chosen = next(name for name, sample in offered if titles[0].split()[0] in sample.split())
    assert [row.title for row in read_history(path, {"encoding": chosen}).rows] == titles


def test_western_text_needs_no_question_and_its_encoding_is_said(write):
    titles = ["Amélie", "8½", "Alien³", "WALL·E", "¡Átame!", "Fucking Åmål", "L’Été", "Coração"]
    text = "Title,Rating\n" + "".join(f"{each},4\n" for each in titles)
    history = read_history(write(text.encode("cp1252")))
    assert [row.title for row in history.rows] == titles
    assert "Windows-1252" in history.notes[-1]


def test_utf_8_with_a_stray_byte_is_not_taken_for_western(write):
    with pytest.raises(UnclearError, match="utf_8 Amélie"):
        read_history(write("Title,Rating\nAmélie,4\nLéon,4\nUp,3\n".encode() + b"\xe9"))
