"""The offer of every film up to today, with all that a person needs to say yes by one key."""

from typing import ClassVar

from textual.widgets import Static

from tui.shell import Shell
from tui.widgets.sighting import Sighting
from tui.wording import KEY, QUIET, lines, text


class UpdateOffer(Static):
    app: Shell
    DEFAULT_CSS: ClassVar[str] = (
        "UpdateOffer { display: none; height: 2; text-wrap: nowrap; text-overflow: ellipsis; }"
    )

    def __init__(self) -> None:
        super().__init__()
        self.sighting = Sighting()

    def reload(self) -> None:
        self.display = self.app.updates.is_wanted
        if self.display:
            offer = self.app.updates.offer()
            headline = text((" ^u ", KEY), (offer.title, "bold"), f": {offer.cost}")
            self.update(lines(headline, text((f"    {offer.terms}", QUIET))), layout=False)
