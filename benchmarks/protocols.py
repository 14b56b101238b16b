"""The splits that published figures use, as rows of the product's own matrix."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from engine.catalogue.catalogue import Catalogue
from engine.interactions.csr import CSRInteractions, offsets_of
from engine.interactions.ratings import RatingRows
from engine.sources.movielens.reader import read_rating_rows, read_release

# The defaults train for newcomers, and the last-film protocol asks about people with a whole
# history. These were chosen with `last-film-rehearsal`.
_MOST_SHOWN = {"fewest_shown": 1000, "epochs": 60}
LONG_HISTORIES = {
    "mf": {"factors": 192, "weight_decay": 25, "epochs": 3},
    "neighbours": {"films": 4096},
    "autoencoder": _MOST_SHOWN | {"hidden_size": 256},
    "ncf": _MOST_SHOWN
    | {"factors": 96, "sampled_films": 1024, "mlp_layers": [8, 4], "dropout": 0.1},
}


@dataclass
class Release:
    catalogue: Catalogue
    lines: RatingRows
    """In file order."""

    @classmethod
    def read(cls, path: Path) -> "Release":
        return cls(read_release(path)[0], read_rating_rows(path))

    def __len__(self) -> int:
        return len(self.lines.stars)

    def rows(self, chosen: np.ndarray) -> CSRInteractions:
        """Every user by catalogue position, with the chosen lines only."""
        everyone, users = np.unique(self.lines.user_ids, return_inverse=True)
        positions = self.catalogue.movie_ids.searchsorted(self.lines.movie_ids[chosen])
        order = np.lexsort((positions, users[chosen]))
        sizes = np.bincount(users[chosen], minlength=len(everyone))
        return CSRInteractions.of_ratings(
            offsets_of(torch.from_numpy(sizes)),
            torch.from_numpy(positions[order]).int(),
            torch.from_numpy(self.lines.stars[chosen][order]),
        )

    def holding(self, user_ids: np.ndarray, movie_ids: np.ndarray) -> np.ndarray:
        """Which lines hold one of these pairs."""
        lines = self.lines
        return np.isin(lines.user_ids << 32 | lines.movie_ids, user_ids << 32 | movie_ids)

    def split_users(self, seed: int) -> tuple[CSRInteractions, CSRInteractions]:
        """Four fifths of the users, and the other fifth."""
        rows = self.rows(np.ones(len(self), bool))
        order = torch.from_numpy(np.random.default_rng(seed).permutation(len(rows)))
        test, training = order.tensor_split([len(rows) // 5])
        return rows.select(training.sort().values), rows.select(test.sort().values)

    def random_share(self, share: float, seed: int) -> np.ndarray:
        return np.random.default_rng(seed).permutation(len(self)) < share * len(self)


def u1_test(release: Release, archive: Path) -> np.ndarray:
    with zipfile.ZipFile(archive) as files, files.open("ml-100k/u1.test") as file:
        pairs = np.loadtxt(file, np.int64, usecols=(0, 1))
    return release.holding(*pairs.T)


def leave_one_out(release: Release, archive: Path) -> tuple[np.ndarray, torch.Tensor]:
    """He et al.'s split: the hidden lines, and for each user that film's position, then 99 more."""
    with zipfile.ZipFile(archive) as files:
        text = files.read("ml-1m.test.negative").decode().translate(str.maketrans("(,)", "   "))
    table = np.loadtxt(text.splitlines(), np.int64)
    # They number the films in order of first appearance, and the users from 0.
    movie_ids, first_lines = np.unique(release.lines.movie_ids, return_index=True)
    candidates = movie_ids[first_lines.argsort()][table[:, 1:]]
    positions = release.catalogue.movie_ids.searchsorted(candidates)
    return release.holding(table[:, 0] + 1, candidates[:, 0]), torch.from_numpy(positions)


def leave_another_out(release: Release, test: np.ndarray) -> tuple[np.ndarray, torch.Tensor]:
    """The same for each user's last film but one, for choosing settings without the test."""
    lines, rng = release.lines, np.random.default_rng(0)
    rated = np.unique(lines.movie_ids)
    hidden, candidates = test.copy(), []
    for user in np.unique(lines.user_ids):
        own = lines.user_ids == user
        open_lines = np.flatnonzero(own & ~test)
        last = open_lines[lines.times[open_lines].argmax()]
        hidden[last] = True
        others = rng.choice(np.setdiff1d(rated, lines.movie_ids[own]), 99, replace=False)
        candidates.append([lines.movie_ids[last], *others])
    return hidden, torch.from_numpy(release.catalogue.movie_ids.searchsorted(candidates))


def hit_rate(scores: torch.Tensor) -> tuple[float, float]:
    """HR@10 and NDCG@10 for the first of each row's candidates. A tie counts against it."""
    ranks = (scores[:, 1:] >= scores[:, :1]).sum(1)
    hits = (ranks < 10).float()
    return float(hits.mean()), float((hits / (ranks + 2).log2()).mean())
