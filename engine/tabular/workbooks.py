"""The filled cells of an xlsx workbook, as they are shown.

openpyxl's worksheets make up every empty cell and row before a filled one, so that one cell in
the far corner costs minutes. Its parser gives only the cells that the file holds.
"""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from engine.tabular.cells import as_text
from engine.tabular.files import MOST_COLUMNS, Limits, unpacking

Cells = tuple[int, list[str]]

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
# Formatting a whole column or sheet leaves up to a million rows of these.
_EMPTY_CELL = re.compile(rb'<c r="[^>]*/>|<c r="[^>]*></c>')
_EMPTY_ROW = re.compile(rb'<row r="[^>]*(?:/>|></row>)')


def read_tabs(data: bytes, name: str, limits: Limits) -> dict[str, list[Cells]]:
    """Each visible worksheet's rows, with their numbers."""
    from openpyxl.reader.excel import ExcelReader  # slow to import
    from openpyxl.styles.stylesheet import apply_stylesheet

    with unpacking(name), warnings.catch_warnings(action="ignore"):
        reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        limits.check_size(name, sum(each.file_size for each in reader.archive.infolist()))
        reader.read_manifest()
        reader.read_workbook()
        parts = {
            part.target: sheet.name
            for sheet, part in reader.parser.find_sheets()
            if sheet.state == "visible" and part.Type.endswith("/worksheet")
        }
        tabs = {
            tab: _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", reader.archive.read(part)))
            for part, tab in parts.items()
        }
        limits.check_rows(name, sum(xml.count(b"row>") for xml in tabs.values()))
        reader.read_strings()
        apply_stylesheet(reader.archive, reader.wb)
        return {tab: list(_rows(reader, xml)) for tab, xml in tabs.items()}


def _rows(reader: Any, xml: bytes) -> Iterator[Cells]:
    """A cell that is merged downwards counts for each of its rows."""
    from openpyxl.worksheet._reader import WorkSheetParser
    from openpyxl.worksheet.cell_range import CellRange

    book, merged_from = reader.wb, defaultdict(list)
    for area in map(CellRange, map(bytes.decode, _MERGED.findall(xml))):
        merged_from[area.min_row].append(area)
    parser = WorkSheetParser(
        io.BytesIO(xml), reader.shared_strings, True, book.epoch, book._date_formats
    )
    running: dict[int, tuple[str, int]] = {}
    for line, cells in parser.parse():
        texts = {
            cell["column"]: _as_shown(book, cell)
            for cell in cells
            if cell["value"] is not None and cell["column"] <= MOST_COLUMNS
        }
        for area in merged_from.get(line, ()):
            if area.min_col in texts:
                running[area.min_col] = texts[area.min_col], area.max_row
        if texts:
            texts |= {column: text for column, (text, last) in running.items() if line <= last}
            yield line, [texts.get(column, "") for column in range(1, max(texts) + 1)]


def _as_shown(book: Any, cell: dict[str, Any]) -> str:
    """A workbook stores 80% as 0.8."""
    if cell["data_type"] == "n" and cell["style_id"]:
        from openpyxl.cell.read_only import ReadOnlyCell

        sheet: Any = SimpleNamespace(parent=book)
        if "%" in (ReadOnlyCell(sheet, **cell).number_format or ""):
            return f"{cell['value'] * 100:g}%"
    return as_text(cell["value"])
