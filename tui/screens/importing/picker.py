"""Choosing the file to import."""

import asyncio
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Input, Static

from engine.library import journal
from engine.transfer import browsing
from engine.transfer.browsing import Place
from tui.actions import key
from tui.dialogs.dialog import Confirm, Dialog
from tui.screens.importing.export import ExportScreen
from tui.screens.importing.path_box import PathBox
from tui.screens.importing.preview import PreviewScreen
from tui.screens.importing.review import ReviewScreen
from tui.widgets.columns import Column
from tui.widgets.table import Table
from tui.wording import QUIET, lines, text

_WHERE = (
    ("Letterboxd", "letterboxd.com/settings/data, then choose the zip"),
    ("IMDb", "Your ratings or Your watchlist, then Export"),
    ("Netflix", "netflix.com/viewingactivity, then Download all"),
    ("Others", "Trakt, TMDB, Simkl, Movary, Yamtrack, Criticker, Filmweb,"),
    ("", "movielens.org, or your own sheet: title, year, rating"),
)


class ImportScreen(Dialog):
    CSS = """
    ImportScreen #frame { width: 80; height: 26; padding: 0 1; }
    ImportScreen Table, ImportScreen Table:focus { height: 1fr; }
    """
    AUTO_FOCUS = "Field"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+z", "undo", "Take back the latest import", "Undo import"),
        key("ctrl+g,ctrl+r", "review", "Review the films that wait to be confirmed", "Review"),
        key("ctrl+s", "export", "Export your library", "Export"),
    ]

    def __init__(self) -> None:
        super().__init__("Import a history")
        self._path = PathBox()
        self._table: Table[Place] = Table(
            [
                Column("Name", lambda place: place.label, share=1),
                Column("Changed", _changed, width=10, tone="quiet"),
            ]
        )
        self._table.can_focus = False
        self._listed: str | None = None

    def compose_body(self) -> ComposeResult:
        yield Static(lines(*(text(f"{site:11}", (where, QUIET)) for site, where in _WHERE)))
        yield self._path
        yield self._table

    def on_mount(self) -> None:
        self._type(browsing.as_typed(browsing.start_folder()))

    @on(Input.Changed)
    @work
    async def _follow_typing(self) -> None:
        await self._list()

    async def action_step(self, rows: int) -> None:
        await self._list()
        self._table.action_step(rows)

    async def action_choose(self) -> None:
        await self._list()
        if place := self._table.current:
            if place.opens:
                self._type(browsing.as_typed(place.path))
            else:
                await self.app.push_screen(PreviewScreen(place.path))

    async def action_undo(self) -> None:
        if name := await asyncio.to_thread(journal.last_import, self.app.session.profile):
            question = lines("Its changes are taken back. Yours since then are kept.")
            await self.app.push_screen(Confirm(f"Undo the import of {name}?", question, self._undo))
        else:
            self.app.notify("There is no import to undo in this profile.")

    async def action_review(self) -> None:
        await self.app.push_screen(ReviewScreen())

    async def action_export(self) -> None:
        await self.app.push_screen(ExportScreen())

    async def _undo(self) -> None:
        self.app.notify(await self.app.session.undo_import())

    def _type(self, path: str) -> None:
        self._path.value = path
        self._path.action_end()

    async def _list(self) -> None:
        typed = self._path.value
        if typed != self._listed:
            places = await asyncio.to_thread(browsing.places, typed)
            if typed == self._path.value != self._listed:
                self._listed = typed
                self._table.rewind()
                self._table.show(places, "Nothing here has that name. Check the path.")


def _changed(place: Place) -> str:
    return f"{place.changed:%Y-%m-%d}" if place.changed else ""
