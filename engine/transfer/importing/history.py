"""An export read into records, before anything is matched or stored."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from engine.core.errors import InputError
from engine.core.text import printable
from engine.tabular.encodings import WESTERN, EncodingError
from engine.transfer.importing.files import ExportFile, full_path, read_files
from engine.transfer.importing.formats import OURS
from engine.transfer.importing.questions import Answers, Given, Question, Remembered, UnclearError
from engine.transfer.importing.reading import TableReading
from engine.transfer.importing.records import Record, RecordReader

_ENCODINGS = {WESTERN: "Western European", "cp1250": "Central European", "cp1254": "Turkish"}
"""Those that can pass for the first."""


@dataclass(frozen=True)
class FilmHistory:
    name: str
    source: str
    rows: list[Record]
    notes: list[str]
    """What was assumed in reading it."""
    settled: list[Question]
    """Every choice that went into reading it, each of which can be made otherwise."""
    to_remember: Remembered

    def columns(self) -> dict[str, str | None]:
        """The part that each of a typed sheet's columns plays."""
        return {each.subject: each.answer for each in self.settled if each.option == "column"}

    def columns_line(self) -> str:
        read = ", ".join(f"{heading}={part}" for heading, part in self.columns().items())
        return read and f"Columns: {read}."


def read_history(
    path: Path, given: Given | None = None, remembered: Remembered | None = None
) -> FilmHistory:
    """Raises UnclearError for what neither the file nor the answers settle."""
    given, remembered = given or {}, remembered or {}
    path = (path if path.exists() else full_path(path)).absolute()  # a link keeps its own name
    try:
        files = read_files(path, given.get("encoding"))
    except EncodingError as error:
        examples = ", ".join(f"{name} {text}" for name, text in [*error.samples.items()][:3])
        text = f"{path.name} is not in UTF-8. Which encoding reads right: {examples}?"
        raise UnclearError([Question("encoding", text, error.samples)]) from None
    readings = [
        TableReading(file, Answers(given, remembered.get(_header(file), {}))) for file in files
    ]
    _check_columns(readings, given)
    person = _whose(path.name, readings)
    for reading in readings:
        reading.keep_to(person)
    readers = [RecordReader(reading, path, len(files) == 1) for reading in readings]
    rows = [record for reader in readers for record in reader.records]
    _tell_namesakes_apart(rows)
    source = readings[0].format.name
    if len(files) > 1 and not files[0].table.tab:
        source = f"{source.split()[0]} export"
    notes = [*(note for reader in readers for note in reader.notes), *_notes(readings, rows)]
    asked = {key: each for reading in readings for key, each in reading.answers.asked.items()}
    if {WESTERN, given.get("encoding")} & {file.encoding for file in files}:
        encoding = given.get("encoding", WESTERN)
        choices = {encoding: encoding} | _ENCODINGS
        asked["encoding"] = Question("encoding", "Which encoding?", choices, answer=encoding)
    lasting = {_header(each.file): each.answers.lasting() for each in readings}
    to_remember = {header: answers for header, answers in lasting.items() if answers}
    return FilmHistory(printable(path.name), source, rows, notes, [*asked.values()], to_remember)


def _header(file: ExportFile) -> str:
    return ",".join(file.table.header)


def _check_columns(readings: list[TableReading], given: Given) -> None:
    sheets = [each for each in readings if each.format.is_typed]
    labels = {name: label for each in sheets for name, label in each.labels.items()}
    for option, _, name in (key.partition(" ") for key in given):
        if option == "column" and not sheets:
            format = readings[0].format.name
            raise InputError(f"This file's columns are known ({format}). Leave out --column.")
        if option == "column" and name not in labels:
            raise InputError(
                f"No column is headed {name}. Choose from: {', '.join(labels.values())}."
            )


def _whose(name: str, readings: list[TableReading]) -> str | None:
    """One account or sheet may hold a whole household."""
    naming = [reading for reading in readings if reading.format.person]
    people = {who.casefold(): who for each in naming for who in each.column(each.format.person)}
    if not people:
        return None
    answers, names = naming[0].answers, ", ".join(people.values())[:200]
    if (told := answers.given.get("person")) and told.casefold() not in people:
        raise InputError(f"{name} has nobody named {told}. Choose from: {names}.")
    if len(people) == 1:
        return None
    text = f"{name} holds the films of several people or profiles. Whose are to be imported?"
    return answers.require(Question("person", text, {who: who for who in people.values()}))


def _notes(readings: list[TableReading], rows: list[Record]) -> Iterator[str]:
    files = [reading.file for reading in readings]
    if len(files) > 1 and files[0].table.tab:
        yield f"Tabs read: {', '.join(file.table.tab for file in files)}."
    if western := [file.name for file in files if file.encoding == WESTERN]:
        yield f"The encoding of {', '.join(western)} was taken to be Windows-1252."
    if recalled := dict.fromkeys(flag for each in readings for flag in each.answers.recalled()):
        yield f"As you chose before for this header: {' '.join(recalled)}."
    if doubtful := _rated_twice_undated(rows):
        yield f"Films rated twice with no dates to choose by: {doubtful:,}. The last row stands."
    if left_out := files[0].left_out:
        yield f"Tabs left out, as they hold no list of films: {', '.join(left_out)}."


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
        if row.key and row.key.link and row.reading.format is not OURS:
            links[row.reading, row.key.title, row.key.year].add(row.key.link)
    shared = {(title, year) for (_, title, year), pages in links.items() if len(pages) > 1}
    for row in rows:
        if row.key and (row.key.title, row.key.year) in shared:
            row.key = replace(row.key, ambiguous=True)
