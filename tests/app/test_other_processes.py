"""The open app beside other programs that use the same home."""

import asyncio
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from engine.library.backups import restore
from engine.training.status import served_run
from tests.app.test_data import MATRIX_ELSEWHERE, tiny_release  # noqa: F401
from tui.keyboard import GLANCE_SECONDS

pytestmark = pytest.mark.usefixtures("regular")
ALIEN, HEAT, FARGO = 1214, 6, 608


async def test_another_writer_delays_a_rating_and_nothing_else(open_app, home, stored):
    async with open_app() as robot:
        with closing(sqlite3.connect(home.library, isolation_level=None)) as rival:
            rival.execute("BEGIN EXCLUSIVE")
            robot.send("/", *"alien", "enter", "4", "+", "ctrl+t", "l")
            await robot.until(lambda: robot.page == "library")
            await robot.until(lambda: "Waiting for the library" in robot.text())
        await robot.settle()
        assert stored(ALIEN).stars == 4.5


async def test_keys_that_need_no_library_stay_in_order_while_it_is_busy(
    open_app, home, monkeypatch
):
    async def slowly(app):
        await asyncio.sleep(3 * GLANCE_SECONDS)
        await app.action_show("diary")

    monkeypatch.setattr("tui.app.MovierecApp.action_switch_theme", slowly)
    async with open_app() as robot:
        with closing(sqlite3.connect(home.library, isolation_level=None)) as rival:
            rival.execute("BEGIN EXCLUSIVE")
            robot.send("4", "ctrl+t", "l")
            await robot.keys_done()
        await robot.settle()
        assert robot.page == "library"


async def test_quitting_gives_up_on_a_busy_library_and_says_so(open_app, home, stored):
    with closing(sqlite3.connect(home.library, isolation_level=None)) as rival:
        async with open_app() as robot:
            rival.execute("BEGIN IMMEDIATE")
            robot.send("/", *"alien", "enter", "4", "ctrl+q")
            await robot.until(lambda: robot.app.return_code is not None)
    assert "not saved" in robot.app.failure
    assert stored(ALIEN).stars is None


async def test_undo_keeps_a_newer_rating_made_elsewhere(open_app, regular, stored):
    async with open_app() as robot:
        await robot.rate("heat", 2)
        await robot.rate("alien", 3)
        regular.rate(ALIEN, 5)
        await robot.press("u")
        assert "changed since" in robot.notices()
        await robot.press("u")
        assert (stored(ALIEN).stars, stored(HEAT).stars) == (5, None)


async def test_undo_after_a_restore_touches_no_other_film(
    open_app, home, regular, stored, tmp_path
):
    earlier = shutil.copy(home.library, tmp_path / "earlier.sqlite3")
    async with open_app() as robot:
        await robot.rate("alien", 3)
        restore(home.library, earlier)
        regular.rate(FARGO, 3)
        await robot.press("u")
        assert (stored(ALIEN).stars, stored(FARGO).stars) == (None, 3)


async def test_the_app_recovers_when_a_lost_library_is_restored(open_app, home, stored):
    async with open_app() as robot:
        await robot.rate("heat", 2)
        home.library.unlink()
        await robot.rate("alien", 3)
        assert "missing" in robot.notices()
        restore(home.library)
        await robot.rate("alien", 3)
        assert (stored(ALIEN).stars, stored(HEAT).stars) == (3, 2)


async def test_choosing_the_current_profile_keeps_the_undo_history(open_app, stored):
    async with open_app() as robot:
        await robot.rate("alien", 3)
        await robot.press("p", "enter", "u")
        assert stored(ALIEN).stars is None


async def test_models_that_another_process_saves_are_noticed(open_app, workspace, monkeypatch):
    monkeypatch.setattr("engine.service.session.Session.train", lambda session: None)
    folder = workspace.dataset.models_folder
    aside = folder.rename(folder.with_name("aside"))
    async with open_app() as robot:
        assert "no models" in robot.text()
        aside.rename(folder)
        await robot.until(lambda: robot.rows)
        version = robot.session.snapshot.models_version
        os.utime(served_run(workspace.dataset).served, (1, 1))
        await robot.until(lambda: robot.session.snapshot.models_version != version)


async def test_a_data_set_that_a_command_chooses_or_removes_is_followed(
    open_app, workspace, monkeypatch
):
    monkeypatch.setattr("engine.service.session.Session.train", lambda session: None)
    shutil.copytree(workspace.dataset.folder, workspace.dataset.folder.with_name("copy"))
    async with open_app() as robot:
        workspace.datasets.use("copy")
        await robot.until(lambda: robot.session.dataset.name == "copy")
        await robot.settle()
        workspace.datasets.remove("copy")
        await robot.until(lambda: robot.session.dataset.name == "starter")
        await robot.settle()
        assert robot.rows


async def test_a_data_set_can_be_replaced_while_it_is_served(
    open_app,
    workspace,
    monkeypatch,
    tiny_release,  # noqa: F811
):
    monkeypatch.setattr("engine.service.session.Session.train", lambda session: None)
    shutil.copytree(workspace.dataset.folder, workspace.dataset.folder.with_name("copy"))
    workspace.datasets.use("copy")
    async with open_app() as robot:
        assert robot.rows
        workspace.datasets.add(tiny_release, "copy")
        await robot.until(lambda: len(robot.session.dataset.catalogue) == 40)
        await robot.settle()
        assert "no models" in robot.text()
        assert robot.session.person.ratings == {MATRIX_ELSEWHERE: 5}
        assert robot.session.snapshot.rating_count == 6


async def test_a_launch_that_waits_for_the_library_says_so_and_can_be_quit(open_app, home):
    with closing(sqlite3.connect(home.library, isolation_level=None)) as rival:
        rival.execute("BEGIN EXCLUSIVE")
        async with open_app(wait=False) as robot:
            await robot.until(lambda: "Waiting for the library" in robot.text())
            await robot.press("ctrl+q")
        assert (robot.app.return_code, robot.session.opened.is_set()) == (0, False)
