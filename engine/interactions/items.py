"""The one map between the interaction matrix's items and the catalogue's positions."""

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.film import UNRATED, Reception
from engine.interactions.ratings import ItemStatistics


class ItemMap:
    """Items outlast an update of the facts, and positions do not."""

    def __init__(self, statistics: ItemStatistics, catalogue_ids: NDArray[np.int64]) -> None:
        self.statistics = statistics
        self.movie_ids = statistics.movie_ids
        """By item."""
        self.positions = catalogue_ids.searchsorted(self.movie_ids)
        """By item."""
        self.of_position = np.full(len(catalogue_ids), -1, np.int32)
        """Each film's item, or -1 if nobody rated it."""
        self.of_position[self.positions] = np.arange(len(self))

    def __len__(self) -> int:
        return len(self.movie_ids)

    def reception_at(self, position: int) -> Reception:
        item = self.of_position.item(position)
        if item < 0:
            return UNRATED
        histogram = tuple(self.statistics.histograms[item].tolist())
        return Reception(sum(histogram), self.statistics.means.item(item), histogram)
