"""From how well a film fits to the chance that it is the next one that a person sees and loves.

The models say what belongs in a person's lifetime of viewing. Much of that they have seen and not
told us of, and a new film has had little time to be watched, so more of its viewing is still ahead.
"""

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Mask
from engine.ranking.fold_in import Floats

# Someone who has told us nothing is taken to have seen this many films. A quarter are still
# untold once they have told us of the second number.
_FILMS_SEEN, _MUCH_TOLD = 400, 130
_LARGEST_PART_SEEN = 0.15
# What a person has seen owes this much to their taste, and the rest to a film's fame.
_TASTE_IN_THE_PAST = 0.7
# Once they have told us much, a famous film that they lack is a real gap, and this much of what
# they watch next goes by fame.
_FAME_AHEAD = 0.5
# What a predicted star adds to the log of the chance that a film is loved.
_STAR = 0.7
# In its own year a film is watched this much more often, as a log. That fades over some years,
# and a film is called new for fewer.
_NOVELTY, _FADES_IN, _NEW_FOR = 3.1, 2.5, 2
_WELL_VOTED = 1000
# A short is seldom what someone means by a film to watch.
_FEATURE, _SHORT = 40, np.float32(-2)
# A data set's audience may well differ from IMDb's by this much, as a log.
_OWN_LEANING = 0.3


class Discovery:
    def __init__(self, catalogue: Catalogue, log_likes: Floats) -> None:
        self._vintage = _vintages(catalogue, log_likes)
        self.popularity: Floats = _log_shares(log_likes + self._vintage)
        """Each film's share of all viewing, as a log."""
        # Of a small catalogue, nobody has seen more than a part.
        variety = np.exp(-np.exp(self.popularity) @ self.popularity)
        self._films_seen = min(_FILMS_SEEN, _LARGEST_PART_SEEN * float(variety))
        ages = (_today(catalogue) - 1 - catalogue.years).clip(0).astype(np.float32)
        self.is_new: Mask = ages < _NEW_FOR
        self._novelty: Floats = _NOVELTY * (1 - ages / _FADES_IN).clip(0)
        self.fame: Floats = self.popularity + self._novelty
        """A new hit has few votes yet, and is no hidden gem."""
        self._length: Floats = _SHORT * ((catalogue.minutes > 0) & (catalogue.minutes < _FEATURE))

    def rates(
        self, affinity: Floats, stars: Floats, told: int, unseen: Mask
    ) -> tuple[Floats, Floats]:
        """The log of the rate at which each film is watched and loved, and its viewings so far.

        Viewings are Poisson, so the chance of none is the exponential of minus their number.
        """
        fit = _log_shares(affinity + self._vintage)
        past = _log_shares(_TASTE_IN_THE_PAST * fit + (1 - _TASTE_IN_THE_PAST) * self.popularity)
        untold = 1 / (1 + told / _MUCH_TOLD) ** 2
        viewings = np.exp(past) * np.float32(self._films_seen * untold)
        viewings[unseen] = 0
        fit += np.float32(_FAME_AHEAD * (1 - untold)) * (self.popularity - fit)
        return fit + _STAR * stars + self._novelty + self._length, viewings


def _today(catalogue: Catalogue) -> float:
    """Votes count up to the day of the facts, so that is the clock. Without them nothing is new."""
    years = catalogue.years[catalogue.votes >= _WELL_VOTED]
    if not years.any():
        return np.inf
    year = int(years.max())
    return year + min(float(np.sum(years == year) / max(np.sum(years == year - 1), 1)), 1)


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
