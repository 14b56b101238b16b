"""The views that are made of plots. Each shows as many at a time as there is room for."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid
from textual.widgets import Static

from engine.evaluation.report import read_history
from tui.actions import key
from tui.screens.models.charts import Chart, cold_start_charts, like_charts, training_charts
from tui.screens.models.plot import ChartPanel
from tui.screens.models.view import View
from tui.wording import QUIET, lines, text

_PAGE = {"shown_as": "↑↓", "family": "Show the next or previous plots"}
_PANEL_WIDTH, _PANEL_HEIGHT = 60, 21
_MOST_COLUMNS, _MOST_ROWS = 3, 2


class ChartView(View, can_focus=True):
    HELP = "Each line carries the letter that it has in the legend."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "turn(1)", "Show the next plots", "Plots", **_PAGE),
        key("up,k", "turn(-1)", "Show the previous plots", "Plots", **_PAGE),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.charts: list[Chart] = []
        self._panels: list[ChartPanel] = []
        self._chosen: int | None = None
        """A chart on the page that the person turned to."""

    def make_charts(self) -> Iterable[Chart]:
        raise NotImplementedError

    def first_to_show(self) -> int:
        return 0

    def compose(self) -> ComposeResult:
        yield Static(id="figures")
        yield Grid()
        yield Static(classes="note")

    def reload(self) -> None:
        self.charts = list(self.make_charts())
        self.set_class(not self.charts, "-empty")
        self.query_one("#figures", Static).update(lines(*self.why_empty.splitlines()))
        self._arrange()

    def on_resize(self) -> None:
        self._arrange()

    def action_turn(self, direction: int) -> None:
        if pages := self._pages():
            self._chosen = pages[(pages.index(self._page()) + direction) % len(pages)][0]
            self._arrange()

    def _room(self) -> tuple[int, int]:
        columns = min(max(self.size.width // _PANEL_WIDTH, 1), _MOST_COLUMNS)
        return columns, min(max(self.size.height // _PANEL_HEIGHT, 1), _MOST_ROWS)

    def _pages(self) -> list[range]:
        columns, rows = self._room()
        places, size = range(len(self.charts)), columns * rows
        return [places[start : start + size] for start in places[::size]]

    def _page(self) -> range:
        wanted = self.first_to_show() if self._chosen is None else self._chosen
        return next((page for page in self._pages() if wanted in page), range(len(self.charts))[:1])

    def _arrange(self) -> None:
        page, grid = self._page(), self.query_one(Grid)
        grid.styles.grid_size_columns = max(min(self._room()[0], len(page)), 1)
        while len(self._panels) < len(page):
            self._panels.append(ChartPanel())
            grid.mount(self._panels[-1])
        for at, panel in enumerate(self._panels):
            panel.display = at < len(page)
            if at < len(page):
                panel.show(self.charts[page[at]], f"{page[at] + 1} of {len(self.charts)}")
        splits = [self.charts[place].split for place in page]
        self.query_one(".note", Static).update(text((max(splits, key=len, default=""), QUIET)))


class Training(ChartView):
    def make_charts(self) -> Iterable[Chart]:
        return training_charts(read_history(self.app.session.dataset))

    def first_to_show(self) -> int:
        """While training goes on, the loss of the model that it has reached."""
        losses = [at for at, chart in enumerate(self.charts) if chart.is_loss]
        return losses[-1] if losses and self.app.session.jobs.busy else 0

    def progressed(self) -> None:
        if list(self.make_charts()) != self.charts:
            self.reload()

    @property
    def why_empty(self) -> str:
        if self.app.session.jobs.busy:
            return "The curves appear here as soon as the first epoch ends."
        if self.report:
            return (
                "The record of this training was lost.\n`movierec train --force` makes a new one."
            )
        return super().why_empty


class Likes(ChartView):
    def make_charts(self) -> Iterable[Chart]:
        return like_charts(report) if (report := self.report) else ()


class ColdStart(ChartView):
    def make_charts(self) -> Iterable[Chart]:
        rating_count = len(self.app.session.person.ratings)
        return cold_start_charts(report, rating_count) if (report := self.report) else ()
