"""The page, which holds one view at a time. A view is built when it is first shown."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from engine.evaluation.report import discard_damaged_report
from tui.actions import key
from tui.screens.models.chart_views import ColdStart, Likes, Training
from tui.screens.models.findings import Findings
from tui.screens.models.for_me import ForMe
from tui.screens.models.matrix import Matrix
from tui.screens.models.scoreboard import Scoreboard
from tui.screens.models.view import View
from tui.screens.page import Page
from tui.widgets.choices import Choices

VIEWS: dict[str, type[View]] = {
    "Scores": Scoreboard,
    "Training": Training,
    "Likes": Likes,
    "Cold start": ColdStart,
    "For me": ForMe,
    "The data": Matrix,
    "Discovery": Findings,
}
_VIEW = {"shown_as": "←→", "family": "Change the view"}


class ModelsScreen(Page):
    AUTO_FOCUS = "Scoreboard"
    CSS_PATH = "models.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "next_view(1)", "Go to the next view", "View", **_VIEW),
        key("left", "next_view(-1)", "Go to the previous view", "View", **_VIEW),
    ]
    _choice = "Scores"

    @property
    def view(self) -> View:
        return self.query_one(VIEWS[self._choice])

    def compose_body(self) -> ComposeResult:
        with Vertical(classes="main"):
            yield Choices()
            yield Scoreboard()

    def reload(self) -> None:
        if discard_damaged_report(self.session.dataset):
            self.notify("The saved report was damaged, so the models are measured again.")
            self.session.train()
        self.query_one(Choices).show({name: name for name in VIEWS}, self._choice)
        self.view.reload()

    def show_progress(self) -> None:
        super().show_progress()
        if self.session.opened.is_set():
            self.view.progressed()

    async def action_choose(self, choice: str) -> None:
        if not self.query(VIEWS[choice]):
            view = VIEWS[choice]()
            view.display = False
            await self.query_one(".main").mount(view)
        self.view.display = False
        self._choice = choice
        self.view.display = True
        self.set_focus(self.view.first_pane)
        self.reload()

    async def action_next_view(self, direction: int) -> None:
        names = list(VIEWS)
        await self.action_choose(names[(names.index(self._choice) + direction) % len(names)])
