import asyncio
import pickle

import pytest

from engine.service import models
from engine.workspace import Workspace
from tests.app.robot import launch

FAVOURITES = {2571: 5.0, 1: 4.0, 593: 4.5, 296: 3.0, 260: 5.0, 356: 2.0}


class SameProcess:
    """Stands in for the child that serves the real models, which takes seconds to start."""

    def __init__(self, environment):
        models._open.cache_clear()

    async def call(self, function):
        await asyncio.sleep(0)
        return pickle.loads(pickle.dumps(function))()

    async def close(self):
        pass


@pytest.fixture
def models_nearby(trained_home, monkeypatch):
    monkeypatch.setattr(models, "Child", SameProcess)
    monkeypatch.setattr("tui.screens.details_page._SETTLE_SECONDS", 0)


@pytest.fixture
def workspace(models_nearby):
    """The library as another process sees it."""
    opened = Workspace()
    yield opened
    opened.close()


@pytest.fixture
def stored(workspace):
    def read(movie_id):
        workspace.profile.refresh()
        return workspace.profile.marks(movie_id)

    return read


@pytest.fixture
def regular(workspace):
    """The profile of someone who is past onboarding."""
    for movie_id, stars in FAVOURITES.items():
        workspace.profile.rate(movie_id, stars)
    return workspace.profile


@pytest.fixture
def open_app(models_nearby):
    return launch
