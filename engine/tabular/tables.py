"""The one reader of people's sheets: CSV in any separator and encoding, and xlsx.

The caller says what its header looks like. That settles the separator, the worksheets and how
many lines of title to skip, so nothing is guessed from the values.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from operator import not_
from typing import NamedTuple

from engine.core.errors import InputError
from engine.tabular.encodings import Decoded, decode_surely
from engine.tabular.files import MOST_COLUMNS, SIZE_LIMIT, Limits, is_zip
from engine.tabular.headings import column_name
from engine.tabular.workbooks import read_tabs

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_LINES_OF_A_ROW = 5
"""On average, at most: a review takes several, and some programs leave blank ones between."""
_TAB_OF_OTHER_THINGS = re.compile(
    r"(?!.*(film|movie)).*\b(tv|shows?|series|episodes?|books?|games?|albums?)\b"
)
_WORDY_HEADING = re.compile(r".*(note|comment|review|thought|genre|director|date|watched|tag).*")

# A film's notes in our own export can pass the default of 128 KB.
csv.field_size_limit(SIZE_LIMIT)


class Row(NamedTuple):
    line: int
    """Where the row starts, as an editor or a spreadsheet counts."""
    cells: list[str]


@dataclass(frozen=True)
class Table:
    header: list[str]
    """Each name as `column_name` spells it."""
    labels: list[str]
    """The same as they were typed."""
    rows: Iterator[Row]
    """No blank rows. Only a line of text that overflows differs from the header in length."""
    line: int = 1
    """The header's."""
    tab: str = ""
    """The name of its worksheet, in a workbook."""

    def refuse_repeats(self, file_name: str, columns: Iterable[str]) -> None:
        if twice := [name for name in columns if self.header.count(name) > 1]:
            raise InputError(
                f"{file_name} has two columns headed {twice[0]}. "
                "Put its tables one below the other, or each on its own tab."
            )

    def check_fit(self, cells: list[str], rating: int | None) -> None:
        """A ValueError if a comma has split a cell, such as a 4,5 in the column `rating`."""
        if len(cells) > len(self.header):
            raise ValueError("it has more cells than the header; put quotes around commas")
        if rating is not None and cells[rating + 1 : rating + 2] == ["5"]:
            stars = cells[rating]
            if stars.isdecimal() and _WORDY_HEADING.fullmatch(self.header[rating + 1]):
                raise ValueError(f"{stars},5 fills two cells; write {stars}.5")


class Spreadsheet:
    """A CSV file or a workbook, opened once however many kinds of table are looked for."""

    def __init__(
        self, data: bytes, name: str, limits: Limits | None = None, encoding: str | None = None
    ) -> None:
        limits = limits or Limits()
        tabs = read_tabs(data, name, limits) if is_zip(data) else {}
        self.tabs = {tab: filled for tab, rows in tabs.items() if (filled := list(_tidy(rows)))}
        """Those of a workbook's worksheets that hold anything."""
        text, self.encoding = (
            Decoded("", "") if is_zip(data) else decode_surely(data, name, encoding)
        )
        # A spreadsheet writes out the empty rows that were formatted, down to its last.
        text = text.rstrip(f"{_SEPARATORS} \r\n")
        limits.check_rows(name, max(map(text.count, "\r\n")) // _LINES_OF_A_ROW)
        self._lines = io.StringIO(text, newline="").readlines()

    def tables(self, is_header: Callable[[list[str]], object]) -> list[Table]:
        """What is under the first row that `is_header` accepts, in each tab of films."""

        def under_header(rows: Iterator[Row], tab: str = "") -> Table | None:
            for line, cells in islice(rows, _ROWS_ABOVE_HEADER):
                labels = cells[:MOST_COLUMNS]
                if is_header(header := [column_name(cell) for cell in labels]):
                    # No comma splits a workbook's cell, so what is beside its table is no part.
                    is_cut = bool(tab) or len(cells) > len(labels)
                    return Table(header, labels, _fitted(rows, len(header), is_cut), line, tab)
            return None

        if self.tabs:
            of_films = (tab for tab in self.tabs if not _TAB_OF_OTHER_THINGS.match(tab.lower()))
            return [*filter(None, (under_header(iter(self.tabs[tab]), tab) for tab in of_films))]
        tries = (under_header(_tidy(_records(self._lines, each))) for each in _SEPARATORS)
        return sorted(filter(None, tries), key=lambda table: table.line)[:1]


def _records(lines: Sequence[str], separator: str) -> Iterator[Row]:
    start = 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        offset = start
        try:
            for cells in reader:
                yield Row(start + 1, cells)
                start = offset + reader.line_num
        except csv.Error:
            # A stray quote spoils its own line only, and does not swallow those after it.
            line = lines[start].rstrip()
            lenient = csv.reader(
                [line], delimiter=separator, skipinitialspace=True, escapechar="\\"
            )
            yield Row(start + 1, next(lenient))
            start += 1


def _tidy(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, cells in rows:
        filled = _to_last_filled([*map(str.strip, _to_last_filled(cells))])
        if filled and filled != ["```"]:  # the fence that comes with text pasted from a chat
            yield Row(line, filled)


def _to_last_filled(cells: list[str]) -> list[str]:
    if not cells or cells[-1]:
        return cells
    return cells[: -len([*takewhile(not_, reversed(cells))])]


def _fitted(rows: Iterator[Row], width: int, is_cut: bool) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) < width:
            yield Row(row.line, row.cells + [""] * (width - len(row.cells)))
        elif not is_cut:
            yield row
        elif any(cells := row.cells[:width]):
            yield Row(row.line, cells)
