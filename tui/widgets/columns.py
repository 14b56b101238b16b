"""The columns of a table, and fitting their cells to a width in terminal cells."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from rich.cells import cell_len, set_cell_size

from engine.core.text import printable

T = TypeVar("T")
_SAMPLE = 20
TONES = ("quiet", "stars", "accent", "up", "down")
Runs = list[tuple[str, str]]
"""Pieces of text, each with one of the `TONES` or none."""
Cell = str | tuple[str, ...] | Runs
"""A tuple holds items, such as genres, of which as many are shown as fit whole."""


@dataclass(frozen=True)
class Column(Generic[T]):
    heading: str
    cell: Callable[[T], Cell]
    width: int = 0
    share: int = 0
    """The column's part of the room that fixed widths leave."""
    tone: str = ""
    right: bool = False
    needs: int = 0
    """The column is left out of a table narrower than this."""
    shorten: Callable[[str, int], str] | None = None
    """For text that is too long, before its end is cut off."""
    yields: bool = False
    """It stands next to the title, and gives its room to one that is too long."""
    optional: bool = False
    """It is left out where it would be empty, in favour of `otherwise` if there is one."""
    otherwise: "Column[T] | None" = None

    def for_rows(self, rows: Sequence[T]) -> "Column[T] | None":
        if not self.optional or any(map(self.cell, rows)):
            return self
        return self.otherwise and self.otherwise.for_rows(rows)

    def without_heading(self) -> "Column[T]":
        return replace(
            self, heading="", otherwise=self.otherwise and self.otherwise.without_heading()
        )

    def fit(self, cell: Cell, width: int) -> Runs:
        """Cut or pad to exactly `width`."""
        if isinstance(cell, tuple):
            cell = _as_many_as_fit(cell, width)
        fitted = []
        for words, tone in [(cell, self.tone)] if isinstance(cell, str) else cell:
            words = printable(words)
            if self.shorten and cell_len(words) > width:
                words = self.shorten(words, width)
            if cell_len(words) > width:
                words = set_cell_size(words, width - 1) + "…" if width else ""
            width -= cell_len(words)
            fitted.append((words, tone))
        # In its neighbour's tone, since every change of tone costs time to paint.
        padding = " " * width, fitted[0 if self.right else -1][1] if fitted else ""
        return [padding, *fitted] if self.right else [*fitted, padding]


def side_by_side(
    widths: Sequence[tuple[Column[T], int]], cell_of: Callable[[Column[T]], Cell], gap: str
) -> Runs:
    line: Runs = []
    waiting = deque(widths)
    while waiting:
        column, width = waiting.popleft()
        cell = cell_of(column)
        while waiting and waiting[0][0].yields and not column.yields and _length(cell) > width:
            width += len(gap) + waiting.popleft()[1]
        *runs, (words, tone) = column.fit(cell, width)
        line += [*runs, (words + gap, tone)]
    return line


def arranged(columns: Sequence[Column[T]], rows: Sequence[T]) -> list[Column[T]]:
    """Without those that these rows leave empty, and with those that yield next to the title."""
    sample = [*rows[:_SAMPLE], *rows[_SAMPLE :: len(rows) // _SAMPLE + 1]]
    kept = [shown for column in columns if (shown := column.for_rows(sample))]
    firm = [column for column in kept if not column.yields]
    after_title = next((place + 1 for place, column in enumerate(firm) if column.share), 0)
    return [*firm[:after_title], *(each for each in kept if each.yields), *firm[after_title:]]


def _length(cell: Cell) -> int:
    if isinstance(cell, list):
        return sum(cell_len(words) for words, _ in cell)
    return cell_len(cell) if isinstance(cell, str) else 0


def _as_many_as_fit(items: Sequence[str], width: int) -> str:
    while len(items) > 1 and cell_len(", ".join(items)) > width:
        items = items[:-1]
    return ", ".join(items)
