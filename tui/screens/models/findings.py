"""Discovery, films without ratings and the split by time, which are measured when first wanted."""

import asyncio
from collections.abc import Hashable, Iterator, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import Static

from engine.evaluation.figures import FIGURES, Figure
from engine.evaluation.report import EvaluationReport
from engine.reports.reports import read_further_reports, read_time_report
from tui import findings, scores
from tui.actions import key
from tui.findings import NDCG, RMSE, Finding
from tui.screens.models.view import View, name_of
from tui.wording import ACCENT, QUIET, lines, text

_SCROLL = {"shown_as": "↑↓", "family": "Scroll"}
_NAME_WIDTH, _CELL_WIDTH = 23, 14
_MEASURING = "Measuring discovery and films without ratings.\nThis is done once, and kept."
_STOPPED = "Discovery and films without ratings are not measured yet.\nPress Enter to measure them."
_TIME_OFFER = (
    "Would the lists have found what people went on to like? Press Enter to train on the earlier "
    "ratings and measure on the latest. It takes as long as training, and changes no list."
)
_TIME_RUNNING = "Training on the earlier ratings. You can go on using the app."


class Findings(View, can_focus=True):
    HELP = (
        "Whether For you leaves out what people have seen, how well a film is judged from its "
        "facts alone, and whether the lists find what people go on to like."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "turn(1)", "Scroll down", "Scroll", **_SCROLL),
        key("up,k", "turn(-1)", "Scroll up", "Scroll", **_SCROLL),
        key("enter", "measure", "Measure what is missing: last, the split by time", "Measure"),
    ]
    _job: asyncio.Task[str] | None = None
    _begun_for: Hashable = None
    """Measuring begins unasked once for each set of models, so that cancelling it lasts."""
    _lacks_further = _lacks_time = False

    def compose(self) -> ComposeResult:
        yield Static(id="figures")
        yield Static(id="findings")

    def reload(self) -> None:
        session, is_trained = self.app.session, self.report is not None
        further, by_time = read_further_reports(session.dataset), read_time_report(session.dataset)
        self._lacks_further, self._lacks_time = is_trained and not further, not by_time
        if self._lacks_further and self._begun_for != session.snapshot.models_version:
            self._begun_for, self._job = session.snapshot.models_version, session.measure()
        self.set_class(not further, "-empty")
        self.refresh_bindings()
        waiting = self.why_empty if not is_trained else _MEASURING if self._is_busy else _STOPPED
        self.query_one("#figures", Static).update("" if further else lines(*waiting.splitlines()))
        if not further:
            return
        rows = [row for finding in findings.of_further(further) for row in _section(finding)]
        if by_time:
            rows += _section(findings.of_time(by_time), (NDCG, RMSE, FIGURES["auc"]))
        else:
            offer = _TIME_RUNNING if self._is_busy else _TIME_OFFER
            rows += [_opening(findings.TIME_TITLE, offer), text()]
        self.query_one("#findings", Static).update(lines(*rows, text((scores.MARKS, QUIET))))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        can_split = self._lacks_time and not self.has_class("-empty")
        return action != "measure" or (not self._is_busy and (self._lacks_further or can_split))

    def action_turn(self, direction: int) -> None:
        self.scroll_relative(y=direction * (self.size.height // 2), animate=False)

    def action_measure(self) -> None:
        self._job = self.app.session.measure(by_time=not self._lacks_further)
        self.reload()
        self.scroll_end(animate=False)

    @property
    def _is_busy(self) -> bool:
        return self._job is not None and not self._job.done()


def _opening(title: str, words: str) -> Content:
    return text((f"{title}. ", f"bold {ACCENT}"), words)


def _section(finding: Finding, more: Sequence[Figure] = ()) -> Iterator[Content]:
    yield _opening(finding.title, finding.words)
    if finding.report.models:
        yield from _table(finding.report, finding.figures)
        yield from _table(finding.report, more)
        yield text((finding.small_print, QUIET))
    yield text()


def _table(report: EvaluationReport, figures: Sequence[Figure]) -> Iterator[Content]:
    if figures:
        labels = "".join(f" {figure.label}".ljust(_CELL_WIDTH) for figure in figures)
        yield text(" " * _NAME_WIDTH, (labels.rstrip(), QUIET))
    for name in report.models:
        cells = [scores.score(report, name, figure) for figure in figures]
        if any(cells):
            toned = ((c.ljust(_CELL_WIDTH), "$success" if c[:1].strip() else "") for c in cells)
            yield text(f"  {name_of(name)}".ljust(_NAME_WIDTH), *toned)
