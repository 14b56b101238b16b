"""A returning person's list is there before anything is opened."""

import asyncio

import pytest

from engine.service import saved_list
from engine.service.session import Session

pytestmark = pytest.mark.usefixtures("regular")


@pytest.fixture
async def last_list(open_app):
    async with open_app() as robot:
        return robot.rows


@pytest.fixture
def gate(last_list, monkeypatch):
    """Until it is set, no session opens."""
    may_open, real_open = asyncio.Event(), Session.open

    async def slow_open(session, profile_name):
        await may_open.wait()
        await real_open(session, profile_name)

    monkeypatch.setattr(Session, "open", slow_open)
    return may_open


async def test_it_is_shown_at_once_and_keys_meant_for_it_are_kept(
    open_app, last_list, gate, stored, monkeypatch
):
    monkeypatch.setattr("engine.service.models.ModelService.ask", lambda *_, **__: asyncio.Future())
    async with open_app(wait=False) as robot:
        await robot.until(lambda: last_list[0].title in robot.text())
        robot.send("j", "4")
        gate.set()
        await robot.keys_done()
        assert stored(last_list[1].movie_id).stars == 4


@pytest.mark.parametrize("change", ["a rating", "another person", "damage"])
async def test_it_is_not_shown_after(open_app, regular, workspace, home, gate, change):
    if change == "a rating":
        regular.rate(6, 1)
    elif change == "damage":
        (home.root / "last-list.json").write_text('{"profiles": [null], "rows": 3')
    profile = "guest" if change == "another person" else None
    async with open_app(profile=profile, wait=False) as robot:
        await robot.until(lambda: "Opening the films" in robot.text())


async def test_it_takes_in_a_rating_made_on_another_page(open_app, home, monkeypatch):
    monkeypatch.setattr("engine.service.session._LAST_LIST_SECONDS", None)
    async with open_app() as robot:
        await robot.rate(robot.film.label, 1)
    saved = saved_list.read(home, None)
    async with open_app() as robot:
        assert robot.rows == saved.picks
