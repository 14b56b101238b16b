"""Logging a viewing with its date, stars and note, or changing one."""

from collections.abc import Awaitable, Callable
from datetime import date
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Input, Static

from engine.core.errors import InputError, MovierecError
from engine.core.stars import read_stars
from engine.library.days import NO_DAY, read_day
from engine.library.viewing import Viewing
from tui import wording
from tui.actions import key
from tui.dialogs.dialog import Answer, Dialog
from tui.wording import text

_NEW_LINE = "↵"
_FIELD = {"shown_as": "Tab", "family": "Next or previous field"}


class ViewingDialog(Dialog):
    """`is_rewatch` says what a day makes of a new viewing, until the person says otherwise."""

    CSS = """
    ViewingDialog #frame { padding-top: 0; }
    ViewingDialog Answer { margin-top: 0; border-subtitle-color: $secondary; }
    """
    AUTO_FOCUS = "#note"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("tab,down", "app.focus_next", "Go to the next field", "Next", **_FIELD),
        key("shift+tab,up", "app.focus_previous", "Go to the previous field", **_FIELD),
        key("ctrl+r", "toggle_rewatch", "Say whether you had seen it before", "Rewatch"),
    ]

    def __init__(
        self,
        title: str,
        viewing: Viewing,
        save: Callable[[Viewing], Awaitable[None]],
        is_rewatch: Callable[[date | None], bool] | None = None,
    ) -> None:
        super().__init__(title)
        self._viewing, self._save, self._is_rewatch = viewing, save, is_rewatch
        day = "today" if viewing.day == date.today() else str(viewing.day or NO_DAY)
        stars = f"{viewing.stars:g}" if viewing.stars else ""
        self._shown_note = viewing.note.replace("\n", _NEW_LINE)
        self._day = Answer(day, f"yesterday, last friday, 31 dec, or {NO_DAY}", takes_slash=True)
        self._stars = Answer(stars, "0.5 to 5, or nothing", takes_slash=True)
        self._note = Answer(self._shown_note, "What you thought, or who with", takes_slash=True)
        self._note.id = "note"

    def compose_body(self) -> ComposeResult:
        for name, field in {"Note": self._note, "Date": self._day, "Stars": self._stars}.items():
            field.border_title = name
            yield field
        yield Static(id="problem")

    def on_mount(self) -> None:
        # Typing adds to a note, where it replaces a date or stars.
        self._note.call_next(self._note.action_end)
        self._echo()

    @on(Input.Changed)
    def _echo(self) -> None:
        """Shows how the date was understood."""
        try:
            day = read_day(self._day.value)
        except InputError:
            self._day.border_subtitle = ""
            return
        if self._is_rewatch:
            self._viewing = self._viewing._replace(rewatch=self._is_rewatch(day))
        kind = "a rewatch" if self._viewing.rewatch else "first time"
        self._day.border_subtitle = text(f"{wording.day_in_full(day)} · {kind}")

    def action_toggle_rewatch(self) -> None:
        self._is_rewatch = None
        self._viewing = self._viewing._replace(rewatch=not self._viewing.rewatch)
        self._echo()

    async def action_accept(self) -> None:
        self._echo()
        note, stars = self._note.value, self._stars.value.strip()
        note = self._viewing.note if note == self._shown_note else note.replace(_NEW_LINE, "\n")
        try:
            day = read_day(self._day.value)
            given = read_stars(stars) if stars else None
            await self._save(self._viewing._replace(day=day, stars=given, note=note))
        except MovierecError as error:
            self.query_one("#problem", Static).update(text(f"✗ {error}"))
        else:
            await self.action_close()
