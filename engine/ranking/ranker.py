"""From a score for every film to a list: the dial, new films' share, and the order of a series.

No list depends on its length, so a shorter one starts a longer one.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.filters import Mask
from engine.ranking.fold_in import Floats, Positions

_PAGE, _PARTS_A_PAGE = 10, 2
_LONG_SERIES = 6
_FIRST_SORT = 200
_PLAUSIBLE = 1000
_MOST_NEW = 0.5
# The dial runs from the film at this rank of fame to the one that completes this share of viewing.
_MOST_FAMOUS, _GEMS_BEGIN = 10, 0.75
_DIAL_GRIP, _GEM_QUALITY = 2.0, 1.5


class Ranker:
    def __init__(
        self, popularity: Floats, first_parts: Positions, years: NDArray[np.int32], is_new: Mask
    ) -> None:
        self._popularity = popularity
        self._first_parts = first_parts
        self._is_new = is_new
        sizes = np.bincount(first_parts)[first_parts]
        parts = np.flatnonzero(sizes > 1)
        is_later = first_parts[parts] != parts
        self._parts: Positions = parts[np.lexsort((years[parts], is_later, first_parts[parts]))]
        """Series by series, in order."""
        self._is_long: Mask = sizes >= _LONG_SERIES

    def dialled(self, scores: Floats, stars: Floats, allowed: Mask, dial: float) -> Floats:
        """The list's log rank of fame moves evenly from where it is to the dial's end."""
        if not dial or not allowed.any():
            return scores
        ranks, gems = self._log_ranks
        now = float(np.median(ranks[best_of(scores, allowed, 2 * _PAGE)]))
        end = max(gems, now + 0.3) if dial < 0 else min(np.log(_MOST_FAMOUS), now - 1)
        gaps = ranks - np.float32(now + abs(dial) * (end - now))
        quality = np.float32(_GEM_QUALITY * max(-dial, 0)) * stars
        grip = np.float32(_DIAL_GRIP * min(4 * abs(dial), 1))
        return np.asarray(scores - grip * gaps * gaps + quality)

    def by_stars(self, scores: Floats, stars: Floats, allowed: Mask) -> Iterator[int]:
        """Films that the person might really watch come before all the others."""
        plausible = np.zeros_like(allowed)
        plausible[best_of(scores, allowed, _PLAUSIBLE)] = True
        return chain(best_first(stars, plausible), best_first(stars, allowed & ~plausible))

    def for_discovery(self, scores: Floats, allowed: Mask, watched: Positions) -> Iterator[int]:
        """By score, with each series in order, and never given over to new films or to a series."""
        waits_for = self._prerequisites(allowed, watched)
        # A part is worth more for the one that it opens.
        sequels = np.flatnonzero(waits_for >= 0)
        firsts, scores = waits_for[sequels], scores.copy()
        np.maximum.at(scores, firsts, (scores[firsts] + scores[sequels]) / 2)
        return self._varied(_in_order(self._mixed(scores, allowed), waits_for))

    def _prerequisites(self, allowed: Mask, watched: Positions) -> Positions:
        """By position, the unseen earlier part that a film must follow, or -1.

        In a series as long as James Bond that is only the first, and any part seen opens it.
        """
        parts = self._parts[allowed[self._parts]]
        firsts, before = self._first_parts[parts], np.roll(parts, 1)
        follows = np.diff(firsts, prepend=-1) == 0
        is_begun = np.isin(firsts, self._first_parts[watched]) | ~allowed[firsts]
        is_long = self._is_long[parts]
        waits_for = np.full(len(allowed), -1)
        waits_for[parts] = np.where(
            follows & ~(is_long & is_begun), np.where(is_long, firsts, before), -1
        )
        return waits_for

    def _mixed(self, scores: Floats, allowed: Mask) -> Iterator[int]:
        """Best first, but no start of the list has much over its share of new films."""
        new, listed_new = best_first(scores, allowed & self._is_new), 0
        waiting = next(new, None)
        for listed_old, old in enumerate(best_first(scores, allowed & ~self._is_new)):
            while (
                waiting is not None
                and scores[waiting] >= scores[old]
                and listed_new + 0.5 <= _MOST_NEW * (listed_new + listed_old + 1)
            ):
                yield waiting
                waiting, listed_new = next(new, None), listed_new + 1
            yield old
        if waiting is not None:
            yield from chain([waiting], new)

    def _varied(self, films: Iterable[int]) -> Iterator[int]:
        """The same films, with a series' further parts put off until there is room for them."""
        recent: deque[int] = deque(maxlen=_PAGE - 1)
        waiting: list[int] = []
        series = self._first_parts.item
        for film in films:
            waiting.append(film)
            while roomy := [w for w in waiting if recent.count(series(w)) < _PARTS_A_PAGE]:
                waiting.remove(roomy[0])
                recent.append(series(roomy[0]))
                yield roomy[0]
        yield from waiting

    @cached_property
    def _log_ranks(self) -> tuple[Floats, float]:
        """Each film's, by fame, and the one at which gems begin."""
        order = np.argsort(-self._popularity, kind="stable")
        ranks = np.empty(len(order), np.float32)
        ranks[order] = np.log1p(np.arange(len(order)))
        viewing = np.exp(self._popularity[order]).cumsum()
        return ranks, float(np.log1p(viewing.searchsorted(_GEMS_BEGIN * viewing[-1])))


def best_first(scores: Floats, allowed: Mask) -> Iterator[int]:
    """Sorts no more than the first few films unless more are asked for."""
    films = np.flatnonzero(allowed)
    losses = -scores[films]
    bar = np.partition(losses, _FIRST_SORT)[_FIRST_SORT] if len(films) > _FIRST_SORT else np.inf
    for part in (losses <= bar, losses > bar):
        yield from films[part][losses[part].argsort(kind="stable")].tolist()


def nth_best(scores: Floats, place: int) -> float:
    place = min(place, len(scores))
    return float(np.partition(scores, -place)[-place]) if place else 0.0


def best_of(scores: Floats, allowed: Mask, count: int) -> Positions:
    """In no order."""
    films = np.flatnonzero(allowed)
    return films[np.argpartition(-scores[films], count)[:count]] if len(films) > count else films


def _in_order(films: Iterable[int], waits_for: Positions) -> Iterator[int]:
    listed: set[int] = {-1}
    waiting: dict[int, list[int]] = defaultdict(list)
    for film in films:
        if (earlier := waits_for.item(film)) not in listed:
            waiting[earlier].append(film)
            continue
        opened = [film]
        for part in opened:
            listed.add(part)
            opened += waiting.pop(part, ())
            yield part
