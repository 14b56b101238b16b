"""These use the real child processes."""

import asyncio
import subprocess
import sys

import pytest

from engine.core.errors import MovierecError
from engine.models.names import BLEND, COSINE, label_of
from engine.service.session import Session
from engine.training.status import is_trained
from engine.workspace import Workspace
from tests.app.robot import launch
from tui.app import MovierecApp, run

FIVE = {"toy story": 1, "the matrix": 2571, "pulp fiction": 296, "fargo": 608, "shrek": 4306}


async def test_a_newcomer_rates_at_once_gets_lists_and_finds_them_after_a_restart(caplog):
    async with launch(wait=False) as robot:
        for title in FIVE:
            robot.send("/", *title, "enter", "5")
        await robot.press("f")
        assert robot.session.person.ratings == dict.fromkeys(FIVE.values(), 5.0)
        assert "Training on starter" in robot.text()

        await robot.until(lambda: robot.rows)
        assert robot.session.jobs.busy, "the first list must not wait for the slower models"
        assert not {pick.movie_id for pick in robot.rows} & set(FIVE.values())

        await robot.press("ctrl+x")
        assert not robot.session.jobs.busy
        assert not is_trained(robot.session.dataset)
        assert robot.rows

        await robot.press("enter", *"b" * len({BLEND, *robot.session.ready}))
        assert f"by {label_of(COSINE)}" in robot.text(), "it serves before its own model is trained"
        assert len(robot.rows) > 1

    async with launch() as robot:
        assert robot.page == "for_you"
        assert "5 ratings" in robot.text()
        assert robot.rows
        assert robot.session.jobs.busy, "training resumes"
    assert not caplog.records, "quitting in the middle of training is quiet"


async def test_typing_shows_before_the_data_is_open_and_carries_over(models_nearby, monkeypatch):
    gate, real_open = asyncio.Event(), Session.open

    async def slow_open(session, profile_name):
        await gate.wait()
        await real_open(session, profile_name)

    monkeypatch.setattr(Session, "open", slow_open)
    async with launch(wait=False) as robot:
        robot.send("/", *"matx", "backspace")
        await robot.until(lambda: "┃ mat " in robot.text())
        gate.set()
        await robot.until(lambda: robot.page == "search")
        await robot.press(*"rix", "enter", "4")
        assert robot.session.person.ratings == {2571: 4}


async def test_a_killed_model_process_is_replaced(trained_home):
    async with launch() as robot:
        await robot.press("f")
        process = robot.session.models._child._process
        process.kill()
        await process.wait()
        first = robot.film
        await robot.press("5")
        assert robot.rows
        assert first not in robot.rows


def test_the_apps_own_process_never_imports_torch(trained_home):
    script = """
import asyncio, sys
from tests.app.robot import launch

async def tour():
    async with launch() as robot:
        await robot.rate("alien", 5)
        for key in "cltvrmdf":
            await robot.press(key)
        assert robot.rows

assert "numpy" not in sys.modules, "the first paint must not wait for numpy"
asyncio.run(tour())
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.fixture
def headless(monkeypatch):
    real_run = MovierecApp.run
    monkeypatch.setattr(MovierecApp, "run", lambda app: real_run(app, headless=True))


def test_an_unknown_profile_is_one_plain_error(models_nearby, headless):
    with pytest.raises(MovierecError, match="nobody"):
        run("nobody")


async def test_keys_typed_early_do_not_hold_up_a_launch_that_fails(models_nearby):
    async with launch(profile="nobody", wait=False) as robot:
        robot.send("c", "/", "a", "enter")
        await robot.until(lambda: not robot.app.is_running)
    assert robot.app.return_code == 1


def test_a_crash_points_to_the_log(models_nearby, headless, monkeypatch):
    monkeypatch.setattr(MovierecApp, "go_home", lambda app: 1 / 0)
    with pytest.raises(MovierecError, match=r"ZeroDivisionError.*movierec\.log"):
        run(None)


async def test_a_damaged_library_offers_its_backup(models_nearby, home):
    workspace = Workspace()
    workspace.profile.rate(1, 4.5)
    workspace.close()
    home.library.write_bytes(b"not a database" * 500)
    async with launch() as robot:
        assert "Restore the latest backup?" in robot.text()
        await robot.press("y")
        assert robot.session.person.ratings == {1: 4.5}
