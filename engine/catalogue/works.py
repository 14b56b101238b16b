"""All that a title may name: the catalogue's films, and after them what is known to be no film."""

from collections.abc import Callable
from functools import cached_property
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue

_FAMILIAR_PER_ROOT = 20
"""People know 1,900 of the starter's 9,000 films by name, and some 8,000 of 170,000."""
_ORDINARY_SHARE = 1 / 22_000
_SMALLEST_AUDIENCE = 20_000
"""In a data set with fewer ratings than this, a large share of them is no sign of fame."""

Lookup = Callable[[int | None], list[int]]
"""From an id to the works that have it."""


class Works:
    """A *work* is a row here. That of a film is its position in the catalogue."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        others = catalogue.non_films
        self.years = np.append(catalogue.years, others.years)
        self.fame = np.append(catalogue.fame, others.fame)
        self.imdb_ids = np.append(catalogue.imdb_ids, others.imdb_ids)
        self.tmdb_ids = np.pad(catalogue.tmdb_ids, (0, len(others)))
        self.is_film = np.pad(catalogue.is_film, (0, len(others)))
        self.is_episode = np.pad(others.is_episode, (len(catalogue), 0))

    def titles_of(self, work: int) -> tuple[str, ...]:
        """The main one first."""
        catalogue = self.catalogue
        if work < len(catalogue):
            return catalogue.titles_at(work)
        others, at = catalogue.non_films, work - len(catalogue)
        return others.titles[at], *filter(None, [others.original_titles[at]])

    def movie_id(self, work: int) -> int | None:
        """None for what the catalogue leaves out."""
        return self.catalogue.movie_ids.item(work) if work < len(self.catalogue) else None

    @cached_property
    def by_imdb_id(self) -> Lookup:
        return _lookup(self.imdb_ids)

    @cached_property
    def by_tmdb_id(self) -> Lookup:
        return _lookup(self.tmdb_ids)

    @cached_property
    def ordinary_fame(self) -> float:
        """That of a film with an ordinary share of all viewings. It makes data sets comparable."""
        audience = max(np.exp(self.catalogue.fame).sum(), _SMALLEST_AUDIENCE)
        return float(np.log(audience * _ORDINARY_SHARE))

    @cached_property
    def familiar_fame(self) -> float:
        """What it takes to be well known."""
        fame = self.catalogue.fame
        place = min(_FAMILIAR_PER_ROOT * isqrt(len(fame)), len(fame))
        return float(np.partition(fame, -place)[-place])


def _lookup(ids: NDArray[np.int64]) -> Lookup:
    order = ids.argsort()

    def having(wanted: int | None) -> list[int]:
        span = ids.searchsorted([wanted, wanted + 1], sorter=order) if wanted else (0, 0)
        return list(order[span[0] : span[1]].tolist())

    return having
