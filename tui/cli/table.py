"""Plain aligned tables. rich's own take seconds for a library of thousands of films."""

import operator
import shutil
import sys
import textwrap
from collections.abc import Mapping, Sequence
from itertools import zip_longest

import click
from rich.cells import cell_len, set_cell_size

from engine.core.text import printable

_GAP = "  "
_NARROWEST = 14
_FIRST_TO_SHRINK = "Genres"


def print_table(rows: Sequence[Mapping[str, object]], notes: Sequence[str] = ()) -> None:
    """Align rows under their keys, leaving out empty columns. A note goes under its row."""
    columns = []
    for heading in rows[0] if rows else ():
        cells = ["" if row[heading] is None else printable(str(row[heading])) for row in rows]
        if any(cells):
            columns.append([printable(heading), *cells])
    if not columns:
        return
    # A pipe gets every character. A terminal gets rows that fit on its lines.
    screen = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    widths = _widths(columns, screen)
    headings = [column[0] for column in columns]
    header, *lines = (_row_text(cells, widths, headings) for cells in zip(*columns, strict=True))
    indent = " " * widths[0] + _GAP * 2
    for index, note in enumerate(notes):
        if note:
            text = textwrap.fill(
                printable(note), screen, initial_indent=indent, subsequent_indent=indent
            )
            lines[index] += "\n" + click.style(text, dim=True)
    click.secho(header, bold=True)
    click.echo("\n".join(lines))


def _widths(columns: Sequence[Sequence[str]], screen: int) -> list[int]:
    widths = [max(map(_width, column)) for column in columns]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > screen and max(widths) > _NARROWEST:
        wide = (at for at, width in enumerate(widths) if width > _NARROWEST)
        widths[max(wide, key=lambda at: (columns[at][0] == _FIRST_TO_SHRINK, widths[at]))] -= 1
    return widths


def _row_text(cells: Sequence[str], widths: Sequence[int], headings: Sequence[str]) -> str:
    """Long cells wrap, since a title cut short can read as another: Episode I for Episode IV."""
    if "".join(cells).isascii() and all(map(operator.le, map(len, cells), widths)):
        return _GAP.join(map(str.ljust, cells, widths)).rstrip()  # nearly every row, and quick
    pieces = [
        [cell]
        if len(cell) <= width or heading == _FIRST_TO_SHRINK
        else textwrap.wrap(cell, width, subsequent_indent=_GAP * 2)
        for cell, width, heading in zip(cells, widths, headings, strict=True)
    ]
    lines = zip_longest(*pieces, fillvalue="")
    return "\n".join(_GAP.join(map(_fitted, line, widths)).rstrip() for line in lines)


def _width(cell: str) -> int:
    return len(cell) if cell.isascii() else cell_len(cell)


def _fitted(cell: str, width: int) -> str:
    spare = width - _width(cell)
    return cell + " " * spare if spare >= 0 else set_cell_size(cell, width - 1) + "…"
