"""Each line of a table as what it says of one film."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import cache
from pathlib import Path

from engine.catalogue.key import FilmKey
from engine.catalogue.titles import parse_title
from engine.core.text import printable
from engine.library.entry import Marks
from engine.library.viewing import Viewing, clean_note
from engine.tabular.cells import imdb_id, is_blank, year
from engine.tabular.dates import EPOCH, names_a_day, read_dates
from engine.transfer.importing import cells, own_format, words
from engine.transfer.importing.formats import (
    OUR_FLAGS,
    OURS,
    RATING,
    SEEN,
    SKIP,
    WATCHLIST,
    Columns,
)
from engine.transfer.importing.kinds import RowKinds
from engine.transfer.importing.lines import Line
from engine.transfer.importing.questions import Question
from engine.transfer.importing.reading import TableReading
from engine.transfer.importing.scales import settle_scales

DATE_ORDERS = {"day-first": "Day first: 31/12", "month-first": "Month first: 12/31"}
_DATED = re.compile(r"\d\d|\d\D+\d+\D+\d")


@dataclass(slots=True)
class Record:
    reading: TableReading
    line: int
    title: str
    year: int | None
    kind: str
    is_film: bool | None = True
    """None where only the catalogue can tell."""
    key: FilmKey | None = None
    """None for a row that cannot be read, and `problem` then says why."""
    marks: Marks = field(default_factory=Marks)
    origin: FilmKey | None = None
    problem: str | None = None

    @property
    def watched(self) -> date | None:
        return self.marks.viewings[-1].day if self.marks.viewings else None

    @property
    def place(self) -> str:
        file = self.reading.file
        return f"{file.name}, {file.unit} {self.line}"


class RecordReader:
    def __init__(self, reading: TableReading, path: Path, is_alone: bool) -> None:
        self._reading, self._format = reading, reading.format
        self._scales, self.notes = settle_scales(reading)
        self._dates = self._read_dates()
        self._stars = cache(cells.stars)
        self._kinds = RowKinds(reading, path, is_alone)
        self.records = list(self._read_all())
        reading.answers.insist()
        self.notes += [*self._kinds.notes(), *reading.left_out()]

    def _read_all(self) -> Iterator[Record]:
        format = self._format
        for line in self._reading.lines:
            if line.left_out:
                continue
            is_film = self._kinds.is_film(line.first(format.type))
            kind = self._kinds.of(line, is_film is not False)
            if kind == SKIP:
                line.left_out = f"films marked {line.first(format.status)[:30]}"
                continue
            title, released = line.first(format.title), year(line.first(format.year))
            record = Record(self._reading, line.row.line, title, released, kind, is_film)
            try:
                self._reading.check(line)
                record.marks = self._marks(line, kind)
                key = self._key(record, line)
                record.key = _add_our_extras(record, key, line) if format is OURS else key
            except ValueError as error:
                record.problem = str(error)
            yield record

    def _marks(self, line: Line, kind: str) -> Marks:
        if kind == WATCHLIST:
            return Marks(watchlist=True)
        stars = rated_at = None
        if kind == RATING:
            given = (self._stars(line[column], scale) for column, scale in self._scales.items())
            if (stars := next(filter(None, given), None)) is None:
                raise ValueError("it has no rating")
            rated_at = self._date(line, self._format.rated)
            rated_at = rated_at if rated_at and rated_at > EPOCH else None
        day = self._day(line)
        note = clean_note(line.first(self._format.note))
        if not (day or note or self._format.is_diary):
            return Marks(stars, rated_at, seen=kind == SEEN)
        is_rewatch = words.status_of(line.first(self._format.rewatch)) == SEEN
        return Marks(stars, rated_at, viewings=(Viewing(day, stars, note, is_rewatch),))

    def _date(self, line: Line, columns: Columns) -> datetime | None:
        return next(filter(None, (self._dates.get(line[column]) for column in columns)), None)

    def _day(self, line: Line) -> date | None:
        columns = tuple(column for column in self._format.watched if names_a_day(line[column]))
        if not (moment := self._date(line, columns)):
            return None
        # Midnight stands for a bare date, which is the same everywhere.
        is_instant = self._format.in_utc and moment.time() != time.min and moment > EPOCH
        return (moment.astimezone() if is_instant else moment).date()

    def _key(self, record: Record, line: Line) -> FilmKey:
        format, title = self._format, cells.title(record.title)
        others = [cells.title(line.first(format.other_title))]
        if format.dated_titles:
            parsed = parse_title(title)
            if parsed.year and record.year in (None, parsed.year):
                record.title, record.year = title.rpartition("(")[0].strip(), parsed.year
            title, others = parsed.text, [*others, *parsed.others]
        imdb = imdb_id(line.first(format.imdb_id)) or cells.imdb_page(line.first(format.imdb_page))
        # TMDB numbers its shows apart from its films.
        tmdb = cells.whole_id(line.first(format.tmdb_id)) if record.is_film else None
        if not (title := title or others[0] or (f"tt{imdb:07}" if imdb else "")):
            raise ValueError("it has no title")
        if not (record.year or imdb or tmdb or is_blank(line.first(format.year))):
            raise ValueError(f"{line.first(format.year)[:20]!r} is not a year")
        return FilmKey(
            title,
            record.year,
            imdb,
            tmdb,
            cells.whole_id(line.first(format.number)),
            tuple(other for other in others if other and other != title),
            printable(line.first(format.link)),
            ambiguous=format.gives_years and not record.year,
        )

    def _read_dates(self) -> dict[str, datetime | None]:
        format, name, answers = self._format, self._reading.file.name, self._reading.answers
        # A column headed Watched may hold dates, or only yes and no.
        texts = filter(_DATED.search, set(self._reading.column((*format.rated, *format.watched))))
        told = answers.told("dates")
        dates = read_dates(texts, day_first=told == "day-first" if told else format.day_first)
        if dates.unclear:
            order = "day-first" if dates.day_first else "month-first"
            answers.ask(Question("dates", f"How does {name} write dates?", DATE_ORDERS), order)
            if not told:
                self.notes.append(
                    f"Dates in {name} could be day or month first, and were read as {order}."
                )
        if unread := sum(moment is None for moment in dates.by_text.values()):
            self.notes.append(
                f"Dates in {name} that make no sense: {unread}. Their films come in without one."
            )
        return dates.by_text


def _add_our_extras(record: Record, key: FilmKey, line: Line) -> FilmKey:
    record.marks = marks = own_format.marks_of(line, record.marks)
    record.origin = own_format.origin_of(line)
    if not (marks.stars or marks.viewings):
        record.kind = next(mark for mark in OUR_FLAGS if getattr(marks, mark))
    return own_format.key_of(line, key)
