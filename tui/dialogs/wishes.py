"""The wishes that a person has saved."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from engine.library.wishes import forget_wish, save_wish, saved_wishes
from tui.actions import key
from tui.dialogs.dialog import Dialog, Prompt
from tui.widgets.columns import Column
from tui.widgets.table import Table

Saved = tuple[str, str]


class SavedWishesDialog(Dialog):
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "use", "Ask for this wish", "Ask"),
        key("a", "add", "Save the current wish under a name", "Save current"),
        key("x,delete", "remove", "Forget this wish", "Forget"),
    ]

    def __init__(self, current: str, on_use: Callable[[str], Awaitable[None]]) -> None:
        super().__init__("Saved wishes")
        self._current, self._on_use = current, on_use
        self._table = Table(
            [
                Column[Saved]("Name", lambda saved: saved[0], share=1),
                Column[Saved]("Wish", lambda saved: saved[1], share=2, tone="quiet"),
            ]
        )

    def compose_body(self) -> ComposeResult:
        yield self._table

    def on_mount(self) -> None:
        self._list()

    async def action_use(self) -> None:
        if saved := self._table.current:
            await self.action_close()
            await self._on_use(saved[1])

    async def action_add(self) -> None:
        async def save(name: str) -> None:
            await self.app.session.write(lambda profile: save_wish(profile, name, self._current))
            self._list()

        hint = f"A name for “{self._current}”. Typing the name then asks for it."
        await self.app.push_screen(Prompt("Save this wish", hint, save))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "add" or bool(self._current)

    async def action_remove(self) -> None:
        if saved := self._table.current:
            await self.app.session.write(lambda profile: forget_wish(profile, saved[0]))
            self._list()

    def _list(self) -> None:
        saved = list(saved_wishes(self.app.session.snapshot.preferences).items())
        advice = (
            "Press a to save the current one." if self._current else "Press Esc, then ; to wish."
        )
        self._table.show(saved, f"No wish is saved yet.\n{advice}")
