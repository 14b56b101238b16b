"""From how well a film fits to the chance that it is the next one that a person sees and loves.

The models say what belongs in a person's lifetime of viewing. Much of that they have seen and not
told us of, and a new film has had little time to be watched, so more of its viewing is still ahead.
"""

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Mask
from engine.ranking.fold_in import Floats
from engine.ranking.ranker import nth_best

# Someone who has told us nothing is taken to have seen this many films. Half as many are still
# untold once they have told us of the second number.
_FILMS_SEEN, _HALF_TOLD = 400, 60
_LARGEST_PART_SEEN = 0.15
# What a person has seen owes this much to their taste, and the rest to a film's fame.
_TASTE_IN_THE_PAST = 0.7
# In its first year a film is watched this many times as often, and less by the square of its age.
_NOVELTY, _NEW_FOR = 20, 3
# A third of what people watch is new, and a list finds those more easily.
_NEW_IN_A_HUNDRED = 45
_WELL_VOTED = 1000
# A short is seldom what someone means by a film to watch.
_FEATURE, _SHORT = 40, np.float32(-2)
# A data set's audience may well differ from IMDb's by this much, as a log.
_OWN_LEANING = 0.3


class Discovery:
    def __init__(self, catalogue: Catalogue, log_likes: Floats) -> None:
        years, votes = catalogue.years, catalogue.votes
        self._vintage = _vintages(catalogue, log_likes)
        self.popularity: Floats = _log_shares(log_likes + self._vintage)
        """Each film's share of all viewing, as a log."""
        # Of a small catalogue, nobody has seen more than a part.
        variety = np.exp(-np.exp(self.popularity) @ self.popularity)
        self._films_seen = min(_FILMS_SEEN, _LARGEST_PART_SEEN * float(variety))
        # Votes count up to the day of the facts, so that is the clock. Without them nothing is new.
        today = years.max(initial=0, where=votes >= _WELL_VOTED)
        ages = np.where(years * today > 0, np.maximum(today - years, 0), np.inf).astype(np.float32)
        self.is_new: Mask = ages < _NEW_FOR
        self._novelty: Floats = np.log1p(_NOVELTY / (ages + 1) ** 2) * self.is_new
        self.fame: Floats = self.popularity + self._novelty
        """A new hit has few votes yet, and is no hidden gem."""
        self._length: Floats = _SHORT * ((catalogue.minutes > 0) & (catalogue.minutes < _FEATURE))

    def rates(self, affinity: Floats, told: int, unseen: Mask) -> tuple[Floats, Floats]:
        """The log of the rate at which each film is watched and loved, and its viewings so far.

        Viewings are Poisson, so the chance of none is the exponential of minus their number.
        """
        fit = _log_shares(affinity + self._vintage)
        past = _log_shares(_TASTE_IN_THE_PAST * fit + (1 - _TASTE_IN_THE_PAST) * self.popularity)
        viewings = np.exp(past) * np.float32(self._films_seen / (1 + told / _HALF_TOLD))
        viewings[unseen] = 0
        return fit + self._novelty + self._length, viewings

    def new_films_due(self, anyones: Floats) -> float:
        """What new films must gain to have their share of the list for someone who is unknown.

        Their scores rest on facts alone, so they are less sure, and lower, than the others'.
        """
        if not self.is_new.any():
            return 0
        old = nth_best(anyones[~self.is_new], 100 - _NEW_IN_A_HUNDRED)
        return max(old - nth_best(anyones[self.is_new], _NEW_IN_A_HUNDRED), 0)


def _vintages(catalogue: Catalogue, log_likes: Floats) -> Floats:
    """What brings each year of release near the share of viewing that it has of IMDb's votes.

    A data set's ratings stop on some day, and lean towards the years in which it was busiest.
    """
    years = catalogue.years
    shares = [np.bincount(years, weights) for weights in (catalogue.votes, np.exp(log_likes))]
    if not shares[0].any():
        return np.zeros_like(log_likes)
    voted, liked = (each / each.sum() + 1e-3 for each in shares)
    gaps = np.log(voted / liked)
    return np.asarray(gaps - gaps.clip(-_OWN_LEANING, _OWN_LEANING), np.float32)[years]


def _log_shares(scores: Floats) -> Floats:
    scores = scores - scores.max()
    return np.asarray(scores - np.log(np.exp(scores).sum()))
