"""People follow directors, actors and languages, which a film with no ratings cannot have learned.

A name's pull is Gamma-Poisson: a person's likes of it, over those that anyone would have.
"""

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.facts import Facet
from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions
from engine.ranking.fold_in import Floats, Positions
from engine.ranking.ranker import best_of

# Fitted on validation people, for the year after a data set's ratings end.
_WEIGHTS = {
    "directors": 0.35,
    "writers": 0.4,
    "cast": 1.0,
    "companies": 0.35,
    "languages": 0.8,
    "subgenres": 0.25,
}
# Everyone starts with this many likes of each name, so that one more says little.
_PRIOR = 2
# Only so many films are lifted, since no lift would bring the others near a list.
_CONTENDERS, _OWN_RATINGS_DECIDE = 15_000, 0.9


class _Names:
    """One facet's names in the films that can be lifted, an entry for each pair."""

    def __init__(self, facet: Facet, films: Positions, weights: Floats, viewing: Floats) -> None:
        self.facet = facet
        self.names, sizes = facet.rows(films)
        self.owners = np.arange(len(films), dtype=np.int32).repeat(sizes)
        self.weights = (weights / sizes.clip(1)).astype(np.float32).repeat(sizes)
        shares = np.bincount(facet.values, viewing.repeat(facet.sizes), len(facet.names))
        self.usual = shares[self.names].astype(np.float32)

    def likes(self, liked: Positions) -> NDArray[np.int32]:
        counts = np.bincount(self.facet.rows(liked)[0], minlength=len(self.facet.names))
        return counts.take(self.names).astype(np.int32)


class Following:
    """What a catalogue's little-rated films can gain from their credits."""

    def __init__(self, catalogue: Catalogue, trust: Floats, popularity: Floats) -> None:
        self.size = len(catalogue)
        self.films = np.sort(best_of(popularity, trust < _OWN_RATINGS_DECIDE, _CONTENDERS))
        unknown, viewing = 1 - trust[self.films], np.exp(popularity)
        self.facets = [
            _Names(catalogue.facts[facet], self.films, weight * unknown, viewing)
            for facet, weight in _WEIGHTS.items()
        ]


class Loyalty:
    """What one person's likes add to the affinity of little-rated films."""

    def __init__(self, following: Following, row: CSRInteractions) -> None:
        self._following = following
        liked = row.columns[row.stars >= LIKED].numpy()
        self._likes = [names.likes(liked) for names in following.facets]
        totals = np.zeros(len(following.films))
        for names, likes in zip(following.facets, self._likes, strict=True):
            pulls = np.log(
                (likes + _PRIOR).astype(np.float32) / (names.usual * len(liked) + _PRIOR)
            )
            totals += np.bincount(names.owners, pulls * names.weights, len(totals))
        self.lifts: Floats = np.zeros(following.size, np.float32)
        self.lifts[following.films] = totals

    def owed_to(self, liked: int, film: int) -> float:
        """How much of the film's lift goes with one like."""
        films, owed = self._following.films, 0.0
        place = films.searchsorted(film)
        if place == len(films) or films[place] != film:
            return owed
        for names, likes in zip(self._following.facets, self._likes, strict=True):
            own = np.arange(*names.owners.searchsorted(np.array([place, place + 1], np.int32)))
            shared = own[np.isin(names.names[own], names.facet.indices_of(liked))]
            owed += float(names.weights[shared] @ np.log1p(1 / (likes[shared] + _PRIOR - 1)))
        return owed
