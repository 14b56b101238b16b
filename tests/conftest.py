import shutil

import pytest

from engine.datasets.store import DatasetStore
from engine.home import HOME_VARIABLE, Home


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty data directory, so that no test touches the real one."""
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "home"))
    return Home.locate()


@pytest.fixture(scope="session")
def trained_starter(tmp_path_factory):
    """The starter data set with every model, trained once. Read it; never change it."""
    from engine.training.pipeline import train

    dataset = DatasetStore(Home(tmp_path_factory.mktemp("trained"))).active()
    train(dataset, device="cpu")
    return dataset


@pytest.fixture
def trained_home(home, trained_starter):
    """A data directory of the test's own, with the starter data already trained."""
    shutil.copytree(trained_starter.folder.parent, home.datasets, dirs_exist_ok=True)
    return home


@pytest.fixture(scope="session")
def recommender(trained_starter):
    from engine import Recommender

    return Recommender.open(trained_starter)
