"""What pages, dialogs and widgets may ask of the app. It imports none of them."""

from textual.content import Content

from engine.service.session import Session
from engine.service.updates import Updates
from tui.keyboard import OrderedKeysApp
from tui.waits import Waits


class Shell(OrderedKeysApp):
    session: Session
    updates: Updates
    waits: Waits

    def say(self, message: str | Content) -> None:
        """Put a line in the status bar."""
        raise NotImplementedError

    async def action_show(self, name: str, subject: object = None) -> None:
        """Close any dialogs and show a page, whose `present` is given the subject if any."""
        raise NotImplementedError

    async def go_home(self) -> None:
        raise NotImplementedError
