"""The interaction matrix, and its statistics."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.core.stars import LEVELS, STEP
from engine.core.storage import Arrays

Days = NDArray[np.uint16]
"""When each rating of the matrix was given, in days since 1970, or 0 where that is unknown."""
_BATCH = 1 << 21


@dataclass(frozen=True)
class Interactions:
    """Users by items, in CSR form. An *item* is a film that somebody rated."""

    user_ids: NDArray[np.int64]
    movie_ids: NDArray[np.int64]
    """Of each item, in rising order."""
    offsets: NDArray[np.int64]
    """User `u` owns `items[offsets[u]:offsets[u + 1]]`, rising, and the same slice of `stars`."""
    items: NDArray[np.int32]
    stars: NDArray[np.float32]
    days: Days | None = None
    """Read only on request."""

    @property
    def matrix(self) -> Arrays:
        return {name: array for name, array in vars(self).items() if name != "days"}


@dataclass(frozen=True)
class ItemStatistics:
    """By item."""

    movie_ids: NDArray[np.int64]
    histograms: NDArray[np.int32]
    """The number of ratings at each half star."""
    means: NDArray[np.float32]

    @classmethod
    def of(cls, ratings: Interactions) -> "ItemStatistics":
        width = len(ratings.movie_ids)
        cells, totals = np.zeros(width * len(LEVELS), np.int32), np.zeros(width)
        for start in range(0, len(ratings.stars), _BATCH):
            items, stars = ratings.items[start:][:_BATCH], ratings.stars[start:][:_BATCH]
            levels = np.rint(stars / STEP).astype(np.int32) - 1
            cells += np.bincount(items * len(LEVELS) + levels, minlength=len(cells))
            totals += np.bincount(items, stars, width)
        histograms = cells.reshape(width, -1)
        return cls(ratings.movie_ids, histograms, (totals / histograms.sum(1)).astype(np.float32))

    @property
    def counts(self) -> NDArray[np.int64]:
        return np.asarray(self.histograms.sum(1, np.int64))


@dataclass(frozen=True)
class RatingRows:
    """Ratings as a file lists them: in its order, with its ids and its repeats."""

    user_ids: NDArray[np.int64]
    movie_ids: NDArray[np.int64]
    stars: NDArray[np.float32]
    times: NDArray[np.int64]
    """Zero where the file gives none."""
