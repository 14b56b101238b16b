"""The catalogue's titles by year, and the ways to look for one among them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from rapidfuzz import fuzz, process

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.matching import names
from engine.catalogue.titles import plain, plain_words

_SAME_SPELLING, _LIKE_SPELLING = 90, 84
_LIKE_LENGTHS = (200 - _LIKE_SPELLING) / _LIKE_SPELLING
"""Where one spelling is more than this many times as long as another, they cannot be alike."""
_SHORTEST_RESPELLED, _MOST_LETTERS_ADDED = 8, 3

Name = tuple[int, str]
"""A film's position, and one of its titles."""
Index = dict[str, list[Name]]


class Query:
    """A title to look for, with each of its forms worked out once."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.words = plain_words(title)
        self.plain = "".join(self.words)

    @cached_property
    def short_forms(self) -> list[str]:
        return [plain(form) for form in names.short_forms(self.title)]


class Shelf:
    """The titles of one year. Each index is made when a rule first needs it."""

    def __init__(self, by_name: Index) -> None:
        self._by_name = by_name
        self._near: dict[str, list[tuple[str, float, int]]] = {}

    @staticmethod
    def of(catalogue: Catalogue, positions: Iterable[int]) -> "Shelf":
        by_name = defaultdict(list)
        for position in positions:
            for text in (catalogue.titles[position], *catalogue.other_titles_at(position)):
                by_name[plain(text)].append((position, text))
        return Shelf(by_name)

    def same(self, query: Query) -> list[Name]:
        return self._by_name.get(query.plain, [])

    def cut(self, query: Query) -> list[Name]:
        """The Empire Strikes Back and Star Wars: Episode V - The Empire Strikes Back."""
        return self._by_short_form.get(query.plain, []) + self._named(query.short_forms)

    def respelled(self, query: Query) -> list[Name]:
        """A letter or two apart, but never another part of a series."""
        if len(query.plain) < _SHORTEST_RESPELLED:
            return []
        found = self._spelled_like(query, _SAME_SPELLING)
        return [
            (position, text)
            for position, text in found
            if names.numbers(text) == names.numbers(query.title)
            and abs(len(plain(text)) - len(query.plain)) <= _MOST_LETTERS_ADDED
        ]

    def alike(self, query: Query) -> list[Name]:
        return self._spelled_like(query, _LIKE_SPELLING)

    def overlapping(self, query: Query) -> list[Name]:
        """One title starts or ends with the whole of the other."""
        spellings, text = names.runs(query.title), query.plain
        if len(query.words) > 1 and text in self._all_text:
            spellings += [s for s in self._spellings if s.startswith(text) or s.endswith(text)]
        return self._named(spellings)

    def _spelled_like(self, query: Query, likeness: int) -> list[Name]:
        if query.plain not in self._near:  # one pass over the shelf serves both likenesses
            start = bisect_left(self._spellings, len(query.plain) / _LIKE_LENGTHS - 1, key=len)
            end = bisect_right(self._spellings, len(query.plain) * _LIKE_LENGTHS + 1, key=len)
            self._near[query.plain] = process.extract(
                query.plain,
                self._spellings[start:end],
                scorer=fuzz.ratio,
                score_cutoff=_LIKE_SPELLING,
            )
        return self._named(text for text, score, _ in self._near[query.plain] if score >= likeness)

    def _named(self, spellings: Iterable[str]) -> list[Name]:
        return [name for spelling in spellings for name in self._by_name.get(spelling, ())]

    @cached_property
    def _spellings(self) -> list[str]:
        return sorted(self._by_name, key=len)

    @cached_property
    def _all_text(self) -> str:
        return "\n".join(self._by_name)

    @cached_property
    def _by_short_form(self) -> Index:
        index = defaultdict(list)
        for found in self._by_name.values():
            for name in found:
                for form in names.short_forms(name[1]):
                    index[plain(form)].append(name)
        return index


class AllShelves(Shelf):
    """For a title without a year. It takes over what the shelves have worked out."""

    def __init__(self, shelves: Sequence[Shelf]) -> None:
        super().__init__(_merged(shelf._by_name for shelf in shelves))
        self._shelves = shelves

    @cached_property
    def _by_short_form(self) -> Index:
        return _merged(shelf._by_short_form for shelf in self._shelves)


def _merged(indexes: Iterable[Index]) -> Index:
    merged: Index = {}
    for index in indexes:
        shared = {key: merged[key] + index[key] for key in index.keys() & merged.keys()}
        merged |= index
        merged |= shared
    return merged
