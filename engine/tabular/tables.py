"""The one reader of people's sheets: CSV in any separator and encoding, and xlsx.

The caller says what its header looks like. That settles the separator, the worksheets and how
many lines of title to skip, so nothing is guessed from the values.
"""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from engine.core.errors import InputError, MovierecError

SIZE_LIMIT = 100_000_000
"""Bytes of one file, or of what a zip or workbook unpacks to."""
SIDE_BY_SIDE = "Put its tables one below the other, or each on its own tab."

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_LAST_ROW_OF_A_WORKSHEET = 1_048_576
_TAB_OF_OTHER_THINGS = re.compile(
    r"(?!.*(film|movie)).*\b(tv|shows?|series|episodes?|books?|games?|albums?)\b"
)
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]\d\d)?")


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


def column_name(text: str) -> str:
    """`Your Rating`, `your_rating` and `YourRating` are all `yourrating`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def headings(header: Sequence[str], patterns: Sequence[str]) -> tuple[str, ...]:
    """The column names that fit any of the patterns. Those of an earlier pattern come first."""
    return tuple(name for pattern in patterns for name in header if re.fullmatch(pattern, name))


def number(cell: str) -> float | None:
    """A plain number with a decimal point or comma, or None."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def read_file(path: Path, limit: int = SIZE_LIMIT) -> bytes:
    try:
        check_size(path.name, path.stat().st_size, limit)
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a pipe does not say its size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    check_size(path.name, len(data), limit)
    return data


def check_size(name: str, size: int, limit: int = SIZE_LIMIT) -> None:
    if size > limit:
        raise InputError(
            f"{name} holds more than the limit of {limit / 1e6:g} MB. "
            "Check that it is the right file, or split it."
        )


def find_tables(
    data: bytes, name: str, is_header: Callable[[list[str]], object], limit: int = SIZE_LIMIT
) -> Iterator[Table]:
    """What is under the first row that `is_header` accepts, in the text or in each tab of films."""

    def under_header(rows: Iterator[Row], tab: str = "") -> Table | None:
        for row in islice(rows, _ROWS_ABOVE_HEADER):
            header = [column_name(cell) for cell in row.cells]
            if is_header(header):
                return Table(header, _padded(rows, len(header)), row.line, tab)
        return None

    if is_zip(data):
        sheets = _worksheets(data, name, limit)
        of_films = (
            (rows, tab) for rows, tab in sheets if not _TAB_OF_OTHER_THINGS.match(tab.lower())
        )
        return filter(None, (under_header(*sheet) for sheet in of_films))
    lines = io.StringIO(decode(data), newline="").readlines()
    tries = (under_header(_tidy(_records(lines, separator))) for separator in _SEPARATORS)
    return islice(filter(None, tries), 1)


def filled_tabs(data: bytes, name: str, limit: int = SIZE_LIMIT) -> list[str]:
    """The names of a workbook's worksheets that hold anything."""
    return [tab for rows, tab in _worksheets(data, name, limit) if any(rows)]


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def decode(data: bytes) -> str:
    """The text of a file, or nothing if it is not text."""
    from charset_normalizer import from_bytes

    # Lists of titles look like noise to the detector, so its opinion of the text is not asked.
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    best = min(fitting, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    return unicodedata.normalize("NFC", str(best or "")).lstrip("\ufeff")


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Turn the many ways in which a zip or workbook can be broken into one message."""
    try:
        yield
    except (MovierecError, MemoryError):
        raise
    except Exception as error:  # each decompressor and XML parser has errors of its own
        raise InputError(
            f"{name} is damaged, locked with a password, or neither a zip nor an xlsx workbook. "
            "Download it again, or save it as CSV."
        ) from error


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


def _worksheets(data: bytes, name: str, limit: int) -> Iterator[tuple[Iterator[Row], str]]:
    from openpyxl import load_workbook  # slow to import

    with unpacking(name), warnings.catch_warnings(action="ignore"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_size(name, sum(member.file_size for member in archive.infolist()), limit)
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs write wrong ones
        if sheet.sheet_state == "visible":
            yield _tidy(_cells(sheet, archive, name)), sheet.title


def _cells(sheet: Any, archive: zipfile.ZipFile, name: str) -> Iterator[Row]:
    """A cell that is merged downwards counts for each of its rows."""
    from openpyxl.worksheet.cell_range import CellRange

    with unpacking(name):
        # openpyxl tells of merged cells only in its slow mode, which holds every cell in memory.
        merged_from = defaultdict(list)
        for cells in _MERGED.findall(archive.read(sheet._worksheet_path)):
            area = CellRange(cells.decode())
            merged_from[area.min_row].append(area)
        running: dict[int, tuple[str, int]] = {}
        for line, cells in enumerate(islice(sheet.iter_rows(), _LAST_ROW_OF_A_WORKSHEET), 1):
            texts = dict(enumerate(map(_as_shown, cells), 1))
            for area in merged_from.get(line, ()):
                running[area.min_col] = texts.get(area.min_col, ""), area.max_row
            if any(texts.values()):
                texts |= {column: text for column, (text, last) in running.items() if line <= last}
                yield Row(line, [texts.get(column, "") for column in range(1, max(texts) + 1)])


def _as_shown(cell: Any) -> str:
    """A workbook stores 80% as 0.8."""
    if cell.data_type == "n" and cell.value is not None and "%" in cell.number_format:
        return f"{cell.value * 100:g}%"
    return as_text(cell.value)


def as_text(value: object) -> str:
    """A typed cell as a CSV would hold it. The film 1917 is not 1917.0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def _tidy(rows: Iterator[Row]) -> Iterator[Row]:
    for line, raw in rows:
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _padded(rows: Iterator[Row], width: int) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) < width:
            row.cells.extend([""] * (width - len(row.cells)))
        yield row
