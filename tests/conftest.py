import hashlib
import os
import shutil
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine.core.home import HOME_VARIABLE, Home
from engine.datasets.store import DatasetStore


def _training_code_digest():
    """Models that are kept between test runs are used only by the code that trained them."""
    engine = Path(__file__).parents[1] / "engine"
    packages = ("interactions", "datasets", "models", "training", "evaluation")
    files = sorted(file for package in packages for file in (engine / package).rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]


@pytest.fixture(autouse=True, scope="session")
def interruptible():
    """A shell starts a background job with Ctrl-C ignored, and every child would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty data directory, so that no test touches the real one."""
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "home"))
    monkeypatch.setenv("MOVIEREC_MIRROR", "offline:")  # no request can even be made
    return Home.locate()


@pytest.fixture
def mirror(home, monkeypatch):
    """Every host that movierec asks, on loopback, with a few made-up films. Nothing waits."""
    from engine.sources import download, wikidata
    from tests.sources.mirror import Mirror

    with Mirror() as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv(download.MIRROR_VARIABLE, server.url)
        monkeypatch.setattr(download, "time", SimpleNamespace(sleep=server.waits.append))
        monkeypatch.setattr(wikidata, "PAUSE", 0)
        yield server


@pytest.fixture(scope="session")
def trained_starter(tmp_path_factory):
    """The starter data set with every model, trained once. Read it; never change it."""
    from engine.pipeline import train

    kept = os.environ.get("MOVIEREC_TEST_MODELS")
    root = Path(kept, _training_code_digest()) if kept else tmp_path_factory.mktemp("trained")
    dataset = DatasetStore(Home(root)).active()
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
