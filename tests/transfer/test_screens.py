from unittest.mock import AsyncMock

import pytest

from engine.service.models import ModelService
from engine.service.session import Session
from engine.transfer import browsing
from tests.app.robot import launch
from tests.library.releases import stars
from tui.screens.importing import ExportScreen, ImportScreen, ReviewScreen

RATINGS = (
    "Date,Name,Year,Letterboxd URI,Rating\n2020-01-01,Heat,1995,h,4\n2020-01-01,Emma,1996,e,3\n"
    "2020-01-01,[/]Lighthouse,1993,l,2\n2020-01-01,[REC],2007,r,9\n2020-01-01,Toy Story,,t,1\n"
)


@pytest.fixture(autouse=True)
def without_models(switch, write, monkeypatch):
    monkeypatch.setattr(ModelService, "warm_up", AsyncMock())
    monkeypatch.setattr(Session, "train", lambda self: None)
    folder = write("", "notes.md").parent
    monkeypatch.setattr(browsing, "start_folder", lambda: folder)


async def show(robot, screen):
    await robot.app.push_screen(screen)
    await robot.settle()


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_pick_preview_import_review_and_undo(write, switch, size):
    write(RATINGS, "site/ratings.csv")
    async with launch(size) as robot:
        await show(robot, ImportScreen())
        assert "notes.md" not in robot.text()
        await robot.press(*"sit", "enter", "enter")
        for words in ("1 matched", "2 to confirm", "[/]Lighthouse", "the rating '9'", "An update"):
            assert words in robot.text()
        assert stars(switch()) == {}

        await robot.press("enter")
        assert "Imported" in robot.text()
        assert robot.session.person.ratings == {6: 4}
        await robot.press("ctrl+g", "2", "1")
        assert robot.session.person.ratings == {6: 4, 26958: 3, 1: 1}
        assert ("3 matched" in robot.text(), "to confirm" in robot.text()) == (True, False)

        await robot.press("u")
        assert stars(switch()) == robot.session.person.ratings == {}


async def test_escape_after_an_import_does_not_ask_for_another_file(write):
    write(RATINGS)
    async with launch() as robot:
        await show(robot, ImportScreen())
        for key in ("enter", "enter", "escape"):
            await robot.press(key)
        assert (robot.page, robot.app.screen) == ("for_you", robot.app.page)


async def test_an_unclear_scale_and_kind_are_asked(write, switch):
    write("Title,Year,Rating\nHeat,1995,7\nToy Story,1995,2\n", "a.csv")
    write("Title,Year\nThe Matrix,1999\n", "b.csv")
    async with launch() as robot:
        await show(robot, ImportScreen())
        await robot.press(*"a.csv", "enter")
        assert "Out of 10" in robot.text()
        for keys in (
            ["2"],
            ["enter"],
            ["escape", "i"],
            [*"b.csv", "enter"],
            ["2"],
            ["enter"],
        ):
            await robot.press(*keys)
    profile = switch()
    assert (stars(profile), profile.marks(2571).watchlist) == ({6: 3.5, 1: 1}, True)


async def test_the_preview_shows_each_column_and_lets_it_be_changed(write, switch):
    write("Title,Year,Rating,Date,Status\nHeat,1995,4,2020-01-02,\nToy Story,1995,,,Cosy\n")
    async with launch((80, 24)) as robot:
        await show(robot, ImportScreen())
        await robot.press("enter")
        assert "'Cosy'" in robot.text()
        await robot.press("1")
        assert "Date=rated" in robot.text()
        await robot.press("c", "down", "down", "down", "left")
        assert "Day watched" in robot.text()
        await robot.press("enter")
        assert "Viewings added to your diary: 1" in " ".join(robot.text().replace("│", "").split())
        await robot.press("enter")
    assert (len(switch().marks(6).viewings), switch().marks(1).seen) == (1, True)


async def test_one_key_reviews_from_pages_and_text_boxes(bring):
    bring(RATINGS)
    async with launch() as robot:
        for keys in (["l"], ["/"], ["escape", "i"]):
            await robot.press(*keys)
            await robot.press("ctrl+g")
            assert isinstance(robot.app.screen, ReviewScreen)
            await robot.press("escape")


async def test_a_file_that_is_no_export_says_what_was_expected(write):
    write("a,b\n", "other.csv")
    async with launch() as robot:
        await show(robot, ImportScreen())
        await robot.press("enter")
        await robot.press("enter", "u", "r", "1")
        assert "not a film history" in robot.text()


async def test_the_latest_import_can_be_undone_later(bring, switch):
    bring(RATINGS)
    async with launch() as robot:
        await show(robot, ImportScreen())
        await robot.press("ctrl+z", "y")
        assert "Undid the import of export.csv" in robot.notices()
    assert stars(switch()) == {}


async def test_review_can_go_back_and_say_none(bring, switch):
    bring(RATINGS)
    async with launch() as robot:
        await show(robot, ReviewScreen())
        await robot.press("2", "left")
        assert "✓ Emma" in robot.text()
        await robot.press("1", "n")
        await show(robot, ReviewScreen())
        await robot.press("1", "n")
        assert "Nothing waits" in robot.text()
    assert stars(switch()) == {6: 4, 838: 3, "[/]Lighthouse (1993)": 2, "Toy Story": 1}


async def test_any_match_can_be_corrected_by_searching(bring, switch, profile):
    bring(RATINGS)
    async with launch() as robot:
        await show(robot, ReviewScreen(profile.entries()[0]))
        await robot.press("/", *"matrix", "enter", "1")
        assert robot.session.person.ratings == {2571: 4}


async def test_export_the_library_or_a_list(bring, profile):
    bring(RATINGS)
    async with launch() as robot:
        await show(robot, ExportScreen())
        await robot.press("down", "enter")
        await show(robot, ExportScreen([profile.dataset.catalogue.film(1)]))
        await robot.press("enter")
        for answer, kept in (("enter", True), ("y", False)):
            await show(robot, ExportScreen([profile.dataset.catalogue.film(6)]))
            await robot.press(*["backspace"] * len("movierec-me-list.csv"), *"export.csv", "enter")
            assert "Replace it?" in robot.text()
            await robot.press(answer)
            assert ((browsing.start_folder() / "export.csv").read_text() == RATINGS) == kept
            await robot.press("escape")
    folder = browsing.start_folder()
    assert "tt0113277,949,Heat,1995,4" in (folder / "movierec-me-letterboxd.csv").read_text()
    assert "Toy Story" in (folder / "movierec-me-list.csv").read_text()


def test_a_dropped_or_pasted_path_replaces_the_folder(write):
    path = write("", "my films.csv")
    start = browsing.as_typed(path.parent.parent)
    for typed in (str(path), f"{start}'{path}' ", f'"{path}"'):
        assert [place.path for place in browsing.places(typed)] == [path]
    assert browsing.places("\0") == browsing.places(f"{start}absent/") == []
