"""What a person has rated, seen, saved and hidden."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from engine.catalogue.film import Film
from engine.catalogue.filters import Filters
from engine.core.text import count
from engine.library import shelves
from engine.library.entry import Entry
from engine.library.shelves import FOR_ME, ORDERS, SHELVES, Arrangement, why_none
from engine.person import Person
from engine.ranking.results import Pick
from engine.service.models import RECOMMENDER
from tui import wording
from tui.actions import key
from tui.screens.filtered_page import FilteredPage
from tui.shell import Shell
from tui.widgets import films
from tui.widgets.choices import Choices
from tui.widgets.columns import Cell, Column
from tui.widgets.details import Details, FilmCard
from tui.widgets.field import Field
from tui.widgets.table import Table

if TYPE_CHECKING:
    from tui.screens.film_page import Subject

_SHELF = {"shown_as": "←→", "family": "Change shelf"}
_DOUBTFUL = "to confirm"
_UNMATCHED = (
    "This film was not found in the catalogue. It is kept all the same. "
    "Press e to say which film it is. Each update looks for it again."
)
_EMPTY = {
    "Rated": "Nothing is rated yet.\nPress / to find a film, r for quick questions, "
    "or i to import your history.",
    "Seen": "Press s on a film that you have seen but do not want to rate.",
    "Watchlist": "Press w on any film to save it for later.\nThey are ranked for you here.",
    "Hidden": "Press h on a film to keep it out of your recommendations.",
}


class Shelf(Table[Entry]):
    app: Shell
    HELP = (
        "Your films. One that the current catalogue lacks is kept and exported, and counts again "
        "in a catalogue that has it. Rows stay in place while you edit them."
    )

    @property
    def film(self) -> Film | None:
        return self.film_of(self.current) if self.current else None

    def films(self) -> list[Film]:
        return list(filter(None, map(self.film_of, self.rows)))

    def film_of(self, entry: Entry) -> Film | None:
        return entry.film_in(self.app.session.dataset.catalogue)


class ShelfFilter(Field):
    HELP = "Type the start of words from a title, a year or a genre."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,down", "screen.to_shelf", "Go to the films", "Films"),
    ]


class LibraryScreen(FilteredPage):
    AUTO_FOCUS = "Shelf"
    REMEMBERS_FILTERS = False
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "next_shelf(1)", "Go to the next shelf", **_SHELF),
        key("left", "next_shelf(-1)", "Go to the previous shelf", **_SHELF),
        key("b", "next_order", "Sort by something else", "Sort"),
        key("B", "reverse", "Reverse the order"),
        key("F,ctrl+f", "to_filter", "Filter by title, year or genre", "Filter"),
        key("e", "correct", "Correct which film this is"),
        key("escape", "clear_filter", "Clear the filter, or go back to For you"),
    ]

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._shelf = next(iter(SHELVES))
        self._sorting = {shelf: Arrangement(shelf, orders[0]) for shelf, orders in ORDERS.items()}
        self._is_sorted = False
        self._picks: Mapping[int, Pick] = {}
        self._likeness: Mapping[int, float] = {}

    @property
    def shelf(self) -> Shelf:
        return self.query_one(Shelf)

    @property
    def subject(self) -> Subject | None:
        return self.shelf.current if self.focused is self.shelf else self.film

    @property
    def audience(self) -> Sequence[Person]:
        """A child's own shelves are no recommendation, so the age limit hides nothing here."""
        return [replace(self.session.person, age=None)]

    def filters_changed(self) -> None:
        self._rearrange()

    def compose_body(self) -> ComposeResult:
        columns = [
            Column[Entry](
                "Title", lambda entry: entry.key.title, share=5, shorten=wording.short_title
            ),
            Column[Entry]("Year", lambda entry: str(entry.key.year or ""), 4, tone="quiet"),
            Column("You", self._mine, 6),
            films.director(needs=56, film_of=lambda entry: self.shelf.film_of(entry)),
            films.length(66, film_of=lambda entry: self.shelf.film_of(entry)),
            Column("Crowd", self._crowd, 5, right=True, tone="quiet"),
            Column("Rated on", self._rated_on, 10, tone="quiet", needs=70, optional=True),
        ]
        with Vertical(classes="main"):
            yield Choices()
            yield ShelfFilter(placeholder="Filter by title, year or genre")
            yield from self.compose_filters()
            yield Shelf(columns, lambda entry: entry.entry_id)
        yield Details()

    def arrive(self) -> None:
        self._is_sorted = False
        box = self.query_one(ShelfFilter)
        box.display = bool(box.value)
        if self.focused is box:
            self.set_focus(self.shelf)
        super().arrive()
        self._fetch()

    def reset(self) -> None:
        super().reset()
        self._is_sorted, self._picks = False, {}

    def reload(self) -> None:
        super().reload()
        self._fetch()

    def follow_highlight(self) -> None:
        card = self.query_one(FilmCard)
        card.placeholder = _UNMATCHED if self.shelf.rows else ""
        super().follow_highlight()

    @on(ShelfFilter.Changed, "ShelfFilter")
    def _title_typed(self) -> None:
        self._rearrange()

    def action_choose(self, shelf: str) -> None:
        self._shelf = shelf
        self.shelf.clear()
        self._rearrange()

    def action_next_shelf(self, direction: int) -> None:
        names = list(SHELVES)
        self.action_choose(names[(names.index(self._shelf) + direction) % len(names)])

    def action_next_order(self) -> None:
        self._sorting[self._shelf] = self._sorting[self._shelf].next_order()
        self._rearrange()

    def action_reverse(self) -> None:
        old = self._sorting[self._shelf]
        self._sorting[self._shelf] = replace(old, is_reversed=not old.is_reversed)
        self._rearrange()

    async def action_correct(self) -> None:
        from tui.screens.importing import ReviewScreen

        if entry := self.shelf.current:
            await self.app.push_screen(ReviewScreen(entry))

    def action_to_filter(self) -> None:
        box = self.query_one(ShelfFilter)
        box.display = True
        self.set_focus(box)

    async def action_to_shelf(self) -> None:
        """Waits for the filter, so that the next key goes to a film that passed it."""
        box = self.query_one(ShelfFilter)
        self.set_focus(self.shelf)
        box.display = bool(box.value)
        self._rearrange()
        await self._arrange()
        self.shelf.sighting.trust()

    async def action_clear_filter(self) -> None:
        if self.query_one(ShelfFilter).display:
            self.query_one(ShelfFilter).clear()
            await self.action_to_shelf()
        else:
            await self.app.action_show("for_you")

    def _rearrange(self) -> None:
        self._is_sorted = False
        self.shelf.rewind()
        self._fetch()

    def _fetch(self) -> None:
        self.start("shelf", self._arrange)
        if self._shelf == "Watchlist":
            self.consult("ranking", self._rank)
        if self.filters.like:
            self.consult("likeness", self._liken)
        else:
            self.workers.cancel_group(self, "likeness")
            self._likeness = {}

    async def _liken(self) -> None:
        ids = [entry.movie_id for entry in self.session.profile.entries() if entry.movie_id]
        found = await self.session.models.ask(RECOMMENDER.likeness, ids, self.filters.like)
        if (likeness := dict(zip(ids, found, strict=True))) != self._likeness:
            self._likeness, self._is_sorted = likeness, False
            self.start("shelf", self._arrange)

    async def _rank(self) -> None:
        ask, person = self.session.models.ask, self.session.person
        ids = person.watchlist
        picks = await ask(RECOMMENDER.recommend, person, len(ids), among=ids, filters=self.filters)
        self._picks = {pick.movie_id: pick for pick in picks}
        self._is_sorted &= self._sorting[self._shelf].order != FOR_ME
        self.start("shelf", self._arrange)

    async def _arrange(self) -> None:
        """In a thread, since a library may hold tens of thousands of films."""
        snapshot, typed = self.session.snapshot, self.query_one(ShelfFilter).value
        shown = self.shelf.rows if self._is_sorted else ()
        work = partial(self._select, typed, self.filters, shown)
        counts, rows, reason = await asyncio.to_thread(work)
        if snapshot is not self.session.snapshot:
            return
        self._is_sorted = True
        self.query_one(Choices).show({n: f"{n} {counts[n]:,}" for n in SHELVES}, self._shelf)
        by_title = "No film here matches the filter.\nPress Esc to clear it."
        none_match = self.with_advice(reason) if reason else by_title
        self.shelf.show(rows, none_match if counts[self._shelf] else _EMPTY[self._shelf])
        review = f" · ^g reviews {counts[_DOUBTFUL]:,} in doubt" if counts[_DOUBTFUL] else ""
        order = self._sorting[self._shelf].described(self.filters)
        title = f"{self._shelf} · {count(len(rows), 'film')}{review}"
        self.shelf.caption(title, f"b sorts · by {order}")

    def _select(
        self, typed: str, filters: Filters, shown: Sequence[Entry]
    ) -> tuple[dict[str, int], list[Entry], str]:
        """Each shelf's size, this one's rows, and why the wish leaves none if it does."""
        entries = self.session.profile.entries()
        catalogue, shelved = self.session.dataset.catalogue, shelves.shelve(entries)
        counts = {shelf: len(held) for shelf, held in shelved.items()}
        counts[_DOUBTFUL] = sum(entry.to_confirm for entry in entries)
        chosen = shelves.matching(shelved[self._shelf], typed, catalogue)
        sorting = self._sorting[self._shelf]
        rows = sorting.applied(chosen, catalogue, filters, self._picks, self._likeness, shown)
        return counts, rows, why_none(chosen, filters, catalogue) if chosen and not rows else ""

    def _mine(self, entry: Entry) -> Cell:
        pick = None if entry.movie_id is None else self._picks.get(entry.movie_id)
        if pick and self._shelf == "Watchlist":
            return [(f"{wording.predicted(pick)}?", "stars")]
        return films.marks_cell(self.session.profile.marks(entry))

    def _crowd(self, entry: Entry) -> Cell:
        return films.crowd_stars(film) if (film := self.shelf.film_of(entry)) else "?"

    def _rated_on(self, entry: Entry) -> str:
        """On another shelf, one film that is rated too would bring a column of blanks."""
        return str(entry.marks.rated_on or "") if self._shelf == "Rated" else ""
