import shutil

import numpy as np
import pytest

from engine.core.home import Home
from engine.datasets.store import DatasetStore
from engine.models.settings import Settings
from engine.pipeline import train
from tests.cli.conftest import Shell

QUICK = Settings.from_dict(
    {
        "mf": {"factors": 4, "star_factors": 3, "epochs": 2, "star_epochs": 3},
        "autoencoder": {"hidden_size": 8, "epochs": 2},
        "ncf": {"hidden_size": 8, "factors": 4, "epochs": 2},
    }
)


def write_release(folder, users=120, films=80):
    """Two camps of people, each of which watches and likes its own half of the films."""
    random = np.random.default_rng(0)
    genres = ("Comedy", "Horror")
    movies = [f"{film},Film {film} (1990),{genres[film % 2]}" for film in range(1, films + 1)]
    ratings = []
    for user in range(1, users + 1):
        for film in range(1, films + 1):
            is_own = film % 2 == user % 2
            if random.random() < (0.5 if is_own else 0.15):
                stars = np.clip(round(2 * random.normal(4.2 if is_own else 2.3, 0.6)) / 2, 0.5, 5)
                ratings.append(f"{user},{film},{stars},0")
    folder.mkdir()
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *movies]))
    (folder / "ratings.csv").write_text("\n".join(["userId,movieId,rating,timestamp", *ratings]))
    return folder


def write_dated_release(folder, users=150, films=120):
    """Two such camps over twenty years of films, rated in about the order of their release."""
    random = np.random.default_rng(0)
    genres = ("Comedy", "Horror")
    movies = [
        f"{film},Film {film} ({year_of(film)}),{genres[film % 2]}" for film in range(1, films + 1)
    ]
    ratings = []
    for user in range(1, users + 1):
        for film in range(1, films + 1):
            is_own = film % 2 == user % 2
            if random.random() < (0.65 if is_own else 0.15):
                stars = np.clip(round(2 * random.normal(4.2 if is_own else 2.3, 0.6)) / 2, 0.5, 5)
                day = 11_000 + 40 * film + random.integers(2000)
                ratings.append(f"{user},{film},{stars},{day * 86_400}")
    folder.mkdir()
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *movies]))
    (folder / "ratings.csv").write_text("\n".join(["userId,movieId,rating,timestamp", *ratings]))
    return folder


def year_of(film):
    return 1991 + (film - 1) // 6


def install(home, source):
    store = DatasetStore(home)
    dataset = store.add(source)
    store.use(dataset.name)
    train(dataset, device="cpu", settings=QUICK)
    return dataset


@pytest.fixture(scope="session")
def camps(tmp_path_factory):
    """A small data set with quickly trained models. Read it; never change it."""
    folder = tmp_path_factory.mktemp("camps")
    return install(Home(folder / "home"), write_release(folder / "camps"))


@pytest.fixture(scope="session")
def decades(tmp_path_factory):
    """As `camps`, with times and with films of many years."""
    folder = tmp_path_factory.mktemp("decades")
    return install(Home(folder / "home"), write_dated_release(folder / "decades"))


def copy_into(home, original):
    shutil.copytree(original.folder, home.datasets / original.name)
    store = DatasetStore(home)
    store.use(original.name)
    return store.active()


@pytest.fixture
def dataset(home, camps):
    """A copy of `camps`, active in the test's own data directory."""
    return copy_into(home, camps)


@pytest.fixture
def dated(home, decades):
    return copy_into(home, decades)


@pytest.fixture
def run(dataset):
    return Shell()
