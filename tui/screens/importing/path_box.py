"""A text box for a path, whose screen has a list that the arrow keys move in."""

from typing import ClassVar

from textual.binding import BindingType

from tui.actions import key
from tui.widgets.field import Field


class PathBox(Field):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "screen.choose", "Go ahead", "Choose"),
        key("down", "screen.step(1)", "Move down", "Move", shown_as="↑↓", family="Move"),
        key("up", "screen.step(-1)", "Move up", shown_as="↑↓", family="Move"),
    ]

    def __init__(self, path: str = "") -> None:
        super().__init__(path, "Type a path, or drop a file here", takes_slash=True)

    def select_all(self) -> None:
        """Typing goes on from the end of a path, where other boxes would replace their text."""
        self.action_end()
