"""The cells of an xlsx workbook, as they are shown."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from engine.tabular.cells import as_text
from engine.tabular.files import check_size, unpacking

_LAST_ROW_OF_A_WORKSHEET = 1_048_576
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def read_tabs(data: bytes, name: str, limit: int) -> dict[str, Iterator[tuple[int, list[str]]]]:
    from openpyxl import load_workbook  # slow to import

    with unpacking(name), warnings.catch_warnings(action="ignore"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_size(name, sum(member.file_size for member in archive.infolist()), limit)
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    visible = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
    return {sheet.title: _cells(sheet, archive, name) for sheet in visible}


def _cells(sheet: Any, archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, list[str]]]:
    """A cell that is merged downwards counts for each of its rows."""
    from openpyxl.worksheet.cell_range import CellRange

    sheet.reset_dimensions()  # some programs write wrong ones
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
                yield line, [texts.get(column, "") for column in range(1, max(texts) + 1)]


def _as_shown(cell: Any) -> str:
    """A workbook stores 80% as 0.8."""
    if cell.data_type == "n" and cell.value is not None and "%" in cell.number_format:
        return f"{cell.value * 100:g}%"
    return as_text(cell.value)
