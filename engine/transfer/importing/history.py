"""An export read into rows, before anything is matched or stored."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from engine.catalogue.key import FilmKey
from engine.catalogue.titles import parse_title
from engine.core.errors import UnclearError
from engine.core.text import printable
from engine.library.entry import Marks
from engine.tabular.cells import as_text, imdb_id, is_blank, number, year
from engine.tabular.dates import read_dates
from engine.tabular.headings import column_name, stated_scale
from engine.transfer.importing import cells, kinds, sheet
from engine.transfer.importing.fields import Fields
from engine.transfer.importing.files import ExportFile, full_path, read_files
from engine.transfer.importing.formats import OUR_FLAGS, OURS, RATING, SEEN, WATCHLIST

SCALES = (5, 10, 100)
_DATED = re.compile(r"\d\d")


@dataclass(slots=True)
class Record:
    file: ExportFile
    line: int
    title: str
    year: int | None
    kind: str
    key: FilmKey | None = None
    """None for a row that cannot be read, and `problem` then says why."""
    marks: Marks = field(default_factory=Marks)
    origin: FilmKey | None = None
    is_film: bool = True
    problem: str | None = None

    @property
    def place(self) -> str:
        return f"{self.file.name}, {self.file.unit} {self.line}"


@dataclass(frozen=True)
class FilmHistory:
    name: str
    source: str
    rows: list[Record]
    notes: list[str]
    """What was assumed in reading it."""


def read_history(path: Path, scale: int | None = None, kind: str | None = None) -> FilmHistory:
    """`scale` is a typed sheet's top rating, and `kind` is what its unrated rows are."""
    path = (path if path.exists() else full_path(path)).absolute()  # a link keeps its own name
    files = read_files(path)
    is_export = len(files) > 1 and not files[0].table.tab

    def kind_for(file: ExportFile) -> str | None:
        """Among several files or tabs, each one's own name says what it holds."""
        return None if is_export else (kinds.of_name(file.table.tab) if files[1:] else None) or kind

    readers = [_Reader(file, path, scale, kind_for(file)) for file in files]
    rows = [row for reader in readers for row in reader.rows]
    _tell_namesakes_apart(rows)
    site = files[0].format.name.split()[0]
    source = f"{site} export" if is_export else files[0].format.name
    notes = [note for reader in readers for note in reader.notes]
    if len(files) > 1 and not is_export:
        notes.append(f"Tabs read: {', '.join(file.table.tab for file in files)}.")
    if doubtful := _rated_twice_undated(rows):
        notes.append(
            f"Films rated twice with no dates to choose by: {doubtful:,}. The last row stands."
        )
    if left_out := files[0].left_out:
        notes.append(f"Tabs left out, as they hold no list of films: {', '.join(left_out)}.")
    return FilmHistory(printable(path.name), source, rows, notes)


