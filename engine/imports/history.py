"""An export read into rows, before anything is matched or stored."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from engine import tables
from engine.catalogue.titles import parse_title
from engine.errors import UnclearError
from engine.imports import cells, kinds, sheet
from engine.imports.dates import read_dates
from engine.imports.files import File, full_path, read_files
from engine.imports.sources import OUR_FLAGS, OURS, RATING, SEEN, WATCHLIST, Columns
from engine.library.entry import FilmKey, Marks
from engine.scales import stated_scale
from engine.text import printable

SCALES = (5, 10, 100)
_DATED = re.compile(r"\d\d")


@dataclass(slots=True)
class Row:
    file: File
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
class History:
    name: str
    source: str
    rows: list[Row]
    notes: list[str]
    """What was assumed in reading it."""


def read_history(path: Path, scale: int | None = None, kind: str | None = None) -> History:
    """`scale` is a typed sheet's top rating, and `kind` is what its unrated rows are."""
    path = (path if path.exists() else full_path(path)).absolute()  # a link keeps its own name
    files = read_files(path)
    is_export = len(files) > 1 and not files[0].table.tab

    def kind_for(file: File) -> str | None:
        """Among several files or tabs, each one's own name says what it holds."""
        return None if is_export else (kinds.of_name(file.table.tab) if files[1:] else None) or kind

    readers = [_Reader(file, path, scale, kind_for(file)) for file in files]
    rows = [reader.read(row) for reader in readers for row in reader.rows]
    _tell_namesakes_apart(rows)
    site = files[0].source.name.split()[0]
    source = f"{site} export" if is_export else files[0].source.name
    notes = [note for reader in readers for note in reader.notes]
    if len(files) > 1 and not is_export:
        notes.append(f"Tabs read: {', '.join(file.table.tab for file in files)}.")
    if left_out := files[0].left_out:
        notes.append(f"Tabs left out, as they hold no list of films: {', '.join(left_out)}.")
    return History(printable(path.name), source, rows, notes)


