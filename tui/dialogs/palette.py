"""Every action that applies, found by typing.

Textual's own palette matches in the background, so Enter in a burst of typing finds nothing.
"""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.fuzzy import Matcher
from textual.screen import Screen

from tui.actions import available, key
from tui.dialogs.dialog import Dialog
from tui.widgets.columns import Column
from tui.widgets.field import Field
from tui.widgets.table import Table

Command = tuple[DOMNode, Binding]
_MOVE = {"shown_as": "↑↓", "family": "Move"}
_LONGEST_QUERY = 40


class CommandBox(Field):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "screen.run", "Run the highlighted command", "Run"),
        key("down", "screen.step(1)", "Move down", "Move", **_MOVE),
        key("up", "screen.step(-1)", "Move up", "Move", **_MOVE),
    ]


class PaletteDialog(Dialog):
    AUTO_FOCUS = "CommandBox"

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__("Commands")
        # Moving the cursor is what is least often wanted here.
        self._commands = sorted(available(screen), key=lambda it: it[0] is screen.focused)
        self._typed: str | None = None
        self._table = Table[Command](
            [
                Column("", lambda command: command[1].tooltip, share=1),
                Column(
                    "", lambda command: command[1].key_display or "", 9, tone="stars", right=True
                ),
            ]
        )
        self._table.can_focus = False

    def compose_body(self) -> ComposeResult:
        yield CommandBox(placeholder="Type what you want to do")
        yield self._table

    def on_mount(self) -> None:
        self._match()

    def on_input_changed(self) -> None:
        self._match()

    def action_step(self, rows: int) -> None:
        self._match()
        self._table.action_step(rows)

    async def action_run(self) -> None:
        self._match()
        if command := self._table.current:
            await self.action_close()
            await self.app.perform(command[1].action, command[0])

    def _match(self) -> None:
        typed = self.query_one(CommandBox).value.strip()[:_LONGEST_QUERY]
        if typed != self._typed:
            self._typed, score = typed, Matcher(typed).match
            found = self._commands
            if typed:
                found = [command for command in found if score(command[1].tooltip)]
                found.sort(key=lambda command: -score(command[1].tooltip))
            self._table.rewind()
            self._table.show(found, "No command matches. Try another word.")
