"""Gathering rows of ratings into the interaction matrix, in little more memory than it takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import DatasetError
from engine.interactions.ratings import Days, Interactions, RatingRows

MOST_RATINGS = 100_000_000
LARGEST_USER_ID = 2**39 - 1
# A cell of the matrix is one integer: the user's id, then the film's position in the low bits.
_FILM_BITS = 24
_SECONDS_A_DAY = 86_400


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

    def finish(self) -> Interactions:
        cells, stars = _joined(self._cells), _joined(self._stars)
        days = np.concatenate([_days(times) for times in self._times])
        if not (cells[1:] > cells[:-1]).all():
            times, order = _joined(self._times), cells.argsort()
            cells.sort()
            stars, days = stars[order], days[order]
            superseded = _superseded(cells, order, times)
            del order, times
            cells, stars, days = (np.delete(each, superseded) for each in (cells, stars, days))
        self._times.clear()
        films = cells.astype(np.int32)
        films &= (1 << _FILM_BITS) - 1
        cells >>= _FILM_BITS
        offsets = np.flatnonzero(np.concatenate([[True], cells[1:] != cells[:-1], [True]]))
        user_ids = cells[offsets[:-1]]
        del cells
        return by_item(user_ids, self._movie_ids, offsets, films, stars, days)


def by_item(
    user_ids: NDArray[np.int64],
    movie_ids: NDArray[np.int64],
    offsets: NDArray[np.int64],
    films: NDArray[np.int32],
    stars: NDArray[np.float32],
    days: Days,
) -> Interactions:
    """A matrix whose `films` index `movie_ids`, without the columns of films that nobody rated."""
    is_rated = np.zeros(len(movie_ids), bool)
    is_rated[films] = True
    items = (is_rated.cumsum() - 1).astype(np.int32)[films]
    return Interactions(user_ids, movie_ids[is_rated], offsets, items, stars, days)


def _days(times: NDArray[Any]) -> Days:
    days = times // _SECONDS_A_DAY
    return np.where((days > 0) & (days <= np.iinfo(np.uint16).max), days, 0).astype(np.uint16)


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
