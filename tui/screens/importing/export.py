"""Writing the library, or a list of films, to a file."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.widgets import Static

from engine.catalogue.film import Film
from engine.service.failures import EXPECTED, describe
from engine.transfer import browsing, exporting
from tui.dialogs.dialog import Dialog
from tui.screens.importing.path_box import PathBox
from tui.widgets.columns import Column
from tui.widgets.table import Table
from tui.wording import count, text

_FORMATS = {
    "movierec": "Everything, to keep or to import again",
    "letterboxd": "Ratings, for letterboxd.com/import",
    "movielens": "Ratings, in MovieLens's layout",
}


class ExportScreen(Dialog):
    """Exports the given films as a Letterboxd list, or else the library."""

    CSS = """
    ExportScreen Table { height: 4; }
    """
    AUTO_FOCUS = "Field"

    def __init__(self, films: Sequence[Film] | None = None) -> None:
        super().__init__("Export your library" if films is None else "Export this list")
        self._films = films
        self._formats: Table[str] = Table(
            [Column("Format", str, 11), Column("", _FORMATS.__getitem__, share=1, tone="quiet")]
        )
        self._formats.can_focus = False
        self._suggested = _suggestion("movierec" if films is None else "list")
        self._path = PathBox(self._suggested)

    def compose_body(self) -> ComposeResult:
        if self._films is None:
            yield self._formats
        else:
            films = count(len(self._films), "film")
            yield Static(text(f"{films}. On Letterboxd, start a new list and choose Import."))
        yield self._path
        yield Static(id="problem")

    def on_mount(self) -> None:
        if self._films is None:
            self._formats.show(list(_FORMATS))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "step" or self._films is None

    def action_step(self, rows: int) -> None:
        self._formats.action_step(rows)
        self._suggest()

    def on_table_moved(self) -> None:
        self._suggest()

    async def action_choose(self) -> None:
        path, format = Path(self._path.value.strip()), self._formats.current or ""
        try:
            if self._films is None:
                write = partial(exporting.export, path=path, format=format)
                exported = await self.app.session.apart(write)
            else:
                exported = await asyncio.to_thread(exporting.export_list, self._films, path)
        except EXPECTED as error:
            self.query_one("#problem", Static).update(text(f"✗ {describe(error)}"))
        else:
            await self.action_close()
            self.app.notify(str(exported))

    def _suggest(self) -> None:
        """The file's name follows the format, until the person types their own."""
        if self._formats.current and self._path.value == self._suggested:
            self._path.value = self._suggested = _suggestion(self._formats.current)
            self._path.action_end()


def _suggestion(format: str) -> str:
    name = "library" if format == "movierec" else format
    return str(browsing.start_folder() / f"movierec-{name}.csv")
