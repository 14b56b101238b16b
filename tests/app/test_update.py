"""Updating from the app, against the mirror. Steps run in a thread, where nothing has to wait."""

import asyncio
import json

import pytest
from textual import events

from engine.core.progress import ignore_progress
from engine.datasets.facts import FactStore
from engine.sources.movielens.releases import FULL
from engine.updating import update
from tests.datasets.conftest import GROUPLENS, full_release, make_release  # noqa: F401
from tests.sources.mirror import RATINGS, Answer


@pytest.fixture(autouse=True)
def adopted(monkeypatch, full_release):  # noqa: F811
    """The data sets that the app went on to train and switch to."""
    names = []

    async def in_child(self, title, work, on_progress=ignore_progress):
        return await asyncio.to_thread(work, on_progress=on_progress)

    async def adopt(self, name):
        names.append(name)

    monkeypatch.setattr("engine.service.jobs.Jobs.in_child", in_child)
    monkeypatch.setattr("engine.service.session.Session.adopt", adopt)
    return names


async def test_the_first_screen_shows_the_cost_and_one_key_says_yes(open_app, mirror, adopted):
    async with open_app((80, 24)) as robot:
        for words in ("Get every film up to today", "540 MB", "min", "non-commercial", "CC0"):
            assert words in robot.text()
        assert not mirror.requests
        await robot.press("ctrl+u")
        assert "Get every film" not in robot.text()
        await robot.finish_jobs()
        await robot.until(lambda: robot.session.dataset.catalogue.has_facts)
        await robot.rate("glass tide", 4)
        assert (robot.session.person.ratings, adopted) == ({120_000_001: 4}, [FULL])
        await robot.press("d")
        assert "fetched today" in robot.text()
        assert "courtesy of IMDb" in robot.text()


async def test_a_key_pressed_before_the_terms_appeared_is_no_yes(open_app, mirror):
    early = events.Key("ctrl+u", None)
    async with open_app((80, 24)) as robot:
        robot.app.post_message(early)
        await robot.settle()
        assert "Yes" in robot.text()
        assert not robot.app.updates.is_running
        assert not mirror.requests


async def test_elsewhere_the_key_asks_first(open_app, regular, mirror):
    async with open_app((80, 24)) as robot:
        await robot.press("m", "ctrl+u")
        for words in ("540 MB", "courtesy of IMDb", "research use", "Yes"):
            assert words in robot.text()
        assert "\ufffd" not in robot.text()
        await robot.press("n")
        await robot.finish_jobs()
        assert not mirror.requests


async def test_failures_are_named_and_the_other_copy_needs_its_own_yes(open_app, mirror, adopted):
    for path in (RATINGS, GROUPLENS):
        mirror.fail(path, Answer(404))
    async with open_app() as robot:
        await robot.press("ctrl+u")
        await robot.finish_jobs()
        assert "Missing: IMDb" in robot.notices()
        assert "another copy" in robot.notices()
        await robot.press("ctrl+u")
        assert "huggingface.co" in robot.text()
        assert not [request for request in mirror.requests if "huggingface" in request.path]
        await robot.press("y")
        await robot.finish_jobs()
        assert adopted == [FULL]


async def test_a_refresh_is_offered_after_a_month_and_never_made_unasked(open_app, home, mirror):
    update(home, ratings=False)
    index = FactStore(home).folder / "tables.json"
    receipts = json.loads(index.read_text())
    receipts["imdb"]["fetched"] = "2020-01-01"
    index.write_text(json.dumps(receipts))
    mirror.requests.clear()
    async with open_app() as robot:
        await robot.until(lambda: "days ago. Ctrl+U refreshes" in robot.notices())
        assert not mirror.requests
