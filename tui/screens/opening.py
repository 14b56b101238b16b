"""The first paint, which waits for nothing."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import Static

from engine.service.saved_list import SavedList
from tui.actions import key
from tui.screens.page import Page
from tui.widgets.for_you_list import ForYouList
from tui.widgets.search_box import SearchBox
from tui.wording import QUIET, text


class OpeningScreen(Page):
    """It has a search box of its own, so that typing can start while the data is still read."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("slash", "focus_search", "Search for a film", "Search", shown_as="/"),
        key("escape", "app.back", "Leave search"),
    ]

    def __init__(self, saved: SavedList | None) -> None:
        """A saved list stands where For you will show it."""
        super().__init__(name="for_you" if saved else None, classes="-returning" if saved else "")
        self.saved = saved

    @property
    def query_typed(self) -> str | None:
        """None unless a search has been started."""
        return self.focused.value if isinstance(self.focused, SearchBox) else None

    def compose_body(self) -> ComposeResult:
        with Vertical(classes="main"):
            yield SearchBox()
            if self.saved:
                picks = ForYouList(self.session)
                picks.can_focus, picks.reasons = False, dict(self.saved.reasons)
                yield picks
            else:
                yield Static(text(("Opening the films. Type a title to search.", QUIET)))
        if self.saved:
            yield Static(id="details-to-come", classes="pane")

    def on_mount(self) -> None:
        if self.saved:
            self.query_one(ForYouList).show(self.saved.picks)

    def reset(self) -> None:
        """What it shows stays until the next page is there."""

    def present(self, query: str) -> None:
        self.remove_class("-returning")
        self.query_one(SearchBox).start_with(query)

    def action_focus_search(self) -> None:
        self.present("")
