"""Choosing genres to keep in and to leave out."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from engine.catalogue.filters import Filters
from tui.actions import key
from tui.dialogs.dialog import Dialog
from tui.widgets.columns import Cell, Column
from tui.widgets.table import Table


class GenresDialog(Dialog):
    """Each choice takes effect at once, so the list behind follows."""

    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "cycle", "Want, avoid or ignore this genre", "Want, avoid, any"),
        key("x", "clear", "Allow all genres", "Clear"),
        key("enter,g", "close", "Go back to the list"),
    ]

    def __init__(self, filters: Filters, on_change: Callable[[Filters], Awaitable[None]]) -> None:
        super().__init__("Genres")
        self._filters = filters
        self._on_change = on_change
        heading = "Any of the wanted, none of the avoided"
        self._table = Table([Column(heading, self._cell, share=1)])

    def compose_body(self) -> ComposeResult:
        yield self._table

    def on_mount(self) -> None:
        self._table.show(self.app.session.dataset.catalogue.genres, "This data set has no genres.")

    async def action_cycle(self) -> None:
        if genre := self._table.current:
            await self._set(self._filters.cycling(genre))

    async def action_clear(self) -> None:
        await self._set(replace(self._filters, genres=(), without_genres=()))

    async def _set(self, filters: Filters) -> None:
        self._filters = filters
        await self._on_change(self._filters)
        self._table.redraw()

    def _cell(self, genre: str) -> Cell:
        if genre in self._filters.genres:
            return [(f"[+] {genre:12} wanted", "up")]
        if genre in self._filters.without_genres:
            return [(f"[-] {genre:12} avoided", "down")]
        return [("[ ] ", "quiet"), (genre, "")]
