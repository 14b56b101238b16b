"""Finding the tables in a file, a zip or a folder."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from engine.core.errors import InputError
from engine.tabular.cells import as_text
from engine.tabular.encodings import decode_surely
from engine.tabular.files import MOST_COLUMNS, Limits, is_zip, read_file, unpacking
from engine.tabular.headings import column_name
from engine.tabular.tables import Row, Spreadsheet, Table
from engine.transfer.importing import sheet
from engine.transfer.importing.formats import EXPECTED, format_of

SIZE_LIMIT = 50_000_000
"""Bytes. A history of 7,000 films takes 0.4 MB."""
LIMITS = Limits(SIZE_LIMIT, rows=200_000)
"""For all the files of one import together."""
# Of Letterboxd, Netflix and Movary. The rest of an export is left alone, such as lists/.
_SURE_FILES = ("ratings.csv", "diary.csv", "watched.csv", "watchlist.csv", "viewingactivity.csv")
_EXPORT_FILES = (
    *("ratings.csv", "diary.csv", "reviews.csv", "history.csv", "viewingactivity.csv"),
    *("watched.csv", "likes/films.csv", "watchlist.csv", "mylist.csv"),
)
_IGNORED_FOLDERS = {"lists", "deleted", "orphaned", "__macosx"}
_TRAKT_FILE = re.compile(
    r"((ratings|watched|watchlist|history)-movies|(watched-)?history|(lists-)?watchlist)"
    r"(-\d+)?\.json"
)
_TRAKT_TYPES = ("episode", "season", "show", "person", "movie")
_SIMKL_LISTS = ("movies", "anime", "shows")
_OBJECTS_OF_AN_ITEM = 8
_PADDING = b" \t\r\n\x00\xef\xbb\xbf\xff\xfe"  # and byte-order marks, before JSON's first bracket


@dataclass(frozen=True, eq=False)
class ExportFile:
    name: str
    table: Table
    encoding: str = ""
    unit: str = "line"
    """What its rows' numbers count."""
    left_out: tuple[str, ...] = ()
    """Its workbook's other tabs that were not read."""
    rows: list[Row] = field(default_factory=list)


def full_path(path: Path) -> Path:
    try:
        return path.expanduser().resolve()
    except (RuntimeError, ValueError) as error:
        raise InputError(f"{path} is not a usable path ({error}). Give another.") from error


def read_files(path: Path, encoding: str | None = None) -> list[ExportFile]:
    files: list[ExportFile] = []
    count = 0
    for name, data in _contents(path):
        for file in _read(name, data, encoding):
            rows = list(islice(file.table.rows, LIMITS.rows - count + 1))
            LIMITS.check_rows(path.name, count := count + len(rows))
            files.append(replace(file, rows=rows))
    return files


def _contents(path: Path) -> Iterable[tuple[str, bytes]]:
    if path.is_dir():
        found = (*path.glob("*.*"), *path.glob("*/*.*"), *path.glob("*/likes/*.*"))
        sizes = {each.relative_to(path).as_posix(): each for each in found if each.is_file()}
        chosen = _choose(path.name, {name: each.stat().st_size for name, each in sizes.items()})
        return ((name, read_file(path / name, SIZE_LIMIT)) for name in chosen)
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
            return contents.items()
    return [(path.name, data)]


def is_export_folder(folder: Path) -> bool:
    return any((folder / name).is_file() for name in _SURE_FILES)


def _choose(container: str, sizes: dict[str, int]) -> list[str]:
    """The files of an export, wherever its top is, or the only one."""
    paths = {name: PurePosixPath(name.lower().replace("\\", "/")) for name in sizes}
    usable = {
        path: name
        for name, path in paths.items()
        if path.suffix in (".csv", ".json") and _IGNORED_FOLDERS.isdisjoint(path.parts)
    }
    tops = {path.parent for path in usable if path.name in _SURE_FILES}
    top = min(tops, key=lambda each: len(each.parts), default=None)
    if top is None:
        trakt = [name for name, path in paths.items() if _TRAKT_FILE.fullmatch(path.name)]
        chosen = sorted(trakt) or list(usable.values()) * (len(usable) == 1)
    elif sum(len(each.parts) == len(top.parts) for each in tops) > 1:
        raise InputError(f"{container} holds several exports. Import them one at a time.")
    else:
        chosen = [usable[top / name] for name in _EXPORT_FILES if top / name in usable]
    if not chosen:
        raise InputError(
            f"{container} holds no Letterboxd or Trakt export, nor Netflix's: expected "
            f"{', '.join(_SURE_FILES)} or ratings-movies.json. "
            "Import other files one at a time."
        )
    LIMITS.check_size(container, sum(sizes[name] for name in chosen))
    return chosen


