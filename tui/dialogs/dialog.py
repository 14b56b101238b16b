"""The frame that dialogs share, and the two commonest: a yes or no, and a line of text."""

from __future__ import annotations

from collections.abc import Callable
from inspect import isawaitable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from engine.core.errors import MovierecError
from tui.actions import key
from tui.shell import Shell
from tui.widgets.bars import KeyBar
from tui.widgets.field import Field
from tui.wording import text


class Dialog(ModalScreen[None], inherit_bindings=False):
    """A subclass gives `compose_body`. It acts through callbacks, and then calls `action_close`."""

    app: Shell
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "close", "Close this", "Close"),
        key("slash", "app.show('search', '')", "Search for a film", shown_as="/"),
    ]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = title

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            frame.border_title = text(self._heading)
            yield from self.compose_body()
            yield KeyBar()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.app.call_later(self.action_close)

    async def action_close(self) -> None:
        if self.app.screen is self:
            await self.app.pop_screen()


class Scroller(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "scroll_down", "Scroll down", "Scroll", shown_as="↑↓", family="Scroll"),
        key("up,k", "scroll_up", "Scroll up", "Scroll", shown_as="↑↓", family="Scroll"),
    ]


class Confirm(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("y,enter", "agree", "Go ahead", "Yes"),
        key("n", "close", "Leave things as they are", "No"),
    ]

    def __init__(self, title: str, question: Content, on_yes: Callable[[], object]) -> None:
        super().__init__(title)
        self._question = question
        self._on_yes = on_yes

    def compose_body(self) -> ComposeResult:
        yield Static(self._question)

    async def action_agree(self) -> None:
        await self.action_close()
        await _finish(self._on_yes())


class Answer(Field):
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "screen.accept", "Accept", "Accept")]


class Prompt(Dialog):
    """Stays open, with the reason, for as long as `accept` raises a `MovierecError`."""

    AUTO_FOCUS = "Answer"

    def __init__(
        self,
        title: str,
        hint: str,
        accept: Callable[[str], object],
        value: str = "",
        *,
        takes_slash: bool = False,
    ) -> None:
        super().__init__(title)
        self._hint = hint
        self._accept = accept
        self._answer = Answer(value, takes_slash=takes_slash)

    def compose_body(self) -> ComposeResult:
        yield Static(text(self._hint))
        yield self._answer
        yield Static(id="problem")

    async def action_accept(self) -> None:
        try:
            await _finish(self._accept(self._answer.value.strip()))
        except MovierecError as error:
            self.query_one("#problem", Static).update(text(f"✗ {error}"))
        else:
            await self.action_close()


async def _finish(outcome: object) -> None:
    """A callback may be a plain function or a coroutine."""
    if isawaitable(outcome):
        await outcome