class _Reader:
    def __init__(self, file: File, path: Path, scale: int | None, kind: str | None) -> None:
        self.file, source = file, file.source
        self.notes: list[str] = []
        # Pasting one export under another repeats the header.
        title = self._title = self._getter(source.title)
        self.rows = [row for row in file.table.rows if not self._is_header(title, row.cells)]
        self._other_title, self._year = self._getter(source.other_title), self._getter(source.year)
        self._imdb_id, self._tmdb_id = self._getter(source.imdb_id), self._getter(source.tmdb_id)
        self._number, self._link = self._getter(source.number), self._getter(source.link)
        self._type, self._date = self._getter(source.type), self._getter(source.date)
        rating = self._rating_column()
        self._rating = self._getter(rating)
        self._scale = source.scale or scale or self._sheet_scale(rating)
        self._watched = self._getter(source.watched)
        self._unrated = kind or self._kind_of_unrated(path, bool(rating))
        self._rating_place = file.table.header.index(rating[0]) if rating else None
        self._dates = self._read_dates()
        self._stars, self._is_film = cache(cells.stars), cache(cells.is_film)

    def read(self, raw: tables.Row) -> Row:
        values = raw.cells
        title, year = self._title(values), cells.year(self._year(values))
        kind = self._kind(values)
        row = Row(self.file, raw.line, title, year, kind)
        row.is_film = self._is_film(self._type(values))
        try:
            self._check_commas(values)
            row.marks = self._marks(values, kind)
            key = self._key(row, values)
            row.key = self._our_extras(row, key, values) if self.file.source is OURS else key
        except ValueError as error:
            row.problem = str(error)
        return row

    def _check_commas(self, values: list[str]) -> None:
        header, at = self.file.table.header, self._rating_place
        if len(values) > len(header):
            raise ValueError("it has more cells than the header; put quotes around commas")
        if at is None or at + 1 == len(header) or self.file.source.scale:
            return
        if sheet.is_split_at_its_comma(values[at], values[at + 1], header[at + 1]):
            raise ValueError(f"{values[at]},5 fills two cells; write {values[at]}.5")

    def _kind(self, values: list[str]) -> str:
        if not cells.is_blank(self._rating(values)):
            return RATING
        return ((status := self._watched(values)) and kinds.of_status(status)) or self._unrated

    def _marks(self, values: list[str], kind: str) -> Marks:
        if kind != RATING:
            return Marks(seen=kind == SEEN, watchlist=kind == WATCHLIST)
        stars = self._stars(self._rating(values), self._scale)
        if stars is None:
            raise ValueError("it has no rating")
        return Marks(stars, self._dates.get(self._date(values)))

    def _key(self, row: Row, values: list[str]) -> FilmKey:
        source, title = self.file.source, cells.title(row.title)
        others = [cells.title(self._other_title(values))]
        if source.dated_titles:
            parsed = parse_title(title)
            if parsed.year and row.year in (None, parsed.year):
                row.title, row.year = title.rpartition("(")[0].strip(), parsed.year
            title, others = parsed.text, [*others, *parsed.others]
        imdb_id = cells.imdb_id(self._imdb_id(values))
        # TMDB numbers its shows apart from its films.
        tmdb_id = cells.whole_id(self._tmdb_id(values)) if row.is_film else None
        if not (title := title or others[0] or (f"tt{imdb_id:07}" if imdb_id else "")):
            raise ValueError("it has no title")
        if not (row.year or imdb_id or tmdb_id or cells.is_blank(self._year(values))):
            raise ValueError(f"{self._year(values)[:20]!r} is not a year")
        return FilmKey(
            title,
            row.year,
            imdb_id,
            tmdb_id,
            cells.whole_id(self._number(values)),
            tuple(other for other in others if other and other != title),
            printable(self._link(values)),
            ambiguous=source.gives_years and not row.year,
        )

    def _our_extras(self, row: Row, key: FilmKey, values: list[str]) -> FilmKey:
        named = defaultdict(str, zip(self.file.table.header, values, strict=True))
        flags: dict[str, Any] = {
            mark: cells.flag(named[tables.column_name(heading)])
            for mark, heading in OUR_FLAGS.items()
        }
        row.marks = replace(row.marks, **flags)
        if not row.marks.stars:
            row.kind = next((mark for mark, is_set in flags.items() if is_set), row.kind)
        if row.marks == Marks():
            raise ValueError("it has no rating and no mark")
        row.origin = _read_origin(named["importedas"]) if named["importedas"] else None
        others = filter(None, map(cells.tidy_title, _read_list(named["othertitles"] or "[]")))
        return replace(key, other_titles=tuple(others), ambiguous=cells.flag(named["ambiguous"]))

    def _rating_column(self) -> Columns:
        """A second one would be somebody else's. In a sheet, Stars may be actors, and Rating PG."""
        names = [(name,) for name in self.file.source.rating if name in self.file.table.header]
        usable = (name for name in names if any(map(cells.is_rating, self._column(name))))
        return next(usable, names[0] if names else ())

    def _column(self, names: Columns) -> Iterator[str]:
        """Of the rows whose cells are in their places."""
        width = len(self.file.table.header)
        return map(self._getter(names), (row.cells for row in self.rows if len(row.cells) == width))

    def _sheet_scale(self, rating: Columns) -> int:
        if not rating:
            self.notes.append(f"{self.file.name} has no column headed Rating, so none was read.")
        elif stated := stated_scale(rating[0]):
            return stated
        column = list(self._column(rating))
        if not sheet.could_be_five_stars(column):
            question = f"{self.file.name} does not say what its ratings are out of."
            raise UnclearError(question, "scale", SCALES)
        if any(map(tables.number, column)):
            self.notes.append(f"The ratings in {self.file.name} were read as out of 5.")
        return 5

    def _kind_of_unrated(self, path: Path, has_ratings: bool) -> str:
        if not any(self._column(self.file.source.watched)):
            return kinds.of_file(self.file, path, needs_telling=bool(self.rows) and not has_ratings)
        unrated = (row.cells for row in self.rows if cells.is_blank(self._rating(row.cells)))
        return kinds.beside_statuses(self.file, map(self._watched, unrated))

    def _read_dates(self) -> dict[str, datetime | None]:
        # A column headed Watched may hold dates, or only yes and no.
        answers = {
            cell for cell in self._column(self.file.source.watched) if not _DATED.search(cell)
        }
        dates = read_dates(set(self._column(self.file.source.date)) - answers)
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

    def _getter(self, names: Columns) -> Callable[[list[str]], str]:
        header = self.file.table.header
        places = [header.index(name) for name in names if name in header]

        def first_filled(values: list[str]) -> str:
            for place in places:
                if values[place]:
                    return values[place]
            return ""

        return first_filled

    def _is_header(self, title: Callable[[list[str]], str], values: list[str]) -> bool:
        return title(values).lower().replace(" ", "") in self.file.source.title and (
            [*map(tables.column_name, values)] == self.file.table.header
        )


def _read_list(cell: str) -> list[str]:
    try:
        return [tables.as_text(value) for value in json.loads(cell)]
    except (ValueError, TypeError, RecursionError):
        raise ValueError(f"{cell[:20]!r} is not a list as movierec writes them") from None


def _read_origin(cell: str) -> FilmKey:
    title, year, imdb_id, tmdb_id, number, others, link, ambiguous = _read_list(cell)
    ids = cells.whole_id(imdb_id), cells.whole_id(tmdb_id), cells.whole_id(number)
    titles = tuple(filter(None, map(cells.title, others.split("\t"))))
    return FilmKey(
        printable(title), cells.year(year), *ids, titles, printable(link), cells.flag(ambiguous)
    )


def _tell_namesakes_apart(rows: list[Row]) -> None:
    """One file that has one title and year on two pages has two films of that name."""
    links = defaultdict(set)
    for row in rows:
        if row.key and row.key.link and row.file.source is not OURS:
            links[row.file.name, row.key.title, row.key.year].add(row.key.link)
    shared = {(title, year) for (_, title, year), pages in links.items() if len(pages) > 1}
    for row in rows:
        if row.key and (row.key.title, row.key.year) in shared:
            row.key = replace(row.key, ambiguous=True)