def _read(name: str, data: bytes, encoding: str | None) -> list[ExportFile]:
    opening = data[:200].translate(None, _PADDING)
    if opening[:2] in (b"[{", b"[]", b'{"'):
        text, encoding = decode_surely(data, name, encoding)
        table = _json_table(name, text)
        is_known = format_of(table.header) or sheet.has_details(table.header)
        files = [ExportFile(name, table, encoding, "item")] if is_known else []
    else:
        files = _of_spreadsheet(name, Spreadsheet(data, name, LIMITS, encoding))
    if not files:
        raise InputError(
            f"{name} is not a film history that movierec knows. Expected {EXPECTED}. "
            "Many people's ratings go to `movierec data add`."
        )
    return files


def _of_spreadsheet(name: str, book: Spreadsheet) -> list[ExportFile]:
    """People keep a tab for each year, or one for the films seen and one for those to see."""

    def at_the_top(is_header: Callable[[list[str]], bool]) -> list[Table]:
        """Further down, such a header is too little to go by."""
        return [table for table in book.tables(is_header) if table.line <= 3]

    sure = book.tables(lambda header: format_of(header) or sheet.has_details(header))
    found = [*at_the_top(sheet.is_list), *sure] or at_the_top(sheet.could_be_header)
    by_tab = {table.tab: table for table in found}
    if len(book.tabs) <= 1:
        return [ExportFile(name, table, book.encoding) for table in by_tab.values()]
    chosen = [tab for tab in book.tabs if tab in by_tab]
    if all(tab.isdecimal() for tab in chosen):
        chosen.sort()  # years, of which the later has the last word on a film seen again
    left_out = tuple(tab for tab in book.tabs if tab not in chosen)
    return [ExportFile(f"{name}, tab {tab}", by_tab[tab], left_out=left_out) for tab in chosen]


def _json_table(name: str, text: str) -> Table:
    LIMITS.check_rows(name, max(text.count("{"), text.count("[")) // _OBJECTS_OF_AN_ITEM)
    try:
        # Each call of the hook lets other threads run, which the parser alone would not.
        items = json.loads(text, object_hook=_by_column_name)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not complete JSON ({error}). Export it again.") from error
    if items == []:  # what Trakt writes for a list that is not used
        return Table(["trakt", "type"], ["trakt", "type"], iter(()))
    if isinstance(items, dict):
        lists = (items.get(key) for key in _SIMKL_LISTS)
        items = [item for each in lists if isinstance(each, list) for item in each]
    LIMITS.check_rows(name, len(items))
    records = [_flatten(item) for item in items]
    header = [*dict.fromkeys(column for record in records for column in record)][:MOST_COLUMNS]
    return Table(header, header, _json_rows(records, header))


def _json_rows(records: list[dict[str, Any]], header: list[str]) -> Iterator[Row]:
    for place, record in enumerate(records, 1):
        yield Row(place, [as_text(record.get(column)).strip() for column in header])


def _flatten(item: object) -> dict[str, Any]:
    """Trakt and Simkl nest a title under its type, and ids under that."""
    record = _fields(item)
    kinds = [kind for kind in _TRAKT_TYPES if isinstance(record.get(kind), dict)]
    if not kinds:
        return record
    subject = _fields(record[kinds[0]])
    title = subject.get("title") or subject.get("name") or _fields(record.get("show")).get("title")
    own = {"title": title, "year": subject.get("year"), "type": kinds[0]}
    return {"trakt": None, **record, **_fields(subject.get("ids")), **own}


def _fields(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _by_column_name(fields: dict[str, Any]) -> dict[str, Any]:
    return {column_name(key): value for key, value in fields.items()}
