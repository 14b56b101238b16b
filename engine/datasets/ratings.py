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
