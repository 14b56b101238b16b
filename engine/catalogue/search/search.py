"""Search as you type, over a catalogue's titles and people."""

from functools import cached_property

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.search.people import People, index_people
from engine.catalogue.search.scoring import Hit, NameScorer
from engine.catalogue.search.word_index import WordIndex, index_names
from engine.catalogue.works import Works
from engine.core.storage import Arrays


def build_index(catalogue: Catalogue) -> Arrays:
    works = Works(catalogue)
    titles = map(works.titles_of, range(len(works.years)))
    return {**index_names(map(_with_series, titles)), **index_people(catalogue)}


def _with_series(titles: tuple[str, ...]) -> tuple[str, ...]:
    """People call a film by what stands before its subtitle: The Lord of the Rings."""
    series, colon, _ = titles[0].partition(": ")
    return (*titles, series) if colon else titles


class Search:
    def __init__(self, catalogue: Catalogue, index: Arrays) -> None:
        self.catalogue = catalogue
        self.works = Works(catalogue)
        self.titles = WordIndex(index)
        """Its owners are works."""
        self.people = People(catalogue, index)

    def find(self, query: str, limit: int = 20) -> list[Film]:
        """The films that fit the query, best first."""
        return [self.catalogue.film_at(hit.found) for hit in self.hits(query, limit)]

    def hits(self, query: str, limit: int = 20) -> list[Hit[int]]:
        """The same, as positions."""
        return self._scorer.hits(query, limit)

    @cached_property
    def _scorer(self) -> NameScorer:
        fame = self.works.fame.copy()
        fame[len(self.catalogue) :] = -np.inf
        return NameScorer(self.titles, fame, self.works.years)
