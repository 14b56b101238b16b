"""The interaction matrix."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Ratings:
    """Users by catalogue positions, in compressed rows, with each row's films in rising order."""

    user_ids: NDArray[np.int64]
    offsets: NDArray[np.int64]
    """User `u` owns `films[offsets[u]:offsets[u + 1]]`, and the same slice of `stars`."""
    films: NDArray[np.int32]
    stars: NDArray[np.float32]


@dataclass(frozen=True)
class RatingRows:
    """Ratings as a file lists them: in its order, with its ids and its repeats."""

    user_ids: NDArray[np.int64]
    movie_ids: NDArray[np.int64]
    stars: NDArray[np.float32]
    times: NDArray[np.int64]
    """Zero where the file gives none."""
