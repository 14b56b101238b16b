"""The data that the models learn from, and the person's place in it."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from engine.core.errors import EXPECTED, describe
from engine.core.stars import LEVELS
from engine.core.text import count
from engine.datasets.dataset import Dataset
from engine.evaluation.matrix import Overview, describe_matrix
from tui import wording
from tui.screens.models.view import View
from tui.widgets.lines import set_caption
from tui.wording import ACCENT, KEY, QUIET, STARS, lines, text

# The highest stars that each shade stands for.
_SHADES = {0: "·", 2.5: "░", 3.5: "▒", 4.5: "▓", 5: "█"}
_KEY = "· unrated  ░ to 2½★  ▒ to 3½★  ▓ to 4½★  █ 5★"
_LABEL_WIDTH = 8
_BAR_WIDTH = 6


class HeatMap(Widget):
    _overview: Overview | None = None
    _mine: Mapping[int, float] = {}

    def show(self, overview: Overview | None, mine: Mapping[int, float]) -> None:
        self._overview, self._mine = overview, mine
        self.refresh()

    def render(self) -> Content:
        if self._overview is None:
            return Content()
        width, height = self.size
        cell = 2 if width >= 2 * _LABEL_WIDTH + 100 else 1
        films = self._overview.movie_ids[: max(width - _LABEL_WIDTH, 0) // cell]
        users = list(self._overview.corner.items())[: max(height - 1, 0)]
        mine = [self._mine.get(movie_id, 0) for movie_id in films]
        return lines(
            text(("▶ You".ljust(_LABEL_WIDTH), KEY)) + _cells(mine, cell, STARS),
            *(
                text((f"{user:>{_LABEL_WIDTH - 1}} "[-_LABEL_WIDTH:], QUIET))
                + _cells(row[: len(films)], cell, ACCENT)
                for user, row in users
            ),
        )


class Matrix(View, can_focus=True):
    HELP = "The ratings of the active data set. Press d to change it."
    _read: tuple[Dataset, Overview] | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="figures")
        yield HeatMap(classes="pane")
        yield Static(classes="note")

    def on_resize(self) -> None:
        self.reload()

    def reload(self) -> None:
        session, heat_map = self.app.session, self.query_one(HeatMap)
        dataset, figures = session.dataset, self.query_one("#figures", Static)
        try:
            if self._read is None or self._read[0] is not dataset:
                self._read = dataset, describe_matrix(dataset)
        except EXPECTED as error:
            self.add_class("-empty")
            figures.update(text(describe(error)))
            return
        self.remove_class("-empty")
        overview, height = self._read[1], 6 if self.screen.has_class("-tall") else 3
        figures.update(lines(_summary(dataset, overview), *_histogram(overview.histogram, height)))
        set_caption(heat_map, "The first users by the most rated films", _KEY)
        heat_map.show(overview, session.person.ratings)
        meaning = "The models fill in the dots of your row from the patterns in everyone else's."
        split = "Every rating of the data set counts here: nothing is held out."
        self.query_one(".note", Static).update(lines(meaning, text((split, QUIET))))


def _cells(row: Sequence[float], width: int, style: str) -> Content:
    shades = (next(shade for top, shade in _SHADES.items() if stars <= top) for stars in row)
    blank = _SHADES[0]
    return text(
        *(
            (
                "".join(s.ljust(width) if is_blank else s * width for s in run),
                "$rule" if is_blank else style,
            )
            for is_blank, run in groupby(shades, blank.__eq__)
        )
    )


def _summary(dataset: Dataset, overview: Overview) -> Content:
    summary = dataset.summary
    counts = {"user": summary.users, "film": summary.films, "rating": summary.ratings}
    facts = " · ".join(count(number, noun) for noun, number in counts.items())
    return text(
        (f" {dataset.name} ", f"bold {ACCENT}"), f"{facts} · density {overview.density:.2%}"
    )


def _histogram(counts: Sequence[int], height: int) -> list[Content]:
    shares = [number / sum(counts) for number in counts]
    *bars, _ = wording.histogram(shares, height, STARS, _BAR_WIDTH)
    axes = ((f"{level:g}★" for level in LEVELS), (f"{share:.1%}" for share in shares))
    labels = [text((" ".join(label.center(_BAR_WIDTH) for label in axis), QUIET)) for axis in axes]
    return [text(" ") + line for line in (*bars, *labels)]