class _Reader:
    def __init__(self, file: ExportFile, path: Path, scale: int | None, kind: str | None) -> None:
        self.file, self._fields = file, Fields(file)
        self._fields.check_layout()
        self.notes: list[str] = []
        self._scale = file.format.scale or scale or self._sheet_scale()
        self._dates = self._read_dates()
        self._stars, self._is_film = cache(cells.stars), cache(cells.is_film)
        self._kinds = kinds.Kinds(self._fields, path, kind)
        self.rows = [self._read(*row) for row in self._fields.rows]
        self.notes += self._kinds.notes()

    def _read(self, line: int, values: list[str]) -> Record:
        fields = self._fields
        is_film = self._is_film(fields.type(values))
        kind = self._kinds.of(line, values, is_film)
        row = Record(
            self.file, line, fields.title(values), year(fields.year(values)), kind, is_film=is_film
        )
        try:
            fields.check_row(line, values)
            row.marks = self._marks(values, kind)
            key = self._key(row, values)
            row.key = self._our_extras(row, key, values) if self.file.format is OURS else key
        except ValueError as error:
            row.problem = str(error)
        return row

    def _marks(self, values: list[str], kind: str) -> Marks:
        if kind != RATING:
            return Marks(seen=kind == SEEN, watchlist=kind == WATCHLIST)
        stars = self._stars(self._fields.rating(values), self._scale)
        if stars is None:
            raise ValueError("it has no rating")
        return Marks(stars, self._dates.get(self._fields.date(values)))

    def _key(self, row: Record, values: list[str]) -> FilmKey:
        source, title = self.file.format, cells.title(row.title)
        others = [cells.title(self._fields.other_title(values))]
        if source.dated_titles:
            parsed = parse_title(title)
            if parsed.year and row.year in (None, parsed.year):
                row.title, row.year = title.rpartition("(")[0].strip(), parsed.year
            title, others = parsed.text, [*others, *parsed.others]
        imdb = imdb_id(self._fields.imdb_id(values)) or cells.imdb_page(
            self._fields.imdb_page(values)
        )
        # TMDB numbers its shows apart from its films.
        tmdb_id = cells.whole_id(self._fields.tmdb_id(values)) if row.is_film else None
        if not (title := title or others[0] or (f"tt{imdb:07}" if imdb else "")):
            raise ValueError("it has no title")
        if not (row.year or imdb or tmdb_id or is_blank(self._fields.year(values))):
            raise ValueError(f"{self._fields.year(values)[:20]!r} is not a year")
        return FilmKey(
            title,
            row.year,
            imdb,
            tmdb_id,
            cells.whole_id(self._fields.number(values)),
            tuple(other for other in others if other and other != title),
            printable(self._fields.link(values)),
            ambiguous=source.gives_years and not row.year,
        )

    def _our_extras(self, row: Record, key: FilmKey, values: list[str]) -> FilmKey:
        named = defaultdict(str, zip(self.file.table.header, values, strict=True))
        flags: dict[str, Any] = {
            mark: cells.flag(named[column_name(heading)]) for mark, heading in OUR_FLAGS.items()
        }
        row.marks = replace(row.marks, **flags)
        if not row.marks.stars:
            row.kind = next((mark for mark, is_set in flags.items() if is_set), row.kind)
        if row.marks == Marks():
            raise ValueError("it has no rating and no mark")
        row.origin = _read_origin(named["importedas"]) if named["importedas"] else None
        others = filter(None, map(cells.tidy_title, _read_list(named["othertitles"] or "[]")))
        return replace(key, other_titles=tuple(others), ambiguous=cells.flag(named["ambiguous"]))

    def _sheet_scale(self) -> int:
        if not (rating := self._fields.rating_heading):
            self.notes.append(f"{self.file.name} has no column headed Rating, so none was read.")
            return 5
        if stated := stated_scale(rating):
            return stated
        column = list(self._fields.column((rating,)))
        if not sheet.could_be_five_stars(column):
            question = f"{self.file.name} does not say what its ratings are out of."
            raise UnclearError(question, "scale", SCALES)
        if any(map(number, column)):
            self.notes.append(f"The ratings in {self.file.name} were read as out of 5.")
        return 5

    def _read_dates(self) -> dict[str, datetime | None]:
        # A column headed Watched may hold dates, or only yes and no.
        answers = {
            cell
            for cell in self._fields.column(self.file.format.watched)
            if not _DATED.search(cell)
        }
        dates = read_dates(set(self._fields.column(self.file.format.date)) - answers)
        if dates.unclear:
            self.notes.append(
                f"Dates in {self.file.name} could be day or month first. The earlier was taken."
            )
        if unread := sum(date is None for date in dates.by_text.values()):
            self.notes.append(
                f"Dates in {self.file.name} that make no sense: {unread}. "
                "Their ratings come in without one."
            )
        return dates.by_text


def _read_list(cell: str) -> list[str]:
    try:
        return [as_text(value) for value in json.loads(cell)]
    except (ValueError, TypeError, RecursionError):
        raise ValueError(f"{cell[:20]!r} is not a list as movierec writes them") from None


def _read_origin(cell: str) -> FilmKey:
    title, released, *ids, others, link, ambiguous = _read_list(cell)
    imdb, tmdb, own = map(cells.whole_id, ids)
    titles = tuple(filter(None, map(cells.title, others.split("\t"))))
    return FilmKey(
        printable(title),
        year(released),
        imdb,
        tmdb,
        own,
        titles,
        printable(link),
        cells.flag(ambiguous),
    )


def _rated_twice_undated(rows: list[Record]) -> int:
    given = defaultdict(set)
    for row in rows:
        if row.key and row.is_film and row.marks.stars and not row.marks.rated_at:
            given[row.key].add(row.marks.stars)
    return sum(len(stars) > 1 for stars in given.values())


def _tell_namesakes_apart(rows: list[Record]) -> None:
    """One file that has one title and year on two pages has two films of that name."""
    links = defaultdict(set)
    for row in rows:
        if row.key and row.key.link and row.file.format is not OURS:
            links[row.file.name, row.key.title, row.key.year].add(row.key.link)
    shared = {(title, year) for (_, title, year), pages in links.items() if len(pages) > 1}
    for row in rows:
        if row.key and (row.key.title, row.key.year) in shared:
            row.key = replace(row.key, ambiguous=True)
