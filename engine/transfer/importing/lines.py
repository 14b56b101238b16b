"""A table's rows with their cells by name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.tabular.tables import Row

MAYBE = "perhaps a film"
"""The type of a row that is kept only if the catalogue knows it."""


@dataclass(slots=True)
class Line:
    row: Row
    cells: dict[str, str]
    """Only those that are filled."""
    left_out: str = ""
    """What it is one of, if it says nothing about what the person has seen."""

    def __getitem__(self, name: str) -> str:
        return self.cells.get(name, "")

    def first(self, names: Iterable[str]) -> str:
        for name in names:
            if name in self.cells:
                return self.cells[name]
        return ""


def named(header: Sequence[str], row: Row) -> Line:
    """Of two columns with one name, the first is read."""
    pairs = [pair for pair in zip(header, row.cells, strict=False) if pair[1]]
    return Line(row, dict(reversed(pairs)))
