"""Ranking names by how well they fit what was typed, and how famous their owners are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.search.word_index import SMALL_WORDS, Rows, WordIndex, one_slip_from, synonyms
from engine.catalogue.titles import ARTICLES, name_keys, title_words

# A name starts from its owner's fame, which is a logarithm, so a point below is worth e times the
# audience: a title typed in full beats one that merely starts so, unless that is far more famous.
_WHOLE_NAME = 3.0
_ITS_ARTICLE_TOO = 3.0
_START_OF_NAME = 1.5
_SHARE_OF_NAME = 1.5
_OTHER_TITLE = -1.0
_UNFINISHED_WORD = -1.0
_MISSING_SMALL_WORD = -1.5
_TYPO = -6.5
_WHOLE_NAME_WITH_A_TYPO = -4.5
_SECOND_TYPO = -2.0
_WHOLE_NAME_AND_YEAR = 8.0
_YEAR_OFF_BY_ONE = -8.0
_YEAR_NOT_TITLE = -2.0

# Any fewer letters, and nearly every word is a typo of some other.
_LETTERS_FOR_A_TYPO, _LETTERS_FOR_AN_UNFINISHED_TYPO, _LETTERS_FOR_TWO_TYPOS = 4, 5, 7
_LONGEST_NAME_WITH_A_TYPO, _LONGEST_QUERY = 38, 300
_YEAR_OR_ITS_START = re.compile(r"(18|19|20)[0-9]{0,2}|[12]")

Points = NDArray[np.float32]
Flags = NDArray[np.bool_]
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Hit(Generic[T_co]):
    found: T_co
    score: float
    """Hits from different indexes can be ranked together by it."""
    is_guess: bool
    """It fits only if the query has a typo."""


class NameScorer:
    def __init__(self, index: WordIndex, fame: Points, years: NDArray[np.int32] | None) -> None:
        """By owner. One whose fame is minus infinity is never found."""
        self._index, self._fame, self._years = index, fame, years
        is_other = np.diff(index.owners, prepend=-1) == 0
        self._prior = fame[index.owners] + np.float32(_OTHER_TITLE) * is_other
        self._ways = lru_cache(maxsize=32)(self._ways_to_match)  # only the last word is new

    def hits(self, query: str, limit: int) -> list[Hit[int]]:
        """The owners that fit the query, best first."""
        words = title_words(query[:_LONGEST_QUERY])
        if not (words and len(self._prior)):
            return []
        scores = np.full(len(self._fame), -np.inf, np.float32)
        is_certain = np.zeros(len(self._fame), bool)
        for rows, fits, has_typo in self._readings(words):
            owners = self._index.owners[rows]
            np.maximum.at(scores, owners, fits)
            is_certain[owners[~has_typo]] = True
        found = np.flatnonzero(scores > -np.inf)
        if len(found) > limit > 0:
            found = found[scores[found] >= np.partition(scores[found], -limit)[-limit]]
        best = found[np.argsort(-scores[found], kind="stable")[:limit]].tolist()
        return [Hit(owner, scores.item(owner), not is_certain[owner]) for owner in best]

    def _readings(self, words: list[str]) -> Iterator[tuple[NDArray[np.intp], Points, Flags]]:
        """Rows, scores and typos, for the query as a name and then as a name and a year."""
        head, last = words[:-1], words[-1]
        fits = np.zeros(len(self._prior), np.float32)
        typos = np.zeros(len(self._prior), bool)
        for word in dict.fromkeys(head):
            fit = self._fit(word, words)
            fits += fit
            typos |= fit <= _TYPO
            if not (fits > -np.inf).any():
                break
        fit = self._fit(last, words)
        yield self._rank(words, fits + fit, typos | (fit <= _TYPO))
        is_dated = not ARTICLES.issuperset(head) and _YEAR_OR_ITS_START.fullmatch(last)
        if is_dated and self._years is not None:
            whole = _WHOLE_NAME_AND_YEAR if len(last) == 4 else 0
            rows, scores, has_typo = self._rank(head, fits, typos, whole)
            yield rows, scores + _year_fit(self._years[self._index.owners[rows]], last), has_typo

    def _fit(self, word: str, query: list[str]) -> Points:
        """How well each name answers one word."""
        is_spare = word in SMALL_WORDS and not SMALL_WORDS.issuperset(query)
        fit = np.full(len(self._prior), _MISSING_SMALL_WORD if is_spare else -np.inf, np.float32)
        letters = len(word) if word.isalpha() and not is_spare else 0
        # Other words narrow it down, so that a shorter one may have a typo.
        for rows, score in self._ways(word, letters + (len(query) > 1) >= _LETTERS_FOR_A_TYPO):
            fit[rows] = score
        return fit

    def _ways_to_match(self, word: str, may_have_typo: bool) -> list[tuple[Rows, float]]:
        """The worst first, so that better ones overwrite them."""
        index, ways = self._index, []
        starting = index.with_words([word], prefix=True)
        if may_have_typo:
            if len(word) >= _LETTERS_FOR_TWO_TYPOS and not len(starting):
                ways.append((index.with_words(index.words_near(word, 2)), _TYPO + _SECOND_TYPO))
            slips = one_slip_from(word)
            if len(word) >= _LETTERS_FOR_AN_UNFINISHED_TYPO:
                ways.append((index.with_words(slips, prefix=True), _TYPO + _UNFINISHED_WORD * 2))
            ways.append((index.with_words(slips), _TYPO))
        return [*ways, (starting, _UNFINISHED_WORD), (index.with_words(synonyms(word)), 0)]

    def _rank(
        self, words: list[str], fits: Points, typos: Flags, whole_bonus: float = 0
    ) -> tuple[NDArray[np.intp], Points, Flags]:
        keys = name_keys(words)
        # Keys have no spaces, so they also find "starwars", "ghost busters" and "fightxclub".
        joined = "".join(words)
        if _LETTERS_FOR_A_TYPO <= len(joined) <= _LONGEST_NAME_WITH_A_TYPO and not joined.isdigit():
            near = self._index.with_keys(one_slip_from(joined))
            typos[near[fits[near] == -np.inf]] = True
            fits[near] = np.maximum(fits[near], _WHOLE_NAME_WITH_A_TYPO)
        starting = self._index.with_keys(keys, prefix=True)
        fits[starting] = np.maximum(fits[starting], _UNFINISHED_WORD * 2) + _START_OF_NAME
        typos[starting] = False
        fits[self._index.with_keys(keys)] = _WHOLE_NAME + whole_bonus
        if joined not in keys:  # it starts with an article, which the name may have or lack
            fits[self._index.with_keys(keys)] += _MISSING_SMALL_WORD
            fits[self._index.with_keys([joined])] += _ITS_ARTICLE_TOO
        rows = np.flatnonzero(fits > -np.inf)
        typed = np.float32(len(set(words) - SMALL_WORDS))
        share = np.minimum(typed / self._index.lengths[rows], 1)
        return rows, fits[rows] + self._prior[rows] + _SHARE_OF_NAME * share**2, typos[rows]


def _year_fit(years: NDArray[np.int32], typed: str) -> Points:
    """Results stay while a year is half typed. Sites often differ by one on a film's year."""
    fit = np.full(len(years), -np.inf, np.float32)
    if len(typed) == 4:
        fit[(abs(years - int(typed)) == 1) | (years == 0)] = _YEAR_OFF_BY_ONE
        fit[years == int(typed)] = _YEAR_NOT_TITLE
    else:
        fit[years // 10 ** (4 - len(typed)) == int(typed)] = _YEAR_OFF_BY_ONE
    return fit
