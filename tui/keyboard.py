"""Keys take effect strictly in the order in which they were typed, and a title is never keys."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from textual import events
from textual.app import App
from textual.binding import ActiveBinding
from textual.dom import DOMNode
from textual.message import Message
from textual.widgets import Input

from engine.core.errors import EXPECTED, describe
from tui.layouts import in_latin, is_modifier, name_of, typed_text
from tui.strokes import TYPING_SECONDS, Stroke, Strokes

GLANCE_SECONDS = 0.05
_QUIT_KEYS = ("ctrl+q", "ctrl+c")
_QUIT_WITHIN_SECONDS = 10


class OrderedKeysApp(App[None]):
    """Textual lets each key bubble up through the widgets' queues, so a fast typist's keys overtake
    one another: in `/alien`, the `l` reaches the list before `/` has opened search. Here each key's
    action has finished before the next key is looked at.
    """

    def __init__(self) -> None:
        super().__init__()
        self.strokes: Strokes[Any] = Strokes()
        self.last_action = ""
        """What the key before this one did, or nothing after a click."""
        self.input_time = 0.0
        """When the key or click that is being acted on was made, by `time.perf_counter`."""
        self._is_quitting = False

    def is_held_up(self, action: asyncio.Task[Any]) -> bool:
        """Whether the action is waiting for another program, which later keys must not."""
        return False

    async def get_ready(self, action: str) -> None:
        """Called before a key is given its meaning. Later keys wait for as long as it takes."""

    def checkpoint(self) -> Any:
        """The state that `take_back` returns to."""

    async def take_back(self, checkpoint: Any) -> None:
        """Undo what keys have changed since, because they were never meant as shortcuts."""

    async def search_for(self, text: str, checkpoint: Any) -> None:
        """A title is being typed. The keys since the checkpoint were its start."""

    def post_message(self, message: Message) -> bool:
        """Quitting lets the keys before it finish, but does not wait on them for ever."""
        if isinstance(message, events.Key) and name_of(message) in _QUIT_KEYS:
            asyncio.get_running_loop().call_later(_QUIT_WITHIN_SECONDS, self.exit)
        return super().post_message(message)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste):
            if isinstance(event, events.MouseDown) and not event.is_forwarded:
                self.last_action = ""
                self.strokes.clear()
            await super().on_event(event)
        # A forwarded key had no action when it was typed, and must not find one now.
        elif not event.is_forwarded:
            self.app_focus, self.input_time = True, event.time
            if isinstance(event, events.Paste):
                await self._paste(" ".join(event.text.splitlines()))
            elif not is_modifier(event) and not await self._press(event):
                await super().on_event(event)

    async def perform(self, action: str, node: DOMNode) -> bool:
        """Run an action, and say whether there was one."""
        await self.get_ready(action)
        if self.return_code is not None:
            return True
        was_run = await self._see_through(self.run_action(action, node))
        self.last_action = action
        return was_run is not False

    async def _see_through(self, work: Awaitable[object]) -> object:
        task = asyncio.create_task(self._reporting(work))
        await asyncio.wait([task], timeout=GLANCE_SECONDS)
        while not (task.done() or self.is_held_up(task)) and self.return_code is None:
            await asyncio.wait([task], timeout=GLANCE_SECONDS)
        return task.result() if task.done() else self.run_worker(task, group="held up")

    async def _reporting(self, work: Awaitable[object]) -> object:
        """An error that the person can put right is shown, and the app goes on."""
        try:
            return await work
        except EXPECTED as error:
            self.notify(describe(error), severity="error")
            return None

    async def _paste(self, text: str) -> None:
        self.strokes.clear()
        if isinstance(box := self.focused, Input):
            box.replace(text, *box.selection)
        elif text.strip() and not self.screen.is_modal:
            await self._see_through(self.search_for(text.strip(), self.checkpoint()))

    async def _press(self, event: events.Key) -> bool:
        if not self._box_for(event):
            active = self._binding_of(event)
            await self.get_ready(active.binding.action if active else "")
        box = self._box_for(event)
        active = None if box else self._binding_of(event)
        action, text = active.binding.action if active else "", typed_text(event)
        if not text:
            self.strokes.clear()
            if event.key == "enter":
                self.strokes.enter(event.time)
        elif await self._is_part_of_title(text, action, event.time, in_box=bool(box)):
            return True
        if box:
            box.replace(text, *box.selection)
        elif action == "quit" and text:  # unless this is the q of Quiz Show
            self._is_quitting = True
            self.set_timer(TYPING_SECONDS, self._quit_unless_typing)
        else:
            return active is not None and await self.perform(action, active.node)
        return True

    async def _is_part_of_title(self, text: str, action: str, time: float, in_box: bool) -> bool:
        stroke = Stroke(text, in_latin(text), action, time, self.checkpoint())
        title = self.strokes.add(stroke, on_page=not self.screen.is_modal, in_box=in_box)
        if title:
            self.last_action, self._is_quitting = "", False
            typed = "".join(stroke.text for stroke in title).lstrip()
            await self._see_through(self.search_for(typed, title[0].before))
            await self._see_through(self.take_back(title[0].before))
        elif not in_box and (repeat := self.strokes.first_repeat):
            await self._see_through(self.take_back(repeat.before))
        return bool(title)

    def _quit_unless_typing(self) -> None:
        if self._is_quitting:
            self.exit()

    def _box_for(self, event: events.Key) -> Input | None:
        box, text = self.focused, typed_text(event)
        if text and isinstance(box, Input) and box.check_consume_key(name_of(event), text):
            return box
        return None

    def _binding_of(self, event: events.Key) -> ActiveBinding | None:
        return self.screen.active_bindings.get(name_of(event))
