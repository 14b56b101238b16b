"""Figures drawn with their intervals, on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass

from tui import scores
from tui.screens.models.view import name_of
from tui.widgets.columns import Cell, Column
from tui.widgets.table import Table


@dataclass(frozen=True)
class Estimate:
    name: str
    value: float
    interval: Sequence[float] | None
    written: str
    """The figure in text, with its mark."""

    @property
    def ends(self) -> Sequence[float]:
        return self.interval or (self.value, self.value)


def toned(written: str) -> Cell:
    return [(written, "up" if written.startswith((scores.WINS, scores.TIES)) else "")]


class IntervalPlot(Table[Estimate]):
    def __init__(self, *more: Column[Estimate]) -> None:
        self._plot = Column("", self._draw, share=1)
        columns = [
            Column[Estimate]("", lambda row: name_of(row.name), 20),
            Column[Estimate]("", lambda row: toned(row.written), 12),
            *more,
            self._plot,
        ]
        super().__init__(columns, lambda row: row.name)

    def _draw(self, row: Estimate) -> Cell:
        width = dict(self.widths())[self._plot]
        ends = [end for other in self.rows for end in (*other.ends, other.value)]
        low, span = min(ends), max(ends) - min(ends) or 1
        left, right, middle = (
            round((x - low) / span * (width - 1)) for x in (*row.ends, row.value)
        )
        signs = {left: ("├", "accent"), right: ("┤", "accent"), middle: ("●", "stars")}
        return [signs.get(x, ("─" if left < x < right else " ", "accent")) for x in range(width)]
