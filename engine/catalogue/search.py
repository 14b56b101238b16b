"""Search as you type: an index of words, ranked by how well and how famously a title fits."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.titles import words_of
from engine.storage import Arrays, pack_lines, unpack_lines


def build_index(catalogue: Catalogue) -> Arrays:
    pairs = sorted(
        {
            (word, position)
            for position, title in enumerate(catalogue.titles)
            for name in (title, *catalogue.other_titles_at(position))
            for word in words_of(name)
        }
    )
    return {
        "words": pack_lines(word for word, _ in pairs),
        "films": np.array([position for _, position in pairs], np.int32),
    }


class Search:
    def __init__(self, catalogue: Catalogue, index: Arrays) -> None:
        self._catalogue = catalogue
        self._words = unpack_lines(index["words"])
        self._films: NDArray[np.int32] = index["films"]

    def find(self, query: str, limit: int = 20) -> list[Film]:
        """The films that fit the query, best first."""
        words = words_of(query)
        hits = np.zeros(len(self._catalogue), np.int32)
        for word in words:
            start, end = bisect_left(self._words, word), bisect_left(self._words, word + "~")
            hits[self._films[start:end]] += 1
        found = np.flatnonzero(hits == max(len(words), 1))
        best = found[np.argsort(-self._catalogue.counts[found], kind="stable")[:limit]]
        return [self._catalogue.film_at(position) for position in best.tolist()]
