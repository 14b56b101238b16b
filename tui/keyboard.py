"""Keys take effect strictly in the order in which they were typed."""

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.widgets import Input

from engine.service.failures import EXPECTED, describe


class OrderedKeysApp(App[None]):
    """Textual lets each key bubble up through the widgets' queues, so a fast typist's keys overtake
    one another: in `/alien`, the `l` reaches the list before `/` has opened search. Here each key's
    action has finished before the next key is looked at.
    """

    last_action = ""
    """What the key before this one did, or nothing after a click."""

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and event.is_forwarded:
            return  # it had no action when it was typed, and must not find one now
        if isinstance(event, events.MouseDown):
            self.last_action = ""
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.app_focus = True
            if self._type(event) or (isinstance(event, events.Key) and await self._press(event)):
                return
        await super().on_event(event)

    async def ready_for(self, action: str, node: DOMNode) -> bool:
        """Whether to run an action. Later keys wait for as long as the answer takes."""
        return True

    async def perform(self, action: str, node: DOMNode) -> bool:
        """Run an action. An error that the person can put right is shown, and the app goes on."""
        try:
            return not await self.ready_for(action, node) or await self.run_action(action, node)
        except EXPECTED as error:
            self.notify(describe(error), severity="error")
        finally:
            self.last_action = action
        return True

    def _type(self, event: events.Key | events.Paste) -> bool:
        box = self.focused
        if not isinstance(box, Input):
            return False
        if isinstance(event, events.Paste):
            box.replace(" ".join(event.text.splitlines()), *box.selection)
        elif event.character and box.check_consume_key(event.key, event.character):
            box.replace(event.character, *box.selection)
        else:
            return False
        return True

    async def _press(self, event: events.Key) -> bool:
        active = self.screen.active_bindings.get(event.key)
        return active is not None and await self.perform(active.binding.action, active.node)
