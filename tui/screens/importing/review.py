"""Saying which film an entry is: one key picks a candidate, and search finds any other."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Input, Static

from engine.catalogue.film import Film
from engine.core.text import count
from engine.library.entry import Entry
from tui.actions import key
from tui.dialogs.dialog import Dialog
from tui.widgets.columns import Cell, Column
from tui.widgets.field import Field
from tui.widgets.table import Table
from tui.wording import QUIET, STARS, lines, marks_in_full, text

_CHOICES = 9
_PICK = {"shown_as": "1-9", "family": "Pick that film"}
_TURN = {"shown_as": "←→", "family": "Go back, or skip to the next"}


class OtherTitle(Field):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,down,escape", "screen.to_films", "Go to the films found", "Results")
    ]


class Candidates(Table[Film]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            key(f"{number}", f"screen.pick({number})", "Pick that film", "Pick", **_PICK)
            for number in range(1, _CHOICES + 1)
        ),
        key("enter", "screen.pick(0)", "Pick the highlighted film"),
        key("n,0", "screen.reject", "It is none of these. It stays in your library", "None"),
        key("slash", "screen.search", "Search for the right film", "Search", shown_as="/"),
        key("right,s", "screen.turn(1)", "Skip to the next", "Back, skip", **_TURN),
        key("left,u", "screen.turn(-1)", "Go back to the last", **_TURN),
    ]


class ReviewScreen(Dialog):
    """For one entry, however it was matched, or else for all that wait to be confirmed."""

    CSS = """
    ReviewScreen #frame { width: 96; }
    ReviewScreen Field { margin-top: 0; }
    ReviewScreen Table, ReviewScreen Table:focus { height: 10; }
    """
    AUTO_FOCUS = "Candidates"

    def __init__(self, entry: Entry | None = None) -> None:
        super().__init__("Correct the match" if entry else "Review matches")
        self._only = entry
        self._entries: list[Entry] = []
        self._place = 0
        self._answers: dict[int, int | None] = {}
        self._candidates: list[Film] = []
        self._question = Static()
        self._box = OtherTitle(placeholder="/ searches for another film", takes_slash=True)
        self._table = Candidates(
            [
                Column("Film", self._title, share=3),
                Column("About", lambda f: f.directors or f.main_genres, share=1, tone="quiet"),
                Column("Votes", lambda f: f"{f.votes or f.rating_count:,}", 9, right=True),
            ],
            numbered=True,
        )

    def compose_body(self) -> ComposeResult:
        yield self._question
        yield self._box
        yield self._table

    async def on_mount(self) -> None:
        profile = self.app.session.profile
        self._entries = profile.parts_of(self._only) if self._only else profile.to_confirm()
        await self._ask()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list()

    def action_search(self) -> None:
        self.set_focus(self._box)

    def action_to_films(self) -> None:
        self._list()
        self.set_focus(self._table)

    async def action_pick(self, number: int) -> None:
        """0 stands for the highlighted film."""
        films, place = self._table.rows, number - 1 if number else self._table.cursor
        if place < len(films):
            await self._settle(films[place].movie_id)

    async def action_reject(self) -> None:
        await self._settle(None)

    async def action_turn(self, step: int) -> None:
        self._place = max(self._place + step, 0)
        if self._place < len(self._entries):
            await self._ask()
            return
        await self.action_close()
        if self._answers:
            self.app.notify(f"Settled {count(len(self._answers), 'film')}.", timeout=4)

    async def _settle(self, movie_id: int | None) -> None:
        if self._entries:
            entry = self._entries[self._place]
            await self.app.session.write(lambda profile: profile.correct(entry, movie_id))
            self._answers[entry.entry_id] = movie_id
            await self.action_turn(1)

    async def _ask(self) -> None:
        if not self._entries:
            self._box.display = False
            self._table.clear(
                "Nothing waits to be confirmed.\nAny match can be corrected in Library."
            )
            return
        entry = self._entries[self._place]
        self._candidates = await asyncio.to_thread(self.app.session.profile.candidates, entry)
        named = entry.origin or entry.key
        progress = f"{self._place + 1:,} of {len(self._entries):,}  " * (len(self._entries) > 1)
        said = "  ".join(marks_in_full(entry.marks))
        heading = text(
            (progress, QUIET), "Which film is ", (named.label, "bold"), "?  ", (said, STARS)
        )
        self._question.update(lines(heading, text((named.link, QUIET))))
        self._box.clear()
        self._list()

    def _list(self) -> None:
        query = self._box.value.strip()
        search = self.app.session.workspace.search
        films = search.find(query, _CHOICES) if query else self._candidates
        if films != self._table.rows or not films:
            self._table.rewind()
            self._table.show(films, "No film looks like it. / searches, and n keeps it as it is.")

    def _title(self, film: Film) -> Cell:
        entry = self._entries[self._place] if self._place < len(self._entries) else None
        is_current = entry and self._answers.get(entry.entry_id, entry.movie_id) == film.movie_id
        others = "".join(f"  {title}" for title in film.other_titles)
        return [("✓ " if is_current else "", "up"), (film.label, ""), (others, "quiet")]
