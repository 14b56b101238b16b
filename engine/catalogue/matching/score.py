"""One score for each work that a key might name, and one for its being none of them.

Scores are log odds, so their softmax gives each a chance. The weights started from a multinomial
logit fitted to real exports, and were rounded towards caution. benchmarks/import_matching.py
measures them on other exports.
"""

from collections.abc import Callable, Collection
from datetime import date
from math import exp, log
from typing import NamedTuple

import numpy as np

from engine.catalogue.key import FilmKey
from engine.catalogue.matching.likeness import UNRELATED, Spelling, likeness, spelling
from engine.catalogue.search.search import Search
from engine.catalogue.search.word_index import SMALL_WORDS, one_slip_from, synonyms

ACCEPT, ASK = 0.9, 0.15
"""The chance above which a work is taken, and that above which the person is asked."""

# A work starts from its fame, since people name films as often as they watch them.
_OTHER_TITLE = -0.5
_YEARS_LATER = {-3: -8.0, -2: -6.5, -1: -3.0, 0: 0.0, 1: -3.0, 2: -5.0, 3: -6.5}
"""The catalogue's year less the given one. Releases come late, and remakes later."""
_ONE_WORD_YEARS_APART = -2.5
"""Where a little-known film of one word is a year off, a series or a short is often meant."""
_UNDATED_FILM = -4.0
_JUST_OUT, _NOT_YET_OUT = 2.5, -3.5
_NO_FILM = -2.5

# The film may be outside the catalogue: more likely so with a short or common title, and without
# a year. Famous films attract spin-offs, so it also gains a part of the leading work's fame.
_OUTSIDE, _WITHOUT_YEAR, _SPIN_OFFS = -9.0, 2.8, 0.55
_LETTERS, _FEWEST_LETTERS, _USUAL_LETTERS, _MOST_LETTERS = -1.75, 6, 12, 25
_NAMESAKES = 0.8
_NEWER_NAMESAKE = -3.2
"""Takes the place of the first three where there is neither a year nor today's films."""

_NEAREST, _COMMON_WORD, _SHORTEST_TYPO = 5, 0.02, 5


class Candidate(NamedTuple):
    chance: float
    by_title: float
    by_year: float
    work: int

    @property
    def fit(self) -> float:
        """What the title and the year alone say: 0 where both are exact."""
        return self.by_title + self.by_year


class Scorer:
    def __init__(self, search: Search) -> None:
        self._index, self._works = search.titles, search.works

    def candidates(
        self, key: FilmKey, watched: date | None, by_ids: Callable[[int], float]
    ) -> list[Candidate]:
        """The likeliest first. `by_ids` gives what a work's ids add to its score."""
        given = [spelling(title) for title in key.titles]
        namesakes = self._index.called(*key.titles)
        catalogue = self._works.catalogue
        found = namesakes | {catalogue.position(n) for n in [key.number] if n and n in catalogue}
        candidates = self._weigh(key, given, watched, by_ids, found, len(namesakes))
        if candidates and candidates[0].chance >= ACCEPT:
            return candidates
        for title in given:
            found |= self._index.called(*title.pieces) | self._sharing_words(title, key.year)
        return self._weigh(key, given, watched, by_ids, found, len(namesakes))

    def fit(self, given: list[Spelling], work: int, series: Collection[str] = ()) -> float:
        """How well the titles agree. An episode's is known only with one of these series'."""
        titles = self._works.titles_of(work)
        if self._works.is_episode[work]:
            titles = tuple(f"{name}: {titles[0].removeprefix(f'{name}: ')}" for name in series)
        elif titles[0] == given[0].title:
            return 0.0
        fits = (
            likeness(title, spelling(known)) + _OTHER_TITLE * (order > 0)
            for order, known in enumerate(titles)
            for title in given
        )
        return max(fits, default=-np.inf)

    def _weigh(
        self,
        key: FilmKey,
        given: list[Spelling],
        watched: date | None,
        by_ids: Callable[[int], float],
        found: set[int],
        namesakes: int,
    ) -> list[Candidate]:
        works = self._works
        series = [name for name in given[0].pieces[:-1][:1] if self._is_series(name)]
        scored = []
        for work in sorted(found):
            year = works.years.item(work)
            by_year = self._year_fit(key.year, year)
            if by_year > -np.inf and (by_title := self.fit(given, work, series)) > UNRELATED:
                score = self._fame(work) + by_title + by_year + by_ids(work)
                if by_year and len(given[0].words) == 1 and self._fame(work) < 0:
                    score += _ONE_WORD_YEARS_APART
                score += _NO_FILM * (not works.is_film[work])
                score += 0 if key.year else _timeliness(year, watched)
                scored.append(Candidate(exp(score), by_title, by_year, work))
        if not scored:
            return []
        scored.sort(key=lambda each: -each.chance)
        outside = self._outside(given[0], key.year, namesakes, leader=scored[0].work)
        total = exp(outside) + sum(each.chance for each in scored)
        return [Candidate(each.chance / total, *each[1:]) for each in scored]

    def _outside(self, title: Spelling, year: int | None, namesakes: int, leader: int) -> float:
        letters = min(max(len(title.plain), _FEWEST_LETTERS), _MOST_LETTERS)
        score = _LETTERS * log(letters / _USUAL_LETTERS) + _NAMESAKES * log(namesakes or 1)
        if not (year or self._works.catalogue.has_facts):
            return score + _NEWER_NAMESAKE
        return score + _OUTSIDE + _WITHOUT_YEAR * (not year) + _SPIN_OFFS * self._fame(leader)

    def _fame(self, work: int) -> float:
        return self._works.fame.item(work) - self._works.ordinary_fame

    def _is_series(self, title: str) -> bool:
        works = self._works
        return any(not (works.is_film[w] or works.is_episode[w]) for w in self._index.called(title))

    def _year_fit(self, given: int | None, known: int) -> float:
        """Sites disagree on festival and release years."""
        if not given:
            return 0.0
        if not known:
            is_too_new = given > (self._works.catalogue.last_year or given)
            return _UNDATED_FILM + _YEARS_LATER[-3] * is_too_new
        return _YEARS_LATER.get(known - given, -np.inf)

    def _sharing_words(self, title: Spelling, year: int | None) -> set[int]:
        """The few works of about that year that share its rarest words."""
        index, works = self._index, self._works
        evidence: dict[int, float] = {}
        holders = {w: index.with_words(synonyms(w)) for w in sorted({*title.words} - SMALL_WORDS)}
        unknown = [word for word, rows in holders.items() if not len(rows)]
        # One unknown word may be a typo. Several are another language.
        if len(unknown) == 1 and _SHORTEST_TYPO <= len(unknown[0]) <= _MOST_LETTERS:
            holders[unknown[0]] = index.with_words(one_slip_from(unknown[0]))
        for rows in holders.values():
            if 0 < len(rows) <= max(_COMMON_WORD * len(index.owners), 100):
                owners, rarity = index.owners[rows], log(len(index.owners) / len(rows))
                timely = owners[abs(works.years[owners] - year) <= 1] if year else owners
                for work in set(timely.tolist()):
                    evidence[work] = evidence.get(work, works.fame.item(work) / 2) + rarity
        return set(sorted(evidence, key=evidence.__getitem__)[-_NEAREST:])


def _timeliness(released: int, watched: date | None) -> float:
    """People mostly watch a film soon after it comes out, and only at festivals before."""
    if not (watched and released):
        return 0.0
    age = watched.year - released
    return _JUST_OUT * 0.5**age if age >= 0 else _NOT_YET_OUT * min(-age, 3)
