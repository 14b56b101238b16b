"""What every page has: the bars, and a way to keep up with the session."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, cast

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.content import Content
from textual.reactive import var
from textual.screen import Screen

from engine.core.errors import EXPECTED, describe
from engine.service.session import Session
from engine.service.snapshot import Snapshot
from tui.actions import key
from tui.shell import Shell
from tui.widgets.bars import KeyBar, StatusBar, TabBar
from tui.widgets.table import Table
from tui.wording import text

if TYPE_CHECKING:
    from textual.worker import WorkType


_TRAINING = "The first model is being trained.\nMeanwhile, press / and rate films that you know."
# These fill in after a list is shown, and put an ellipsis where their answer will go.
_WITH_OWN_SIGN = ("details", "reasons", "story")
_UNTRAINED = "There are no models for this data set yet.\nPress R to train them."


class Pane(Protocol):
    """A part of a page that can give a reason for being empty."""

    @property
    def is_blank(self) -> bool: ...

    def clear(self, placeholder: str = "") -> None: ...


class Page(Screen[None], inherit_bindings=False):
    """A subclass gives `compose_body`, and fills it in `reload`."""

    app: Shell
    BINDINGS: ClassVar[list[BindingType]] = [
        key("tab", "cycle_focus(1)", "Next pane", family="Next or previous pane"),
        key(
            "shift+tab",
            "cycle_focus(-1)",
            "Previous pane",
            shown_as="Tab",
            family="Next or previous pane",
        ),
        key("escape", "app.show('for_you')", "Go back to For you"),
    ]
    shown: var[Snapshot | None] = var(None, init=False)
    came_from: str | None = None
    """The name of the page that was left for this one."""

    @property
    def session(self) -> Session:
        return self.app.session

    @property
    def is_up_to_date(self) -> bool:
        """A page out of sight may still hold the films of a data set that is no longer active."""
        return self.shown is self.session.snapshot

    def compose(self) -> ComposeResult:
        yield TabBar()
        with Container(id="body"):
            yield from self.compose_body()
        yield StatusBar()
        yield KeyBar()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def reset(self) -> None:
        """Forget what belonged to another profile or data set, whose film ids may differ."""
        for table in self.query(Table):
            table.clear()

    def reload(self) -> None:
        """Show the session as it is now."""

    def arrive(self) -> None:
        """The page was asked for."""
        self.catch_up()
        for pane in self.query("*"):
            if sighting := getattr(pane, "sighting", None):
                sighting.appear()

    def present(self, subject: Any) -> None:
        """The page was asked to show something in particular, such as a film."""

    def catch_up(self) -> None:
        if self.session.opened.is_set():
            self.shown = self.session.snapshot

    def watch_shown(self, old: Snapshot | None, new: Snapshot) -> None:
        if old is None or old.workspace is not new.workspace:
            self.reset()
        self.reload()
        self.query(TabBar).refresh()
        for table in self.query(Table):
            table.redraw()

    def say(self, message: str | Content) -> None:
        self.query_one(StatusBar).message = text(message) if isinstance(message, str) else message
        self.show_progress()

    def show_progress(self) -> None:
        """A background job has moved on."""
        self.show_status()

    def show_status(self) -> None:
        self.query(StatusBar).refresh()

    def start(self, topic: str, work: Callable[[], Awaitable[None]]) -> None:
        """Run work in place of any earlier work on the same topic, so nothing stale is shown."""

        async def watched() -> None:
            with self.app.waits.watching():
                await work()

        run = work if topic in _WITH_OWN_SIGN else watched
        self.run_worker(cast("WorkType[None]", run), group=topic, exclusive=True)

    def consult(self, topic: str, work: Callable[[], Awaitable[None]], *panes: Pane) -> None:
        """Start work that asks the models. If there can be no answer, the panes say why."""

        def explain(reason: str) -> None:
            for pane in panes:
                pane.clear(reason)

        async def attempt() -> None:
            try:
                await work()
            except EXPECTED as error:
                explain(f"{describe(error)}\nPress R to try again.")

        self.workers.cancel_group(self, topic)
        if not self.session.ready:
            explain(_TRAINING if self.session.jobs.busy else _UNTRAINED)
            return
        for pane in panes:
            if pane.is_blank:
                pane.clear("Thinking…")
        self.start(topic, attempt)

    def action_cycle_focus(self, direction: int) -> None:
        (self.focus_next if direction > 0 else self.focus_previous)()
