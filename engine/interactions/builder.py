"""Gathering rows of ratings into the interaction matrix, in little more memory than it takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import DatasetError
from engine.core.stars import LEVELS, STEP
from engine.interactions.ratings import RatingRows, Ratings

MOST_RATINGS = 100_000_000
LARGEST_USER_ID = 2**39 - 1
# A cell of the matrix is one integer: the user's id, then the film's position in the low bits.
_FILM_BITS = 24
_BATCH = 1 << 21


class MatrixBuilder:
    def __init__(self, movie_ids: NDArray[np.int64]) -> None:
        """`movie_ids` are the catalogue's, in rising order."""
        self._movie_ids = movie_ids
        self._cells: list[NDArray[np.int64]] = []
        self._stars: list[NDArray[np.float32]] = []
        self._times: list[NDArray[Any]] = []
        self.count = 0
        self.unlisted = 0
        """How many ratings were left out because the catalogue lacks their film."""

    def add(self, rows: RatingRows) -> None:
        positions = self._movie_ids.searchsorted(rows.movie_ids)
        listed = self._movie_ids.take(positions, mode="clip") == rows.movie_ids
        times = rows.times[listed]
        short_times = times.astype(np.uint32)
        self._cells.append((rows.user_ids << _FILM_BITS | positions)[listed])
        self._stars.append(rows.stars[listed])
        self._times.append(short_times if np.array_equal(short_times, times) else times)
        self.count += len(times)
        self.unlisted += len(listed) - len(times)
        if self.count > MOST_RATINGS:
            raise DatasetError(f"There are over {MOST_RATINGS:,} ratings, the limit. Use a part.")

    def finish(self) -> Ratings:
        cells, stars = _joined(self._cells), _joined(self._stars)
        if not (cells[1:] > cells[:-1]).all():
            times, order = _joined(self._times), cells.argsort()
            cells.sort()
            stars = stars[order]
            superseded = _superseded(cells, order, times)
            del order, times
            cells, stars = np.delete(cells, superseded), np.delete(stars, superseded)
        self._times.clear()
        films = cells.astype(np.int32)
        films &= (1 << _FILM_BITS) - 1
        cells >>= _FILM_BITS
        offsets = np.flatnonzero(np.concatenate([[True], cells[1:] != cells[:-1], [True]]))
        return Ratings(cells[offsets[:-1]], offsets, films, stars)


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    whole = np.concatenate(parts)
    parts.clear()
    return whole


def _superseded(
    cells: NDArray[np.int64], lines: NDArray[np.intp], times: NDArray[Any]
) -> NDArray[np.intp]:
    """Where a user rated a film again, all but the latest rating, by time and then by line."""
    repeats = np.flatnonzero(cells[1:] == cells[:-1])
    tied = np.union1d(repeats, repeats + 1)
    tied = tied[np.lexsort((lines[tied], times[lines[tied]], cells[tied]))]
    earlier: NDArray[np.intp] = tied[:-1][cells[tied[:-1]] == cells[tied[1:]]]
    return earlier


def tally(ratings: Ratings, films: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Each film's number of ratings at each half star, and its total of stars."""
    histograms, totals = np.zeros(films * len(LEVELS), np.int64), np.zeros(films)
    for start in range(0, len(ratings.stars), _BATCH):
        positions, stars = ratings.films[start:][:_BATCH], ratings.stars[start:][:_BATCH]
        levels = np.rint(stars / STEP).astype(np.int32) - 1
        histograms += np.bincount(positions * len(LEVELS) + levels, minlength=len(histograms))
        totals += np.bincount(positions, stars, films)
    return histograms.reshape(films, -1), totals
