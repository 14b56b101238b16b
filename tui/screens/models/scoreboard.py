"""Every figure of every model and baseline, with what the chosen figure means."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import Static

from engine.evaluation.figures import CUTOFFS, LIKE_FIGURES, STAR_FIGURES, Figure, K, list_figures
from engine.evaluation.report import EvaluationReport
from tui import scores
from tui.actions import key
from tui.findings import headline
from tui.screens.models.intervals import Estimate, IntervalPlot
from tui.screens.models.view import View, name_of
from tui.wording import ACCENT, KEY, QUIET, lines, text

_FIGURE = {"shown_as": "↑↓", "family": "Choose a figure"}
_ROOMY_FROM = 110
_INTERVAL = re.compile(r"±[\d.]+")
_GLOSSARY_FROM = 43
_OF_STARS = (*STAR_FIGURES, *LIKE_FIGURES)


class Ranges(IntervalPlot):
    """The chosen figure, where there is room to draw it."""

    def allow_focus(self) -> bool:
        return False


class Scoreboard(View, can_focus=True):
    HELP = (
        "The models against simple baselines, for people that they never trained on. Models are "
        "compared on the same people, so a lead can be real even where their intervals overlap."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "step(1)", "Explain the next figure", "Figure", **_FIGURE),
        key("up,k", "step(-1)", "Explain the previous figure", "Figure", **_FIGURE),
        key("n", "next_cutoff", "Measure lists of 5, 10 or 20 films", "List length"),
    ]
    _report: EvaluationReport | None = None
    _cutoff = K
    _place = len(_OF_STARS)

    def compose(self) -> ComposeResult:
        yield Static(id="figures")
        yield Ranges()
        yield Static(id="glossary")
        yield Static(classes="note")

    def reload(self) -> None:
        self._report = self.report
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def action_step(self, direction: int) -> None:
        self._place = (self._place + direction) % len(self._figures)
        self._draw()

    def action_next_cutoff(self) -> None:
        self._cutoff = CUTOFFS[(CUTOFFS.index(self._cutoff) + 1) % len(CUTOFFS)]
        self._draw()

    @property
    def _figures(self) -> Sequence[Figure]:
        return (*_OF_STARS, *list_figures(self._cutoff))

    @property
    def _figure(self) -> Figure:
        return self._figures[self._place]

    def _draw(self) -> None:
        report, figure = self._report, self._figure
        tables, note = self.query_one("#figures", Static), self.query_one(".note", Static)
        self.set_class(report is None, "-empty")
        if report is None:
            tables.update(lines(*self.why_empty.splitlines()))
            return
        gap = [""] * self.screen.has_class("-tall")
        tables.update(
            lines(
                *([f" {headline(report, self._cutoff)}"] if gap else []),
                *gap,
                *self._table(report, "Stars", _OF_STARS),
                *gap,
                *self._table(report, f"Top {self._cutoff}", list_figures(self._cutoff)),
                *gap,
                _training(report),
            )
        )
        better = "Lower" if figure.lower_is_better else "Higher"
        meaning = text(
            (figure.label, KEY),
            f" is {figure.meaning}. {better} is better. ",
            _verdict(report, figure),
        )
        note.update(lines(meaning, text((scores.MARKS, QUIET)), text((report.split, QUIET))))
        self._draw_extras(report, figure)

    def _draw_extras(self, report: EvaluationReport, figure: Figure) -> None:
        """What only a tall terminal has room for."""
        figures = self._figures if self.size.height >= _GLOSSARY_FROM else ()
        meanings = (text((f" {f.label:11}", ACCENT), (f.meaning, QUIET)) for f in figures)
        self.query_one("#glossary", Static).update(lines(*meanings))
        ranges = self.query_one(Ranges)
        ranges.caption(f"{figure.label}, with 95% intervals")
        ranges.show(list(_estimates(report, figure)), "These people give no such figure.")

    def _table(
        self, report: EvaluationReport, title: str, figures: Sequence[Figure]
    ) -> Iterator[Content]:
        roomy = self.size.width >= _ROOMY_FROM

        def cell(name: str, figure: Figure) -> str:
            """Where there is little room, only the chosen figure has its interval."""
            score = scores.score(report, name, figure)
            return score if roomy or figure == self._figure else _INTERVAL.sub("", score)

        cells = {name: [cell(name, figure) for figure in figures] for name in report.models}
        cells = {name: row for name, row in cells.items() if any(row)}
        widths = [
            14 if roomy else 2 + max(len(f.label), *(len(row[at]) for row in cells.values()), 0)
            for at, f in enumerate(figures)
        ]
        first = 22 if roomy else 14
        heading = text((f" {title}".ljust(first), f"bold {ACCENT}"))
        for figure, width in zip(figures, widths, strict=True):
            style = f"reverse {KEY}" if figure == self._figure else QUIET
            heading += text(" ", (figure.label, style), " " * (width - 1 - len(figure.label)))
        yield heading
        for name, row in cells.items():
            yield text(
                f" {name_of(name, short=not roomy)}".ljust(first),
                *(
                    (cell.ljust(width), "$success" if cell[:1].strip() else "")
                    for cell, width in zip(row, widths, strict=True)
                ),
            )


def _estimates(report: EvaluationReport, figure: Figure) -> Iterator[Estimate]:
    for name, figures in report.models.items():
        if figure.name in figures:
            interval = report.intervals[name].get(figure.name)
            yield Estimate(name, figures[figure.name], interval, scores.score(report, name, figure))


def _training(report: EvaluationReport) -> Content:
    seconds = {name: report.models[name]["training_seconds"] for name in report.devices}
    times = " · ".join(f"{name_of(n, short=True)} {scores.duration(s)}" for n, s in seconds.items())
    devices = ", ".join(dict.fromkeys(report.devices.values()))
    return text((" Training ", f"bold {ACCENT}"), times, (f" on {devices}", QUIET))


def _verdict(report: EvaluationReport, figure: Figure) -> str:
    match [name_of(name, short=True) for name in report.leaders.get(figure.name, ())]:
        case []:
            return ""
        case [winner]:
            return f"{winner} wins."
        case [first, second]:
            return f"{first} and {second} are too close to call."
        case several:
            return f"The best {len(several)} are too close to call."
