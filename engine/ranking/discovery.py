"""From how well a film fits to the chance that it is the next one that a person sees and loves.

The models say what belongs in a person's lifetime of viewing. Much of that they have seen and not
told us of, and a new film has had little time to be watched, so more of its viewing is still ahead.
"""

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.ranking.fold_in import Floats, Mask

# Someone who has told us nothing has seen this many times what a user of the data set rated. Half
# as many are still untold once they have told us of the second number.
_SEEN_PER_RATED, _HALF_TOLD = 2, 150
# What a person has seen owes as much to a film's fame as to their taste.
_TASTE_IN_THE_PAST = 0.5
# In its first year a film is watched this many times as often, and less by the square of its age.
_NOVELTY, _NEW_FOR = 60, 3
_WELL_VOTED = 1000


class Discovery:
    def __init__(self, catalogue: Catalogue, log_likes: Floats, usual_history: float) -> None:
        self._films_seen = _SEEN_PER_RATED * usual_history
        years, votes = catalogue.years, catalogue.votes
        self._vintage = _vintages(catalogue, log_likes)
        self.popularity: Floats = _log_shares(log_likes + self._vintage)
        """Each film's share of all viewing, as a log."""
        # Votes count up to the day of the facts, so that is the clock. Without them nothing is new.
        today = years.max(initial=0, where=votes >= _WELL_VOTED)
        ages = np.where(years * today > 0, np.maximum(today - years, 0), np.inf).astype(np.float32)
        self.is_new: Mask = ages < _NEW_FOR
        self._novelty: Floats = np.log1p(_NOVELTY / (ages + 1) ** 2)

    def rates(self, affinity: Floats, told: int, unseen: Mask) -> tuple[Floats, Floats]:
        """The log of the rate at which each film is watched and loved, and its viewings so far.

        Viewings are Poisson, so the chance of none is the exponential of minus their number.
        """
        fit = _log_shares(affinity + self._vintage)
        past = _log_shares(_TASTE_IN_THE_PAST * fit + (1 - _TASTE_IN_THE_PAST) * self.popularity)
        viewings = np.exp(past) * np.float32(self._films_seen / (1 + told / _HALF_TOLD))
        viewings[unseen] = 0
        return fit + self._novelty, viewings


def _vintages(catalogue: Catalogue, log_likes: Floats) -> Floats:
    """What gives each year of release the share of viewing that it has of IMDb's votes.

    A data set's ratings stop on some day, and lean towards the years in which it was busiest.
    """
    years = catalogue.years
    shares = [np.bincount(years, weights) for weights in (catalogue.votes, np.exp(log_likes))]
    if not shares[0].any():
        return np.zeros_like(log_likes)
    voted, liked = (each / each.sum() + 1e-3 for each in shares)
    return np.asarray(np.log(voted / liked), np.float32)[years]


def _log_shares(scores: Floats) -> Floats:
    scores = scores - scores.max()
    return np.asarray(scores - np.log(np.exp(scores).sum()))
