"""One chart in a frame, with its legend and its sentence."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static
from textual_plot import HiResMode, NumericAxisFormatter, PlotWidget

from tui.screens.models.charts import Chart, Trace
from tui.widgets.lines import set_caption
from tui.wording import lines, text

_LETTERS_A_LINE = 3
_MARGIN = 0.04


class _Labelled(NumericAxisFormatter):
    def __init__(self, labels: Mapping[float, str]) -> None:
        self._labels = labels

    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        return [self._labels[tick] for tick in ticks]


class Plot(PlotWidget, can_focus=False, inherit_bindings=False):
    def __init__(self) -> None:
        super().__init__(allow_pan_and_zoom=False)

    def on_mount(self) -> None:
        self.margin_top, self.margin_bottom, self.margin_left = 0, 1, 7

    def draw(self, chart: Chart) -> None:
        colours = self.app.theme_variables
        strokes = [stroke for trace in chart.traces for stroke in _strokes(trace, chart.stems_from)]
        self.clear()
        self.set_xlimits(*_limits(x for stroke in strokes for x in stroke.x))
        self.set_ylimits(*_limits(y for stroke in strokes for y in stroke.y))
        self.set_xticks(list(chart.ticks) or None)
        self.set_x_formatter(_Labelled(chart.ticks) if chart.ticks else NumericAxisFormatter())
        for stroke in strokes:
            self.plot(stroke.x, stroke.y, colours[stroke.colour], HiResMode.BRAILLE)
        for place, trace in enumerate(chart.traces):
            phase = (place + 0.5) / len(chart.traces)
            x, y = _letter_places(trace, phase) if chart.stems_from is None else (trace.x, trace.y)
            self.scatter(x, y, trace.letter, f"bold {colours[trace.colour]}")
        if chart.here is not None and chart.traces:
            self.add_v_line(chart.here, colours["foreground"])


class ChartPanel(Vertical):
    _chart: Chart | None = None
    _place = ""

    def compose(self) -> ComposeResult:
        yield Static(classes="legend")
        yield Plot()
        yield Static(classes="sentence")

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_later(self._draw))
        self.call_later(self._draw)

    def show(self, chart: Chart, place: str) -> None:
        if (chart, place) != (self._chart, self._place):
            self._chart, self._place = chart, place
            if self.is_mounted:
                self._draw()

    def _draw(self) -> None:
        if chart := self._chart:
            set_caption(self, chart.title, self._place)
            self.query_one(".legend", Static).update(Content("  ").join(_legend(chart)))
            self.query_one(".sentence", Static).update(lines(chart.sentence))
            self.query_one(Plot).draw(chart)


def _legend(chart: Chart) -> Iterator[Content]:
    for trace in reversed(chart.traces):
        yield text((f"{trace.letter}─", f"bold ${trace.colour}"), trace.label)


def _strokes(trace: Trace, stems_from: float | None) -> list[Trace]:
    if stems_from is None:
        return [trace]
    points = zip(trace.x, trace.y, strict=True)
    return [replace(trace, x=[x, x], y=[stems_from, y]) for x, y in points]


def _limits(values: Iterable[float]) -> tuple[float, float]:
    finite = [value for value in values if math.isfinite(value)] or [0]
    low, high = min(finite), max(finite)
    margin = max((high - low) * _MARGIN, 0.001) if high > low else 0.1
    return low - margin, high + margin


def _letter_places(trace: Trace, phase: float) -> tuple[list[float], list[float]]:
    """Points along the line. Each has its own phase, so that close lines keep their letters."""
    last = len(trace.x) - 1
    steps = [(n + phase) / _LETTERS_A_LINE * last for n in range(_LETTERS_A_LINE) if trace.x]

    def along(values: Sequence[float]) -> list[float]:
        return [values[int(s)] + s % 1 * (values[math.ceil(s)] - values[int(s)]) for s in steps]

    return along(trace.x), along(trace.y)
