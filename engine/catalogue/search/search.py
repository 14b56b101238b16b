"""Search as you type, ranked by how well a name fits and how famous its film is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.search.word_index import (
    SMALL_WORDS,
    WordIndex,
    index_names,
    name_keys,
    search_words,
    synonym,
)
from engine.catalogue.titles import ARTICLES
from engine.core.storage import Arrays

# A film starts from the log of its number of ratings, so each point below is worth e times the
# fame: a title typed in full beats one that merely starts so, unless that is far more famous.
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

Scores = NDArray[np.float32]


def build_index(catalogue: Catalogue) -> Arrays:
    return index_names(
        (position, name, order == 0)
        for position, title in enumerate(catalogue.titles)
        for order, name in enumerate((title, *catalogue.other_titles_at(position), *_series(title)))
    )


def _series(title: str) -> list[str]:
    """People call a film by what stands before its subtitle: The Lord of the Rings."""
    return title.split(": ")[:-1][:1]


@dataclass(frozen=True)
class Hit:
    film: Film
    is_guess: bool
    """The film fits only if the query has a typo."""


class Search:
    def __init__(
        self, catalogue: Catalogue, index: Arrays, extra_names: Iterable[tuple[int, str]] = ()
    ) -> None:
        self.catalogue = catalogue
        self._index = index
        self._extra_names: dict[int, list[str]] = {}
        rows = []
        for movie_id, name in extra_names:
            self._extra_names.setdefault(movie_id, []).append(name)
            rows.append((catalogue.position(movie_id), name, False))
        indexes = [index, index_names(rows)] if rows else [index]
        self._scorers = [_NameScorer(WordIndex(arrays), catalogue) for arrays in indexes]

    def with_names(self, names: Iterable[tuple[int, str]]) -> "Search":
        """A search that also knows these (movie id, name) pairs."""
        return Search(self.catalogue, self._index, names)

    def other_names(self, film: Film) -> tuple[str, ...]:
        return (*film.other_titles, *self._extra_names.get(film.movie_id, ()))

    def find(self, query: str, limit: int = 20) -> list[Film]:
        """The films that fit the query, best first."""
        return [hit.film for hit in self.hits(query, limit)]

    def hits(self, query: str, limit: int = 20) -> list[Hit]:
        words = search_words(query[:_LONGEST_QUERY])
        if not words:
            return []
        scores = np.full(len(self.catalogue), -np.inf, np.float32)
        is_certain = np.zeros(len(self.catalogue), bool)
        for scorer in self._scorers:
            for films, fits, has_typo in scorer.readings(words):
                np.maximum.at(scores, films, fits)
                is_certain[films[~has_typo]] = True
        return [
            Hit(self.catalogue.film_at(position), not is_certain[position])
            for position in _best(scores, limit)
        ]


def _best(scores: Scores, limit: int) -> list[int]:
    found = np.flatnonzero(scores > -np.inf)
    if len(found) > limit > 0:
        found = found[scores[found] >= np.partition(scores[found], -limit)[-limit]]
    return list(found[np.argsort(-scores[found], kind="stable")[:limit]].tolist())


class _NameScorer:
    """Scores every name of one index against a query."""

    def __init__(self, index: WordIndex, catalogue: Catalogue) -> None:
        self._index = index
        self._years = catalogue.years
        fame = np.log1p(catalogue.counts[index.films], dtype=np.float32)
        self._prior = fame + np.float32(_OTHER_TITLE) * ~index.is_main

    def readings(
        self, words: list[str]
    ) -> Iterator[tuple[NDArray[np.int32], Scores, NDArray[np.bool_]]]:
        """Films, scores and typos, for the query as a title and then as a title and a year."""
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
        rows, scores, has_typo = self._rank(words, fits + fit, typos | (fit <= _TYPO))
        yield self._index.films[rows], scores, has_typo
        if not ARTICLES.issuperset(head) and _YEAR_OR_ITS_START.fullmatch(last):
            whole = _WHOLE_NAME_AND_YEAR if len(last) == 4 else 0
            rows, scores, has_typo = self._rank(head, fits, typos, whole)
            scores += _year_fit(self._years[self._index.films[rows]], last)
            yield self._index.films[rows], scores, has_typo

    def _fit(self, word: str, query: list[str]) -> Scores:
        """How well each name answers one word. Better ways to match overwrite worse ones."""
        index = self._index
        fit = np.full(len(self._prior), -np.inf, np.float32)
        letters = len(word) if word.isalpha() else 0
        if word in SMALL_WORDS and not SMALL_WORDS.issuperset(query):
            fit[:] = _MISSING_SMALL_WORD
        elif letters + (len(query) > 1) >= _LETTERS_FOR_A_TYPO:  # other words narrow it down
            slips = _one_slip_from(word)
            if letters >= _LETTERS_FOR_AN_UNFINISHED_TYPO:
                fit[index.with_words(slips, prefix=True)] = _TYPO + _UNFINISHED_WORD * 2
            fit[index.with_words(slips)] = _TYPO
        fit[index.with_words([word], prefix=True)] = _UNFINISHED_WORD
        fit[index.with_words([word, synonym(word)])] = 0
        if letters >= _LETTERS_FOR_TWO_TYPOS and not (fit > _TYPO).any():
            rows = index.with_words(index.words_near(word, 2))
            fit[rows] = np.maximum(fit[rows], _TYPO + _SECOND_TYPO)
        return fit

    def _rank(
        self, words: list[str], fits: Scores, typos: NDArray[np.bool_], whole_bonus: float = 0
    ) -> tuple[NDArray[np.intp], Scores, NDArray[np.bool_]]:
        fits, typos, keys = fits.copy(), typos.copy(), name_keys(words)
        # Keys have no spaces, so they also find "starwars", "ghost busters" and "fightxclub".
        joined = "".join(words)
        if _LETTERS_FOR_A_TYPO <= len(joined) <= _LONGEST_NAME_WITH_A_TYPO and not joined.isdigit():
            near = self._index.with_keys(_one_slip_from(joined))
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


def _year_fit(years: NDArray[np.int32], typed: str) -> Scores:
    """Results stay while a year is half typed. Sites often differ by one on a film's year."""
    fit = np.full(len(years), -np.inf, np.float32)
    if len(typed) == 4:
        fit[(abs(years - int(typed)) == 1) | (years == 0)] = _YEAR_OFF_BY_ONE
        fit[years == int(typed)] = _YEAR_NOT_TITLE
    else:
        fit[years // 10 ** (4 - len(typed)) == int(typed)] = _YEAR_OFF_BY_ONE
    return fit


def _one_slip_from(word: str) -> set[str]:
    """Looking these few hundred up is far quicker than comparing with every known word."""
    slips = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        slips |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        slips |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return slips
