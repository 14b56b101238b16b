"""Writing the library, or a list of films, to a file."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from engine.catalogue.film import Film
from engine.core.errors import EXPECTED, OccupiedError, describe
from engine.core.text import count
from engine.transfer import browsing, exporting
from tui.actions import key
from tui.dialogs.dialog import Confirm, Dialog
from tui.screens.importing.path_box import PathBox
from tui.widgets.columns import Column
from tui.widgets.table import Table
from tui.wording import text

_FORMATS = {
    "movierec": "Everything, to keep or to import again",
    "letterboxd": "Ratings, for letterboxd.com/import",
    "letterboxd-diary": "Viewings, with notes as public reviews",
    "movielens": "Ratings, in MovieLens's layout",
}


class ConfirmReplacing(Confirm):
    """A second Enter is too easily pressed to count as a yes."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("y", "agree", "Replace the file", "Yes"),
        key("n,enter", "close", "Keep the file", "No"),
    ]


class SaveDialog(Dialog):
    """`write` is given the path and whether it may replace a file, and says what it did."""

    AUTO_FOCUS = "Field"

    def __init__(
        self, title: str, about: str, name: str, write: Callable[[Path, bool], str]
    ) -> None:
        super().__init__(title)
        self._about, self._write = about, write
        self._path = PathBox(_in_start_folder(name))

    def compose_body(self) -> ComposeResult:
        yield from self.compose_about()
        yield self._path
        yield Static(id="problem")

    def compose_about(self) -> ComposeResult:
        yield Static(text(self._about))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "step"

    async def action_choose(self, force: bool = False) -> None:
        try:
            done = await asyncio.to_thread(self._write, Path(self._path.value.strip()), force)
        except OccupiedError as occupied:
            question = text(f"{occupied.path} exists. What it holds would be lost.")
            replace = partial(self.action_choose, force=True)
            await self.app.push_screen(ConfirmReplacing("Replace it?", question, replace))
        except EXPECTED as error:
            self.query_one("#problem", Static).update(text(f"✗ {describe(error)}"))
        else:
            await self.action_close()
            self.app.notify(done)


class ExportScreen(SaveDialog):
    """Exports the given films as a Letterboxd list, or else the library."""

    CSS = """
    ExportScreen Table { height: 5; }
    """

    def __init__(self, films: Sequence[Film] | None = None) -> None:
        title = "Export your library" if films is None else "Export this list"
        about = "On Letterboxd, start a new list and choose Import."
        name = self._name_for("movierec" if films is None else "list")
        super().__init__(title, f"{count(len(films or ()), 'film')}. {about}", name, self._export)
        self._films = films
        self._formats: Table[str] = Table(
            [Column("Format", str, 16), Column("", _FORMATS.__getitem__, share=1, tone="quiet")]
        )
        self._formats.can_focus = False
        self._suggested = _in_start_folder(name)

    def compose_about(self) -> ComposeResult:
        yield from [self._formats] if self._films is None else super().compose_about()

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

    def _export(self, path: Path, force: bool) -> str:
        profile = self.app.session.profile
        if self._films is not None:
            return str(exporting.export_list(self._films, profile.dataset.catalogue, path, force))
        return str(exporting.export(profile, path, self._formats.current or "", force))

    def _suggest(self) -> None:
        """The file's name follows the format, until the person types their own."""
        if self._formats.current and self._path.value == self._suggested:
            name = self._name_for(self._formats.current)
            self._path.value = self._suggested = _in_start_folder(name)
            self._path.action_end()

    def _name_for(self, format: str) -> str:
        return exporting.default_name(self.app.session.profile.name, format)


def _in_start_folder(name: str) -> str:
    return str(browsing.start_folder() / name)
