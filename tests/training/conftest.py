import numpy as np
import pytest

from engine.datasets.store import DatasetStore
from engine.models.settings import Settings


@pytest.fixture
def quick():
    return Settings.from_dict(
        {
            "mf": {"factors": 4, "star_factors": 2, "epochs": 2, "star_epochs": 2},
            "autoencoder": {"hidden_size": 8, "epochs": 1},
            "ncf": {"hidden_size": 8, "factors": 4, "epochs": 1},
        }
    )


@pytest.fixture
def make_dataset(home, tmp_path):
    """A small release of random ratings, or of one rating given to everything."""

    def make(users=40, films=30, share=0.6, stars=None, seed=0):
        rng, folder = np.random.default_rng(seed), tmp_path / f"release-{seed}"
        folder.mkdir()
        titles = [f"{film},Film {film} ({1980 + film}),Drama" for film in range(1, films + 1)]
        ratings = [
            f"{user + 1},{film + 1},{stars or rng.integers(1, 6)},0"
            for user, film in np.argwhere(rng.random((users, films)) < share)
        ]
        (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *titles]))
        (folder / "ratings.csv").write_text(
            "\n".join(["userId,movieId,rating,timestamp", *ratings])
        )
        return DatasetStore(home).add(folder, "small")

    return make
