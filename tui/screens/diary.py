"""Every viewing, by month."""

from __future__ import annotations

import asyncio
from bisect import bisect_right
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, Static

from engine.catalogue.film import Film
from engine.core.stars import nudged
from engine.core.text import count
from engine.library import diary
from engine.library.diary import DiaryLine
from engine.library.viewing import Viewing
from tui import wording
from tui.actions import key
from tui.dialogs.viewing import ViewingDialog
from tui.screens.film_page import FilmPage
from tui.shell import Shell
from tui.widgets.columns import Cell, Column
from tui.widgets.details import Details
from tui.widgets.field import Field
from tui.widgets.table import Table
from tui.wording import QUIET, text

if TYPE_CHECKING:
    from tui.screens.film_page import Subject

_MONTH = {"shown_as": "←→", "family": "Go to another month"}
_LINE_ACTIONS = {"edit", "remove", "leap_month"}
_EMPTY = (
    "Your diary is empty.\nPress L on any film to log it for today, n to give a date and a note, "
    "or i to import a diary from Letterboxd, Trakt or Netflix."
)
_NO_MATCH = "No note, title or month here has those words.\nPress Esc to clear the search."


class DiaryList(Table[DiaryLine]):
    app: Shell
    HELP = (
        "Each time that you watched a film, the latest first. Here 1 to 5 give the stars of that "
        "viewing, and a film's rating follows its latest stars. ↻ marks a rewatch."
    )

    def __init__(self) -> None:
        columns: list[Column[DiaryLine]] = [
            Column("Month", self._month, 8, tone="accent"),
            Column("Day", _day, 6, tone="quiet"),
            Column("Film", self.name_of, share=3),
            Column("Note", _note, share=2, tone="quiet", needs=60, yields=True),
            Column("Stars", _stars, 7),
        ]
        super().__init__(columns, lambda line: (line.entry.entry_id, line.viewing.order))
        self.months: list[int] = []
        """The row at which each starts, and last the number of rows."""

    @property
    def film(self) -> Film | None:
        return self._film_of(self.current) if self.current else None

    @property
    def month(self) -> int:
        return bisect_right(self.months, self.cursor) - 1

    def films(self) -> list[Film]:
        one_each = {line.entry.entry_id: line for line in self.rows}
        return list(filter(None, map(self._film_of, one_each.values())))

    def name_of(self, line: DiaryLine) -> str:
        return diary.name_of(line.entry, self.app.session.dataset.catalogue)

    def _film_of(self, line: DiaryLine) -> Film | None:
        return line.entry.film_in(self.app.session.dataset.catalogue)

    def _month(self, line: DiaryLine) -> str:
        """Named at its first row in view."""
        view = self.in_view
        is_first = any(self.rows[at] is line for at in (view.start, *self.months) if at in view)
        day = line.viewing.day
        return (f"{day:%b %Y}" if day else "No date") if is_first else ""


def _day(line: DiaryLine) -> str:
    day = line.viewing.day
    return f"{day:%a} {day.day:>2}" if day else ""


def _stars(line: DiaryLine) -> Cell:
    stars, rewatch = wording.stars(line.viewing.stars or 0), line.viewing.rewatch
    return [(stars.ljust(6), "stars"), ("↻" * rewatch, "accent")]


def _note(line: DiaryLine) -> str:
    return line.viewing.note[:200].replace("\n", " ")


class DiarySearch(Field):
    HELP = "Type words from a note, a title or a month."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,down", "screen.to_list", "Go to the viewings", "Viewings"),
    ]


