"""The first paint, which waits for nothing."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from tui.actions import key
from tui.screens.page import Page
from tui.widgets.search_box import SearchBox
from tui.wording import QUIET, text


class OpeningScreen(Page):
    """It has a search box of its own, so that typing can start while the data is still read."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("slash", "focus_search", "Search for a film", "Search", shown_as="/"),
        key("escape", "app.back", "Leave search"),
    ]

    @property
    def query_typed(self) -> str | None:
        """None unless a search has been started."""
        return self.focused.value if isinstance(self.focused, SearchBox) else None

    def compose_body(self) -> ComposeResult:
        yield SearchBox()
        yield Static(text(("Opening the films. Type a title to search.", QUIET)))

    def present(self, query: str) -> None:
        self.query_one(SearchBox).start_with(query)

    def action_focus_search(self) -> None:
        self.present("")
