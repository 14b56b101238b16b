"""Which names hold which words, in sorted arrays that are usable as soon as they are read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.titles import ARTICLES, SPELLINGS, without_article, words_of
from engine.core.storage import Arrays

SMALL_WORDS = ARTICLES | {"and", "of", "part", "vs"}
# Those who type "ten" do not want X-Men.
_SYNONYMS = {**SPELLINGS, "volume": "vol", "x": "x"}
# Spider-Man, E.T., M*A*S*H, Face/Off: people type these as one word or as several.
_JOINED = re.compile(r"\b\w+(?:[-.*/·]\w+)+")
_ELIDED = re.compile(r"\b[LlDd]['’](\w+)")
_WORD_WIDTH, _KEY_WIDTH = 20, 40
_AFTER_EVERY_LETTER = b"~"

Rows = NDArray[np.int32]


def search_words(text: str) -> list[str]:
    """A title made of signs alone, such as $, is one word too."""
    words = words_of(text)
    if not words and text.strip():
        words = ["sign" + text.strip().encode(errors="replace").hex()]
    return [word[: _WORD_WIDTH - 1] for word in words]


def synonym(word: str) -> str:
    """II and Two are both 2."""
    return _SYNONYMS.get(word, word)


def name_keys(words: list[str]) -> set[str]:
    """Ways to type one name share a key: WALL·E and walle, The Matrix and matrix."""
    words = without_article(words)
    # Rocky II is Rocky 2, but Nine is not 9.
    return {"".join(words), "".join(map(synonym, words))} if len(words) > 1 else set(words)


def index_names(names: Iterable[tuple[int, str, bool]]) -> Arrays:
    """Each name comes with its film's position, and whether it is the film's main title."""
    films, is_main, lengths = [], [], []
    keys: list[tuple[str, int]] = []
    holders = defaultdict(list)
    for row, (position, name, main) in enumerate(names):
        words = search_words(name)
        films.append(position)
        is_main.append(main)
        lengths.append(len(set(words) - SMALL_WORDS) or 1)
        keys.extend((key[: _KEY_WIDTH - 1], row) for key in name_keys(words) | {"".join(words)})
        for word in set(_spellings(name, words)):
            holders[word].append(row)
    keys.sort()
    vocabulary = sorted(holders)
    return {
        "films": np.array(films, np.int32),
        "is_main": np.array(is_main, bool),
        "lengths": np.array(lengths, np.int16),
        "words": np.array(vocabulary, f"S{_WORD_WIDTH}"),
        "word_starts": np.cumsum([0, *(len(holders[word]) for word in vocabulary)]),
        "word_rows": np.fromiter(
            chain.from_iterable(map(holders.__getitem__, vocabulary)), np.int32
        ),
        "keys": np.array([key for key, _ in keys], f"S{_KEY_WIDTH}"),
        "key_rows": np.array([row for _, row in keys], np.int32),
    }


def _spellings(name: str, words: list[str]) -> Iterator[str]:
    yield from words
    yield from map(synonym, words)
    for joined in _JOINED.findall(name) + _ELIDED.findall(name):
        yield "".join(search_words(joined))[: _WORD_WIDTH - 1]


class WordIndex:
    """A *row* is one name of one film."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self.films: Rows = arrays["films"]
        self.is_main: NDArray[np.bool_] = arrays["is_main"]
        self.lengths: NDArray[np.int16] = arrays["lengths"]
        """How many different words each name has, small words aside."""

    def with_words(self, words: Iterable[str], *, prefix: bool = False) -> Rows:
        """The rows that hold any of these words, or a word that starts with one."""
        first, last = _spans(self._arrays["words"], words, prefix)
        starts = self._arrays["word_starts"]
        return _gather(self._arrays["word_rows"], starts[first], starts[last])

    def with_keys(self, keys: Iterable[str], *, prefix: bool = False) -> Rows:
        """The rows whose whole name has one of these keys, or a key that starts with one."""
        first, last = _spans(self._arrays["keys"], keys, prefix)
        return _gather(self._arrays["key_rows"], first, last)

    def words_near(self, word: str, slips: int) -> list[str]:
        """A typo seldom falls on the first letter, and leaving it out makes the scan short."""
        from rapidfuzz import distance, process  # few queries come this far

        (first,), (last,) = _spans(self._arrays["words"], [word[0]], prefix=True)
        choices = self._arrays["words"][first:last].astype(str).tolist()
        scorer = distance.OSA.distance
        found = process.extract(word, choices, scorer=scorer, score_cutoff=slips, limit=None)
        return [near for near, _, _ in found]


def _spans(
    ordered: NDArray[np.bytes_], texts: Iterable[str], prefix: bool
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    # With any other width, numpy would copy the whole of `ordered` for each search.
    wanted = np.array([text[: ordered.itemsize - 1] for text in texts], ordered.dtype)
    ends = np.strings.add(wanted, _AFTER_EVERY_LETTER).astype(ordered.dtype) if prefix else wanted
    return ordered.searchsorted(wanted), ordered.searchsorted(ends, "right")


def _gather(rows: Rows, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Rows:
    filled = starts < ends
    spans = zip(starts[filled].tolist(), ends[filled].tolist(), strict=True)
    return np.concatenate([rows[:0], *(rows[start:end] for start, end in spans)])
