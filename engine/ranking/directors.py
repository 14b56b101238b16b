"""People follow directors, which a film with no ratings of its own cannot have learned."""

from functools import cached_property

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions
from engine.ranking.fold_in import Floats

# Fitted on a data set's last two years, with their ratings hidden.
_LOYALTY = 0.7


class Loyalty:
    """What one person's likes add to the affinity of their directors' little-rated films."""

    def __init__(self, catalogue: Catalogue, trust: Floats, row: CSRInteractions) -> None:
        self._directors = directors = catalogue.facts["directors"]
        self._trust = trust
        is_liked = np.zeros(len(catalogue), bool)
        is_liked[row.columns[row.stars >= LIKED].numpy()] = True
        sizes = directors.sizes
        liked = np.bincount(
            directors.values[is_liked.repeat(sizes)], minlength=len(directors.names)
        )
        entries = np.flatnonzero(liked[directors.values])
        self._likes = np.zeros(len(catalogue), np.float32)
        films = directors.offsets.searchsorted(entries, "right") - 1
        np.add.at(self._likes, films, liked[directors.values[entries]] / sizes[films])

    @cached_property
    def lifts(self) -> Floats:
        return np.asarray(_LOYALTY * (1 - self._trust) * np.log1p(self._likes))

    def owed_to(self, liked: int, film: int) -> float:
        """How much of the film's lift goes with one like."""
        own = self._directors.indices_of(film)
        share = np.isin(own, self._directors.indices_of(liked)).sum() / max(len(own), 1)
        likes = self._likes.item(film)
        return float(_LOYALTY * (1 - self._trust[film]) * np.log((1 + likes) / (1 + likes - share)))
