"""Which names hold which words, in sorted arrays that are usable as soon as they are read."""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import count
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.titles import ARTICLES, SPELLINGS, name_keys, title_words
from engine.core.storage import Arrays

SMALL_WORDS = ARTICLES | {"and", "of", "part", "vs"}
# Spider-Man, E.T., M*A*S*H, L'Avventura: people type these as one word or as several.
_MAY_BE_JOINED = re.compile(r"[-.*/·'’]\w")
_JOINED = re.compile(r"\b\w+(?:[-.*/·]\w+)+|(?<=\b[LlDd]['’])\w+")
_WORD_WIDTH, _KEY_WIDTH = 16, 40
_AFTER_EVERY_LETTER = b"~"

Rows = NDArray[np.int32]


def _group_spellings() -> dict[str, list[str]]:
    groups = {usual: [usual] for usual in SPELLINGS.values()} | {"vol": ["vol", "volume"]}
    for word, usual in SPELLINGS.items():
        if len(word) > 1:  # those who type "ten" do not want X-Men
            groups[usual].append(word)
    return {word: group for group in groups.values() for word in group}


_SYNONYMS = _group_spellings()


def synonyms(word: str) -> list[str]:
    """II, Two and 2, for any one of them."""
    return _SYNONYMS.get(word, [word])


@lru_cache(maxsize=8)
def one_slip_from(word: str) -> set[str]:
    """Looking these few hundred up is far quicker than comparing with every known word."""
    cuts = [(word[:cut], word[cut:]) for cut in range(len(word) + 1)]
    gaps = cuts + [(head, tail[1:]) for head, tail in cuts[:-1]]
    slips = {f"{head}{letter}{tail}" for head, tail in gaps for letter in ("", *ascii_lowercase)}
    return slips | {head + tail[1::-1] + tail[2:] for head, tail in cuts}


def index_names(names: Iterable[Sequence[str]], prefix: str = "") -> Arrays:
    """`names` holds the names of each owner, such as a film, with its main one first."""
    owners, lengths, word_ids, word_rows, key_rows = (array("i") for _ in range(5))
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    keys: list[str] = []
    for owner, own_names in enumerate(names):
        for name in own_names:
            row, words = len(owners), title_words(name)
            own_keys, spellings = name_keys(words) | {"".join(words)}, set(words)
            owners.append(owner)
            lengths.append(len(spellings - SMALL_WORDS) or 1)
            if _MAY_BE_JOINED.search(name):
                spellings.update("".join(title_words(part)) for part in _JOINED.findall(name))
            keys += own_keys
            key_rows.extend([row] * len(own_keys))
            word_ids.extend(map(vocabulary.__getitem__, spellings))
            word_rows.extend([row] * len(spellings))
    known, places = np.unique(_fixed(vocabulary, _WORD_WIDTH), return_inverse=True)
    holdings, packed_keys = places[word_ids], _fixed(keys, _KEY_WIDTH)
    key_order = packed_keys.argsort(kind="stable")
    arrays: Arrays = {
        "owners": np.array(owners, np.int32),
        "lengths": np.array(lengths, np.int16),
        "words": known,
        "word_starts": np.append(0, np.bincount(holdings).cumsum()).astype(np.int32),
        "word_rows": np.array(word_rows, np.int32)[holdings.argsort(kind="stable")],
        "keys": packed_keys[key_order],
        "key_rows": np.array(key_rows, np.int32)[key_order],
    }
    return {prefix + name: column for name, column in arrays.items()}


def _fixed(texts: Collection[str], width: int) -> NDArray[np.bytes_]:
    """Cut to leave the last byte free, where a search by prefix puts its bound."""
    fixed: NDArray[np.bytes_] = np.array(list(texts), f"S{width - 1}").astype(f"S{width}")
    return fixed


class WordIndex:
    """A *row* is one name of one owner. An owner's rows are together, its main name first."""

    def __init__(self, arrays: Arrays, prefix: str = "") -> None:
        self.owners: Rows = arrays[f"{prefix}owners"]
        self.lengths: NDArray[np.int16] = arrays[f"{prefix}lengths"]
        """How many different words each name has, small words aside."""
        self._words, self._word_starts, self._word_rows, self._keys, self._key_rows = (
            arrays[prefix + name]
            for name in ("words", "word_starts", "word_rows", "keys", "key_rows")
        )

    def with_words(self, words: Collection[str], *, prefix: bool = False) -> Rows:
        """The rows that hold any of these words, or a word that starts with one."""
        first, last = _spans(self._words, words, prefix)
        return _gather(self._word_rows, self._word_starts[first], self._word_starts[last])

    def with_keys(self, keys: Collection[str], *, prefix: bool = False) -> Rows:
        """The rows whose whole name has one of these keys, or a key that starts with one."""
        return _gather(self._key_rows, *_spans(self._keys, keys, prefix))

    def called(self, *names: str) -> set[int]:
        """The owners of these names, however they are written."""
        keys = {key for name in names for key in name_keys(title_words(name))}
        return set(self.owners[self.with_keys(keys)].tolist())

    def words_near(self, word: str, slips: int) -> list[str]:
        """A typo seldom falls on the first letter, and leaving it out makes the scan short."""
        from rapidfuzz import distance, process  # few queries come this far

        (first,), (last,) = _spans(self._words, [word[0]], prefix=True)
        choices, scorer = self._words[first:last].tolist(), distance.OSA.distance
        found = process.extract(
            word.encode(), choices, scorer=scorer, score_cutoff=slips, limit=None
        )
        return [choices[place].decode() for _, _, place in found]


def _spans(
    ordered: NDArray[np.bytes_], texts: Collection[str], prefix: bool
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    # With any other width, numpy would copy the whole of `ordered` for each search.
    wanted = _fixed(texts, ordered.itemsize)
    ends = np.strings.add(wanted, _AFTER_EVERY_LETTER).astype(ordered.dtype) if prefix else wanted
    return ordered.searchsorted(wanted), ordered.searchsorted(ends, "right")


def _gather(rows: Rows, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Rows:
    spans = zip(starts.tolist(), ends.tolist(), strict=True)
    parts = [rows[start:end] for start, end in spans if start < end] or [rows[:0]]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
