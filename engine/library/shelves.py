"""The library as shelves that can be sorted and filtered."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Filters
from engine.catalogue.titles import without_article, words_of
from engine.catalogue.wishes.emptiness import why_empty
from engine.library.entry import Entry, Marks

SHELVES: dict[str, Callable[[Marks], bool]] = {
    "Rated": lambda marks: marks.stars is not None,
    "Seen": lambda marks: marks.watched and marks.stars is None,
    "Watchlist": lambda marks: marks.watchlist,
    "Hidden": lambda marks: marks.hidden,
}
FOR_ME = "best for me"
_SHARED_ORDERS = ("latest", "title", "year", "crowd")
ORDERS = {
    "Rated": ("latest", "my stars", *_SHARED_ORDERS[1:]),
    "Seen": _SHARED_ORDERS,
    "Watchlist": (FOR_ME, *_SHARED_ORDERS),
    "Hidden": _SHARED_ORDERS,
}


@dataclass(frozen=True)
class Arrangement:
    """How one shelf is sorted."""

    shelf: str
    order: str
    is_reversed: bool = False

    def next_order(self) -> "Arrangement":
        orders = ORDERS[self.shelf]
        return Arrangement(self.shelf, orders[(orders.index(self.order) + 1) % len(orders)])

    def is_by_fit(self, filters: Filters) -> bool:
        """A mood sorts the shelf until the person picks an order. The watchlist's own knows it."""
        return filters.ranks and self.order == "latest" and not self.is_reversed

    def described(self, filters: Filters) -> str:
        order = self.order + ", reversed" * self.is_reversed
        return "fit to the wish" if self.is_by_fit(filters) else order

    def applied(
        self,
        entries: Sequence[Entry],
        catalogue: Catalogue,
        filters: Filters,
        ranked: Iterable[int],
        likeness: Mapping[int, float],
        shown: Sequence[Entry] = (),
    ) -> list[Entry]:
        """`ranked` has the recommender's order. Rows already `shown` keep their places."""
        if shown:
            places = {entry.entry_id: place for place, entry in enumerate(shown)}
            rows = sorted(entries, key=lambda entry: places.get(entry.entry_id, -1))
        else:
            step = -1 if self.is_reversed else 1
            rows = _in_order(entries, self.order, catalogue, ranked)[::step]
        keep_order = bool(shown) or not self.is_by_fit(filters)
        return wished_for(rows, filters, catalogue, likeness, keep_order=keep_order)


def shelve(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    return {
        shelf: [entry for entry in entries if belongs(entry.marks)]
        for shelf, belongs in SHELVES.items()
    }


def matching(entries: Sequence[Entry], text: str, catalogue: Catalogue) -> Sequence[Entry]:
    """The entries in whose title, year or genres every word of `text` starts a word."""
    for word in words_of(text):
        start = f" {word}"
        genres = [start in _spaced_words(genre) for genre in catalogue.genres]
        of_genre = set(catalogue.movie_ids[catalogue.genre_flags[:, genres].any(1)].tolist())
        entries = [e for e in entries if e.movie_id in of_genre or start in _spaced_words(e.label)]
    return entries


def wished_for(
    entries: Sequence[Entry],
    filters: Filters,
    catalogue: Catalogue,
    likeness: Mapping[int, float] | None = None,
    *,
    keep_order: bool = False,
) -> list[Entry]:
    """The entries within the limits, the best fit first, and otherwise in the order given.

    Nothing is known of a film outside the catalogue, so it passes no limit. `likeness` is by
    movie id, to the films of `filters.like`.
    """
    if filters == Filters():
        return list(entries)
    keep_order |= not filters.ranks
    outside = [entry for entry in entries if entry.movie_id is None]
    inside = [entry for entry in entries if entry.movie_id is not None]
    movie_ids = [entry.movie_id or 0 for entry in inside]
    positions, fit = catalogue.positions(movie_ids), np.zeros(len(inside))
    if (mood := filters.mood(catalogue)) is not None:
        fit += mood[positions]
    if likeness:
        fit += _as_shares(np.array([likeness.get(movie_id, 0) for movie_id in movie_ids]))
    fit += filters.popularity * _as_shares(catalogue.fame[positions])
    if filters.surprise:
        fit += [random.random() for _ in inside]
    order = np.arange(len(inside)) if keep_order else np.argsort(-fit, kind="stable")
    chosen = [inside[at] for at in order[filters.passing(catalogue)[positions][order]].tolist()]
    return chosen if filters.limits(catalogue) else [*chosen, *outside]


def why_none(entries: Sequence[Entry], filters: Filters, catalogue: Catalogue) -> str:
    """Which limit none of the entries passes."""
    shelved = np.isin(catalogue.movie_ids, [entry.movie_id or -1 for entry in entries])
    return why_empty(filters, catalogue, shelved, "on this shelf")


def _as_shares(values: NDArray[np.floating]) -> NDArray[np.floating]:
    """From 0 for the least to 1 for the most."""
    return (values - values.min()) / (np.ptp(values) or 1) if len(values) else values


def _in_order(
    entries: Iterable[Entry], order: str, catalogue: Catalogue, ranked: Iterable[int]
) -> list[Entry]:
    ranks: dict[int | None, int] = {movie_id: rank for rank, movie_id in enumerate(ranked)}

    def crowd(entry: Entry) -> float:
        if entry.movie_id is None:
            return 0
        return -(catalogue.reception_at(catalogue.position(entry.movie_id)).mean_stars or 0)

    keys: dict[str, Callable[[Entry], float | str]] = {
        "latest": lambda entry: -when.timestamp() if (when := entry.marks.rated_at) else 0,
        "my stars": lambda entry: -(entry.marks.stars or 0),
        "title": _filing_name,
        "year": lambda entry: -(entry.key.year or 0),
        "crowd": crowd,
        FOR_ME: lambda entry: ranks.get(entry.movie_id, len(ranks)),
    }
    newest_first = sorted(entries, key=lambda entry: -entry.entry_id)
    return sorted(newest_first, key=keys[order])


def _filing_name(entry: Entry) -> str:
    return " ".join(without_article(_spaced_words(entry.label).split()))


@lru_cache(maxsize=100_000)
def _spaced_words(text: str) -> str:
    return " " + " ".join(words_of(text))
