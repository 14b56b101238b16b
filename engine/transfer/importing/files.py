"""Finding the tables in a file, a zip or a folder."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from engine.core.errors import InputError
from engine.tabular.cells import as_text
from engine.tabular.files import check_size, decode, is_zip, read_file, unpacking
from engine.tabular.headings import column_name
from engine.tabular.tables import Row, Spreadsheet, Table
from engine.transfer.importing.formats import (
    EXPECTED,
    ExportFormat,
    as_sheet,
    format_of,
    is_plain_list,
)

SIZE_LIMIT = 50_000_000
"""Bytes. A history of 7,000 films takes 0.4 MB."""
# The rest of a Letterboxd export is left alone: lists/, deleted/, orphaned/, reviews and so on.
_LETTERBOXD_FILES = ("ratings.csv", "diary.csv", "watched.csv", "likes/films.csv", "watchlist.csv")
_IGNORED_FOLDERS = {"lists", "deleted", "orphaned", "__macosx"}
_TRAKT_FILE = re.compile(r"((ratings|watched|watchlist)-movies|(lists-)?watchlist)(-\d+)?\.json")
_TRAKT_TYPES = ("episode", "season", "show", "person", "movie")
_MOST_KEYS = 200
_PADDING = b" \t\r\n\x00\xef\xbb\xbf\xff\xfe"  # and byte-order marks, before JSON's first bracket


class ExportFile(NamedTuple):
    name: str
    format: ExportFormat
    table: Table
    unit: str = "line"
    """What its rows' numbers count."""
    left_out: tuple[str, ...] = ()
    """Its workbook's other tabs that were not read."""


def full_path(path: Path) -> Path:
    try:
        return path.expanduser().resolve()
    except (RuntimeError, ValueError) as error:
        raise InputError(f"{path} is not a usable path ({error}). Give another.") from error


def read_files(path: Path) -> list[ExportFile]:
    if path.is_dir():
        found = (*path.glob("*.*"), *path.glob("*/*.*"), *path.glob("*/likes/*.*"))
        sizes = {each.relative_to(path).as_posix(): each for each in found if each.is_file()}
        chosen = _choose(path.name, {name: each.stat().st_size for name, each in sizes.items()})
        return [file for name in chosen for file in _read(name, read_file(path / name, SIZE_LIMIT))]
    data = read_file(path, SIZE_LIMIT)
    if is_zip(data):
        with unpacking(path.name):
            archive = zipfile.ZipFile(io.BytesIO(data))
            members = {each.filename: each.file_size for each in archive.infolist()}
            is_workbook = "[Content_Types].xml" in members
            chosen = [] if is_workbook else _choose(path.name, members)
            # Reading a stated number of bytes holds a member to the size that it claims.
            contents = {name: archive.open(name).read(members[name] + 1) for name in chosen}
        if contents:
            return [file for name, content in contents.items() for file in _read(name, content)]
    return _read(path.name, data)


def is_export_folder(folder: Path) -> bool:
    return any((folder / name).is_file() for name in _LETTERBOXD_FILES)


def _choose(container: str, sizes: dict[str, int]) -> list[str]:
    """The files of a Letterboxd export, wherever its top is, or of a Trakt one, or the only one."""
    paths = {name: PurePosixPath(name.lower().replace("\\", "/")) for name in sizes}
    usable = {
        path: name
        for name, path in paths.items()
        if path.suffix in (".csv", ".json") and _IGNORED_FOLDERS.isdisjoint(path.parts)
    }
    tops = {path.parent for path in usable if path.name in _LETTERBOXD_FILES}
    top = min(tops, key=lambda each: len(each.parts), default=None)
    if top is None:
        trakt = [name for name, path in paths.items() if _TRAKT_FILE.fullmatch(path.name)]
        chosen = sorted(trakt) or list(usable.values()) * (len(usable) == 1)
    elif sum(len(each.parts) == len(top.parts) for each in tops) > 1:
        raise InputError(f"{container} holds several exports. Import them one at a time.")
    else:
        chosen = [usable[top / name] for name in _LETTERBOXD_FILES if top / name in usable]
    if not chosen:
        raise InputError(
            f"{container} holds no Letterboxd or Trakt export: expected ratings.csv, diary.csv, "
            "watched.csv, watchlist.csv or ratings-movies.json. Import other files one at a time."
        )
    check_size(container, sum(sizes[name] for name in chosen), SIZE_LIMIT)
    return chosen


def _read(name: str, data: bytes) -> list[ExportFile]:
    opening = data[:200].translate(None, _PADDING)
    if opening[:2] in (b"[{", b"[]", b'{"'):
        table = _json_table(name, decode(data))
        source = format_of(table.header)
        files = [ExportFile(name, source, table, "item")] if source else []
    else:
        sheet = Spreadsheet(data, name, SIZE_LIMIT)
        files = _workbook(name, sheet) if sheet.tabs else list(islice(_sheets(name, sheet), 1))
    if not files:
        raise InputError(
            f"{name} is not a film history that movierec knows. Expected {EXPECTED}. "
            "Many people's ratings go to `movierec data add`."
        )
    return files


def _sheets(name: str, sheet: Spreadsheet) -> Iterator[ExportFile]:
    """The surest readings come first."""
    for table in sheet.tables(format_of):
        yield ExportFile(name, format_of(table.header) or as_sheet(table.header), table)
    for table in sheet.tables(is_plain_list):
        if table.line <= 3:  # further down, such a header is too little to go by
            yield ExportFile(name, as_sheet(table.header), table)


def _workbook(name: str, sheet: Spreadsheet) -> list[ExportFile]:
    """People keep a tab for each year, or one for the films seen and one for those to see."""
    tabs, by_tab = sheet.tabs, dict[str, ExportFile]()
    for file in _sheets(name, sheet):
        by_tab.setdefault(file.table.tab, file)
    if len(tabs) == 1:
        return list(by_tab.values())
    chosen = [tab for tab in tabs if tab in by_tab]
    if all(tab.isdecimal() for tab in chosen):
        chosen.sort()  # years, of which the later has the last word on a film seen again
    left_out = tuple(tab for tab in tabs if tab not in chosen)
    return [by_tab[tab]._replace(name=f"{name}, tab {tab}", left_out=left_out) for tab in chosen]


def _json_table(name: str, text: str) -> Table:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not complete JSON ({error}). Export it again.") from error
    if items == []:  # what Trakt writes for a list that is not used
        return Table(["trakt"], iter(()))
    records = [_flatten(item) for item in items] if isinstance(items, list) else []
    header = list(dict.fromkeys(column for record in records for column in record))[:_MOST_KEYS]
    return Table(header, _json_rows(records, header))


def _json_rows(records: list[dict[str, Any]], header: list[str]) -> Iterator[Row]:
    for place, record in enumerate(records, 1):
        yield Row(place, [as_text(record.get(column)).strip() for column in header])


def _flatten(item: object) -> dict[str, Any]:
    """Trakt nests a title under its type, and ids under that."""
    record = _fields(item)
    kinds = [kind for kind in _TRAKT_TYPES if isinstance(record.get(kind), dict)]
    if not kinds:
        return record
    subject = _fields(record[kinds[0]])
    title = subject.get("title") or subject.get("name") or _fields(record.get("show")).get("title")
    own = {"title": title, "year": subject.get("year"), "type": kinds[0]}
    return {"trakt": None, **record, **_fields(subject.get("ids")), **own}


def _fields(value: object) -> dict[str, Any]:
    pairs = value.items() if isinstance(value, dict) else ()
    return {column_name(key): field for key, field in pairs}
