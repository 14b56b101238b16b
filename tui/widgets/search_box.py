"""The box that searches the catalogue."""

from typing import ClassVar

from textual.binding import BindingType

from tui.actions import key
from tui.widgets.field import Field


class SearchBox(Field):
    HELP = "Type part of a title. Accents, punctuation and small slips do not matter."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,down", "screen.to_results", "Go to the first result", "Results"),
    ]

    def __init__(self) -> None:
        super().__init__(placeholder="Search for a film")

    def start_with(self, query: str) -> None:
        self.value = query
        self.action_end()
        self.screen.set_focus(self)

    def select_all(self) -> None:
        """Typing goes on from the end of a title that was begun on another page."""
        self.action_end()

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # Face/Off has a slash, but no title starts with one.
        is_slash = key == "slash"
        return bool(self.value) if is_slash else super().check_consume_key(key, character)
