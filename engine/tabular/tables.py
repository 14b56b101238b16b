"""The one reader of people's sheets: CSV in any separator and encoding, and xlsx.

The caller says what its header looks like. That settles the separator, the worksheets and how
many lines of title to skip, so nothing is guessed from the values.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from engine.core.errors import InputError
from engine.tabular.files import SIZE_LIMIT, decode, is_zip
from engine.tabular.headings import column_name
from engine.tabular.workbooks import read_tabs

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_TAB_OF_OTHER_THINGS = re.compile(
    r"(?!.*(film|movie)).*\b(tv|shows?|series|episodes?|books?|games?|albums?)\b"
)
_WORDY_HEADING = re.compile(r".*(note|comment|review|thought|genre|director|date|watched|tag).*")


class Row(NamedTuple):
    line: int
    """Where the row starts, as an editor or a spreadsheet counts."""
    cells: list[str]


@dataclass(frozen=True)
class Table:
    header: list[str]
    """Each name as `column_name` spells it."""
    rows: Iterator[Row]
    """No blank rows. Short rows are padded, so only one that overflows differs from the header."""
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

    def __init__(self, data: bytes, name: str, limit: int = SIZE_LIMIT) -> None:
        tabs = read_tabs(data, name, limit) if is_zip(data) else {}
        self.tabs = {tab: filled for tab, rows in tabs.items() if (filled := list(_tidy(rows)))}
        """Those of a workbook's worksheets that hold anything."""
        self._lines = [] if tabs else io.StringIO(decode(data), newline="").readlines()

    def tables(self, is_header: Callable[[list[str]], object]) -> list[Table]:
        """What is under the first row that `is_header` accepts, in each tab of films."""

        def under_header(rows: Iterator[Row], tab: str = "") -> Table | None:
            for row in islice(rows, _ROWS_ABOVE_HEADER):
                header = [column_name(cell) for cell in row.cells]
                if is_header(header):
                    return Table(header, _padded(rows, len(header)), row.line, tab)
            return None

        if self.tabs:
            of_films = (tab for tab in self.tabs if not _TAB_OF_OTHER_THINGS.match(tab.lower()))
            return [*filter(None, (under_header(iter(self.tabs[tab]), tab) for tab in of_films))]
        tries = (under_header(_tidy(_records(self._lines, each))) for each in _SEPARATORS)
        return list(islice(filter(None, tries), 1))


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
            line = lines[start][: csv.field_size_limit() - 1].rstrip()
            lenient = csv.reader(
                [line], delimiter=separator, skipinitialspace=True, escapechar="\\"
            )
            yield Row(start + 1, next(lenient))
            start += 1


def _tidy(rows: Iterator[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, raw in rows:
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _padded(rows: Iterator[Row], width: int) -> Iterator[Row]:
    return (Row(line, cells + [""] * (width - len(cells))) for line, cells in rows)
