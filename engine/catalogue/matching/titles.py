"""Finding a film by title and year: rules in order of trust, of which the first to fit decides."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.matching.shelves import AllShelves, Name, Query, Shelf
from engine.catalogue.titles import literal

_STOCK_TITLE = 4
"""A title that so many films bear is likely to be borne by yet another, outside the catalogue."""
_OVERSHADOWS = 50
"""A film with this many times the ratings of its namesake is the one that people mean."""
_WELL_KNOWN = 0.02
"""The share of the catalogue, by ratings, that most histories are made of."""
_UNDATED_SPAN = 15
"""The films that MovieLens lists without a year are from its last years."""


Search = Callable[[Shelf, Query], list[Name]]
Trust = Callable[[int], bool]


class Finding(NamedTuple):
    positions: list[int]
    """The likeliest first."""
    sure: bool
    """Whether the first is taken without asking."""
    rank: int
    """Of the rule that found them, from 1."""


class TitleIndex:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._shelves: dict[int | None, Shelf] = {}

    def findings(self, titles: Sequence[str], year: int | None) -> Iterator[Finding]:
        """What each rule finds, from the most trusted down."""
        queries = [Query(title) for title in titles]
        for rank, (search, years, trust) in enumerate(self._rules(queries, year), 1):
            shelves = [self._shelf(shelf_year) for shelf_year in years]
            found = [
                name for query in queries for shelf in shelves for name in search(shelf, query)
            ]
            if found:
                positions, clear = self._order(found, titles)
                yield Finding(positions, clear and trust is not None and trust(positions[0]), rank)

    def _rules(
        self, queries: Sequence[Query], year: int | None
    ) -> list[tuple[Search, tuple[int | None, ...], Trust | None]]:
        """How to search, in which years, and when to trust a film that is found."""
        if not year:
            searches = Shelf.cut, Shelf.alike
            return [(Shelf.same, (None,), _always), *((each, (None,), None) for each in searches)]
        beside = (year - 1, year + 1)  # sites disagree on festival and release years
        singular = self._singular if len(queries[0].words) > 2 else None
        return [
            (Shelf.same, (year,), lambda found: self._undisputed(found, queries, beside)),
            (Shelf.same, beside, lambda found: self._distinctive(found, queries)),
            (Shelf.cut, (year,), _always),
            (Shelf.same, (0,), lambda found: self._could_be_from(found, year)),
            (Shelf.respelled, (year,), _always),
            (Shelf.respelled, beside, singular),
            (Shelf.cut, beside, None),
            (Shelf.same, (year - 2, year + 2), singular),
            (Shelf.same, (year - 3, year + 3), None),
            (Shelf.overlapping, (year,), None),
            (Shelf.alike, (year, *beside), None),
        ]

    def _order(self, found: list[Name], titles: Sequence[str]) -> tuple[list[int], bool]:
        """The films, likeliest first, and whether the first stands clear of the rest."""
        if len(found) == 1:
            return [found[0][0]], True
        catalogue, literals = self._catalogue, set(map(literal, titles))
        fits: dict[int, int] = {}
        for position, text in found:
            fit = 2 * (literal(text) in literals) + (text == catalogue.titles[position])
            fits[position] = max(fit, fits.get(position, 0))
        first, *rest = sorted(fits, key=lambda each: (-fits[each], -catalogue.counts.item(each)))
        clear = all(
            self._overshadows(first, other)
            or self.listed_twice(first, other)
            or (fits[first] > fits[other] and not self._overshadows(other, first))
            for other in rest
        )
        return [first, *rest], clear

    def _overshadows(self, position: int, other: int) -> bool:
        counts = self._catalogue.counts
        return bool(counts[position] >= _OVERSHADOWS * max(counts[other], 2))

    def listed_twice(self, position: int, other: int) -> bool:
        """ml-100k has a few films under two ids, alike in all else."""
        one, two = map(self._catalogue.film_at, (position, other))
        alike = (one.label, one.genres) == (two.label, two.genres)
        return alike and bool(one.genres) and not one.imdb_id

    def _undisputed(self, position: int, queries: Sequence[Query], years: Iterable[int]) -> bool:
        """Unless a far better known namesake is only a year off, as with Split."""
        rivals = (name for year in years for name in self._shelf(year).same(queries[0]))
        if any(self._overshadows(rival, position) for rival, _ in rivals):
            return False
        is_doubtful = self._namesakes(position) > 1 and self._differs_in_article(position, queries)
        return not is_doubtful or self._is_well_known(position)

    def _distinctive(self, position: int, queries: Sequence[Query]) -> bool:
        if self._differs_in_article(position, queries):
            return False
        return self._namesakes(position) < _STOCK_TITLE or self._is_well_known(position)

    def _differs_in_article(self, position: int, queries: Sequence[Query]) -> bool:
        """In a title of one word that is much: Park is not The Park."""
        if len(queries[0].words) > 1:
            return False
        own = self._catalogue.titles[position], *self._catalogue.other_titles_at(position)
        return set(map(literal, own)).isdisjoint(literal(q.title) for q in queries)

    def _singular(self, position: int) -> bool:
        """No other film bears its title, and it is too little known to have been remade."""
        alone = self._namesakes(position) == 1
        return alone and not self._is_well_known(position)

    def _could_be_from(self, position: int, year: int) -> bool:
        last = self._catalogue.last_year or year
        alone = self._namesakes(position) == 1
        return year <= last and (alone or year > last - _UNDATED_SPAN)

    def _is_well_known(self, position: int) -> bool:
        counts = self._catalogue.counts
        return bool(np.count_nonzero(counts >= counts[position]) <= _WELL_KNOWN * len(counts))

    def _namesakes(self, position: int) -> int:
        """How many films bear its title, itself included."""
        return self._bearers[self._catalogue.titles[position]]

    @cached_property
    def _bearers(self) -> Counter[str]:
        return Counter(self._catalogue.titles)

    def _shelf(self, year: int | None) -> Shelf:
        """The films of a year, those without one for 0, and all of them for None."""
        if year not in self._shelves:
            years = self._catalogue.years
            self._shelves[year] = (
                AllShelves([self._shelf(each) for each in set(years.tolist())])
                if year is None
                else Shelf.of(self._catalogue, np.flatnonzero(years == year).tolist())
            )
        return self._shelves[year]


def _always(position: int) -> bool:
    return True