class DiaryScreen(FilmPage):
    AUTO_FOCUS = "DiaryList"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("e", "edit", "Change this viewing's date, stars or note", "Edit"),
        key("x,delete", "remove", "Remove this viewing", "Remove"),
        key("F,ctrl+f", "to_search", "Search the notes and titles", "Find"),
        key("Y", "app.show('year_in_review')", "Your year in review", "Year"),
        key("right", "leap_month(1)", "Go to the month before", **_MONTH),
        key("left", "leap_month(-1)", "Go to the month after", **_MONTH),
        key("escape", "clear_search", "Clear the search, or go back to For you"),
    ]

    @property
    def list(self) -> DiaryList:
        return self.query_one(DiaryList)

    @property
    def subject(self) -> Subject | None:
        line = self.list.current
        return line.entry if line and self.focused is self.list else self.film

    def compose_body(self) -> ComposeResult:
        with Vertical(classes="main"):
            yield DiarySearch(placeholder="Search your notes, titles and months")
            yield DiaryList()
            yield Static(id="note", classes="pane")
        yield Details()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _LINE_ACTIONS:
            return isinstance(self.focused, DiaryList)
        return super().check_action(action, parameters)

    def reload(self) -> None:
        super().reload()
        self.start("diary", self._fill)

    def follow_highlight(self) -> None:
        super().follow_highlight()
        table, pane = self.list, self.query_one("#note", Static)
        if not self.is_up_to_date:
            return
        line, subtitle = table.current, ""
        pane.display = bool(line and line.viewing.note)
        if line:
            day, size = line.viewing.day, table.months[table.month + 1] - table.months[table.month]
            subtitle = f"{size:,} in {day:%B %Y}" if day else f"{size:,} with no date"
            pane.border_title = text(f"{table.name_of(line)} · {wording.day_in_full(day)}")
            pane.update(Content(line.viewing.note[:2000]))
        table.caption(f"Diary · {count(len(table.rows), 'viewing')}", subtitle)

    async def action_rate(self, stars: float) -> None:
        if self.focused is not self.list:
            await super().action_rate(stars)
        elif line := self._take_line():
            await self._give_stars(line, stars)

    async def action_nudge(self, direction: int) -> None:
        if self.focused is not self.list:
            await super().action_nudge(direction)
        elif (line := self._take_line()) and line.viewing.stars:
            await self._give_stars(line, nudged(line.viewing.stars, direction))

    async def action_unrate(self) -> None:
        if self.focused is not self.list:
            await super().action_unrate()
        elif line := self._take_line():
            await self._give_stars(line, None)

    async def action_edit(self) -> None:
        if line := self._take_line():

            async def save(viewing: Viewing) -> None:
                await self._replace(line, viewing, "Viewing changed")

            await self.app.push_screen(ViewingDialog(self.list.name_of(line), line.viewing, save))

    async def action_remove(self) -> None:
        if line := self._take_line():
            await self._replace(line, None, "Viewing removed")

    def action_leap_month(self, direction: int) -> None:
        table = self.list
        if table.rows:
            start = table.months[min(max(table.month + direction, 0), len(table.months) - 2)]
            table.reveal(min(start + table.page_size, len(table.rows)) - 1)
            table.move_to(start)

    def action_to_search(self) -> None:
        box = self.query_one(DiarySearch)
        box.display = True
        self.set_focus(box)

    async def action_to_list(self) -> None:
        """Waits for the search, so that the next key goes to a viewing that it found."""
        box = self.query_one(DiarySearch)
        self.set_focus(self.list)
        box.display = bool(box.value)
        await self._fill()
        self.list.sighting.trust()

    async def action_clear_search(self) -> None:
        if self.query_one(DiarySearch).display:
            self.query_one(DiarySearch).clear()
            await self.action_to_list()
        else:
            await self.app.action_show("for_you")

    @on(Input.Changed)
    def _search_changed(self) -> None:
        self.list.rewind()
        self.start("diary", self._fill)

    async def _fill(self) -> None:
        """In a thread, since a diary may hold tens of thousands of viewings."""
        shown, profile = self.session.snapshot, self.session.profile
        typed = self.query_one(DiarySearch).value

        def select() -> tuple[list[DiaryLine], list[int]]:
            lines = diary.mentioning(diary.diary_of(profile), typed, profile.dataset.catalogue)
            return lines, diary.month_starts(lines)

        lines, months = await asyncio.to_thread(select)
        if shown is self.session.snapshot:
            self.list.months = [*months, len(lines)]
            self.list.show(lines, _NO_MATCH if typed.strip() else _EMPTY)

    def _take_line(self) -> DiaryLine | None:
        return self.list.current if self._take_subject() else None

    async def _give_stars(self, line: DiaryLine, stars: float | None) -> None:
        done = f"Viewing rated {wording.stars(stars)}" if stars else "Viewing's stars removed"
        await self._replace(line, line.viewing._replace(stars=stars), done)

    async def _replace(self, line: DiaryLine, viewing: Viewing | None, done: str) -> None:
        if await self.session.history.record(lambda it: it.edit_viewing(*line, viewing)):
            self.say(text(f"{done}: {self.list.name_of(line)}", ("  u undoes", QUIET)))
            # Here, not in the worker, since the next key may be for this viewing again.
            self.workers.cancel_group(self, "diary")
            await self._fill()
