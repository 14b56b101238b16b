"""Films that the person has probably seen, kept out of their list and quick to rate."""

from typing import ClassVar

from textual.binding import BindingType

from engine.ranking.results import Pick
from engine.service.session import Session
from tui.actions import key
from tui.widgets import films
from tui.widgets.films import PickList


class SeenThese(PickList[Pick]):
    HELP = (
        "Films that people like you have nearly all seen, so they are kept out of your list. "
        "Rating them sharpens it, and one that you have not seen may then be recommended."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "screen.not_seen", "I have not seen it", "Not seen"),
    ]

    def __init__(self, session: Session) -> None:
        columns = (films.pick_title(session), films.director(), films.year())
        super().__init__([column.without_heading() for column in columns])
        self.display = False

    def on_mount(self) -> None:
        self.caption("Seen these?", "Tab, then 1-5 rates · s seen · n not seen")
