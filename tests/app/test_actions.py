import re
from pathlib import Path

import pytest

from tui.pages import TABS
from tui.themes import LIGHT
from tui.widgets.table import Table

pytestmark = pytest.mark.usefixtures("regular")


async def test_help_explains_the_focused_pane_and_its_keys(open_app):
    async with open_app((120, 70)) as robot:
        await robot.press("?")
        assert "Films that you have probably not seen" in robot.text()
        assert re.search(r"g +Filter by genre", robot.text())
        await robot.press("escape", "c", "?")
        assert "marks the highlighted film" in robot.text()
        assert "Filter by genre" not in robot.text()


async def test_the_key_bar_fits_and_shows_what_applies(open_app):
    async with open_app((80, 24)) as robot:
        assert all(words in robot.lines()[-1] for words in ("1-5 Rate", "/ Search", "? Help"))
        await robot.press("/")
        assert "Rate" not in robot.lines()[-1]
        assert "F1 Help" in robot.lines()[-1]


async def test_the_palette_runs_an_action_on_the_highlighted_film(open_app, stored):
    async with open_app() as robot:
        film = robot.film
        await robot.press("ctrl+p", *"rate 2", "enter")
        assert stored(film.movie_id).stars == 2


async def test_every_action_is_in_the_palette_and_every_key_in_the_manual(open_app):
    manual = (Path(__file__).parents[2] / "docs" / "keys.md").read_text("utf-8")
    async with open_app() as robot:
        for tab in TABS.values():
            await robot.press(tab.key)
            working = {active.binding.action for active in robot.app.active_bindings.values()}
            await robot.press("ctrl+p")
            commands = [binding for _, binding in robot.app.screen.query_one(Table).rows]
            assert working - {command.action for command in commands} <= {"help_quit"}
            for command in commands:
                assert f"`{command.key_display}`" in manual
            await robot.press("escape")


@pytest.mark.parametrize(
    ("keys", "dialog"),
    [
        ("ri", "ImportScreen"),
        ("I", "ReviewScreen"),
        ("le", "ReviewScreen"),
        (["ctrl+s"], "ExportScreen"),
        *((page + "E", "ExportScreen") for page in "fcl"),
    ],
)
async def test_keys_open_the_import_review_and_export_dialogs(open_app, keys, dialog):
    async with open_app() as robot:
        for key in keys:
            await robot.press(key)
        assert type(robot.app.screen).__name__ == dialog


async def test_the_theme_is_remembered(open_app):
    async with open_app() as robot:
        await robot.press("ctrl+t")
    async with open_app() as robot:
        assert robot.app.theme == LIGHT.name


@pytest.mark.parametrize("way_there", ["", "/", "?", "y"])
async def test_control_q_quits_from_anywhere(open_app, way_there):
    async with open_app() as robot:
        robot.send(*way_there, "ctrl+q")
        await robot.until(lambda: robot.app.return_code is not None)
    assert robot.app.return_code == 0
