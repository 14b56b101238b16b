"""From a score for every film to a list. Exclusions, filters and variety happen here, once."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.models.ensemble import Ensemble
from engine.ranking.adjustments import TRUSTED_RATINGS
from engine.ranking.fold_in import Floats

Mask = NDArray[np.bool_]
Positions = NDArray[np.int64]

FEWEST_RATINGS = 3
_PAGE, _PARTS_A_PAGE = 10, 2
_FIRST_SORT = 200
_UNMET_SEQUEL = -0.08
_NEARLY_BEST = 0.15
_FAME, _OBSCURITY, _GEM_QUALITY = 1.5, 1.8, 1.5


class Ranker:
    def __init__(self, catalogue: Catalogue, ensemble: Ensemble) -> None:
        columns = ensemble.columns
        counts = columns.counts.cpu().numpy()
        self.listable: Mask = counts >= FEWEST_RATINGS
        self.trusted: Mask = (columns.own_counts[columns.of_film] >= TRUSTED_RATINGS).cpu().numpy()
        # Below the trusted count, rarity earns nothing more.
        self._log_counts: Floats = np.log(np.maximum(counts, 2 * TRUSTED_RATINGS))
        films, first_parts = columns.films.cpu().numpy(), ensemble.series.first_parts.cpu().numpy()
        self.series: Positions = np.arange(len(catalogue))
        self.series[films] = films[first_parts[: len(films)]]
        self._sequels: Mask = self.series != np.arange(len(catalogue))

    def dialled(self, affinity: Floats, stars: Floats, popularity: float) -> Floats:
        """Turned towards crowd favourites, or towards little-known films that should please."""
        if popularity >= 0:
            return affinity + _FAME * popularity * self._log_counts
        return affinity + popularity * (_OBSCURITY * self._log_counts - _GEM_QUALITY * stars)

    def within_dial(self, popularity: float) -> Mask:
        """The dial for a list that is sorted by stars, where it can only leave films out."""
        fame = self._log_counts[self.trusted if self.trusted.any() else slice(None)]
        shares = np.clip([0.8 * popularity, 1 + 0.5 * popularity], 0, 1)
        low, high = map(float, np.quantile(fame, shares))
        return (self._log_counts >= low) & (self._log_counts <= high)

    def top(self, scores: Floats, allowed: Mask, count: int) -> list[int]:
        """Strictly by score, the trusted films first."""
        parts = (_best_first(scores, allowed & part) for part in (self.trusted, ~self.trusted))
        return list(islice(chain.from_iterable(parts), count))

    def by_affinity(
        self,
        affinity: Floats,
        allowed: Mask,
        watched: Positions,
        count: int,
        fit_to_lead: Mask,
    ) -> list[int]:
        """Never depends on `count` but for its length, so a shorter list starts a longer one."""
        begun = np.zeros(len(allowed), bool)
        begun[self.series[watched]] = True
        unmet = self._sequels & ~begun[self.series]
        affinity = affinity + np.float32(_UNMET_SEQUEL) * unmet
        leaders = (
            next(filter(np.any, (fit_to_lead & ~unmet, fit_to_lead, allowed)), allowed) & allowed
        )
        lead = list(islice(_best_first(affinity, leaders), 1))
        rest = (film for film in _best_first(affinity, allowed) if film not in lead)
        return list(islice(self.varied(chain(lead, rest)), count))

    def pleasing(self, stars: Floats, allowed: Mask, usual: float) -> Mask:
        """The films predicted at the person's usual rating or, if none is, nearly the best."""
        candidates = allowed & self.trusted if (allowed & self.trusted).any() else allowed
        best = stars.max(initial=0, where=candidates)
        return candidates & (stars >= (usual if best >= usual else best - _NEARLY_BEST))

    def varied(self, films: Iterable[int]) -> Iterator[int]:
        """The same films, with a series' further parts put off until there is room for them."""
        recent: deque[int] = deque(maxlen=_PAGE - 1)
        waiting: list[int] = []
        for film in films:
            waiting.append(film)
            while roomy := [
                w for w in waiting if recent.count(self.series.item(w)) < _PARTS_A_PAGE
            ]:
                waiting.remove(roomy[0])
                recent.append(self.series.item(roomy[0]))
                yield roomy[0]
        yield from waiting


def _best_first(scores: Floats, allowed: Mask) -> Iterator[int]:
    """Sorts no more than the first few films unless more are asked for."""
    films = np.flatnonzero(allowed)
    losses = -scores[films]
    bar = np.partition(losses, _FIRST_SORT)[_FIRST_SORT] if len(films) > _FIRST_SORT else np.inf
    for part in (losses <= bar, losses > bar):
        yield from films[part][losses[part].argsort(kind="stable")].tolist()
