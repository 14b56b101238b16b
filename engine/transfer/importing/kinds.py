"""Whether a row is a film, and whether one without a rating was seen or is to be watched."""

import re
from collections import Counter
from functools import cache, cached_property
from pathlib import Path, PurePath

from engine.tabular.cells import is_blank
from engine.transfer.importing import words
from engine.transfer.importing.formats import RATING, SEEN, SKIP, WATCHLIST
from engine.transfer.importing.lines import MAYBE, Line
from engine.transfer.importing.questions import Question, word_of
from engine.transfer.importing.reading import TableReading

KINDS = {SEEN: "I have seen them", WATCHLIST: "I want to see them"}
STATUS_MEANINGS = {**KINDS, SKIP: "Leave them out"}
TYPE_MEANINGS = {"film": "They are films", SKIP: "They are not films"}
_DENIED = re.compile(r"(\b(not|never|to be|havent|didnt)\b.*|\bun)(watched|seen)")
_NAMES = {
    WATCHLIST: r"watch ?list|to ?watch|to see|wish ?list|backlog|up next|queue|watch later",
    SEEN: r"watched|\bseen|^likes?\b|favou?rites?\b|check ?ins?\b",
}
_DATED = re.compile(r"\d\d.*\d|\d.*\d\d")
_ASSUMED = {SEEN: "seen", WATCHLIST: "still to be watched"}


def of_name(name: str) -> str | None:
    """What the name of a file, a tab or a section says."""
    text = " ".join(re.findall(r"[a-z]+", re.sub("['’]", "", name.lower())))
    if _DENIED.search(text):
        return WATCHLIST
    named = [kind for kind, pattern in _NAMES.items() if re.search(pattern, text)]
    return named[0] if len(named) == 1 else None


class RowKinds:
    """To be asked about the rows in order. A row's own word comes first, then its section's."""

    def __init__(self, reading: TableReading, path: Path, is_alone: bool) -> None:
        """`path` is what was imported, which may be a zip or workbook with other tables too."""
        self._reading, self._path = reading, path
        self._file, self._format, self._answers = reading.file, reading.format, reading.answers
        self._by_tab = None if is_alone else of_name(self._file.table.tab)
        self._is_askable = is_alone or bool(self._file.table.tab)
        """The files of an export say by their names what they hold."""
        self._told = self._by_tab or (self._answers.told("kind") if self._is_askable else None)
        self._section: str | None = None
        self._assumed: Counter[str] = Counter()
        self._of_status, self.is_film = cache(self._read_status), cache(self._read_type)

    def of(self, line: Line, is_film: bool) -> str:
        format = self._format
        if not all(is_blank(line[column]) for column in format.rating):
            return RATING
        if self._reading.is_section(line):
            self._section = of_name(line.first(format.title)) or self._section
            return SEEN
        if (tick := line.first(format.wanted)) and self._is_ticked(tick):
            return WATCHLIST
        if not is_blank(status := line.first(format.status)):
            return self._of_status(status) if is_film else self._known(status) or SEEN
        if self._section:
            return self._section
        kind, is_assumed = self._usual
        self._assumed[kind] += is_assumed and is_film
        return kind

    def notes(self) -> list[str]:
        return [
            f"Films in {self._file.name} with no rating, taken as {_ASSUMED[kind]}: {count:,}."
            for kind, count in self._assumed.items()
            if count
        ]

    def _is_ticked(self, cell: str) -> bool:
        return words.status_of(cell) == SEEN or of_name(cell) == WATCHLIST

    def _known(self, cell: str) -> str | None:
        return self._format.statuses.get(word_of(cell)) or words.status_of(cell)

    def _read_status(self, cell: str) -> str:
        if _DATED.search(cell):
            return SEEN
        text = f"{self._file.name} marks films as {cell[:30]!r}: seen, or to be watched?"
        question = Question("word", text, STATUS_MEANINGS, cell)
        return self._answers.ask(question, self._known(cell) or self._told) or SEEN

    def _read_type(self, cell: str) -> bool | None:
        """None where only the catalogue can tell."""
        if cell == MAYBE:
            return None
        if not self._format.is_typed or not cell:
            return words.is_film(cell)
        known = words.is_surely_film(cell)
        if known and not self._answers.told("word", cell):
            return True
        text = f"{self._file.name} gives the type {cell[:30]!r}. Are those films?"
        is_sure = known is False and self._names_films
        question = Question("word", text, TYPE_MEANINGS, cell)
        return self._answers.ask(question, SKIP if is_sure else None) != SKIP

    @cached_property
    def _names_films(self) -> bool:
        """Beside Movie, TV is a type. Beside Cinema, it is where a film was seen."""
        is_headed_so = any(column.endswith("type") for column in self._format.type)
        return is_headed_so or any(
            map(words.says_film, set(self._reading.column(self._format.type)))
        )

    @cached_property
    def _named(self) -> str | None:
        file, format = self._file, self._format
        member = PurePath(self._path.name if file.table.tab else file.name)
        if "likes" in (member.parent.name, self._path.parent.name) and member.stem == "films":
            return SEEN
        by_name = of_name(member.stem) or of_name(file.table.tab)
        return by_name if format.is_any_list else format.unrated or by_name

    @cached_property
    def _usual(self) -> tuple[str, bool]:
        """What a row is that says nothing itself, and whether that is only assumed."""
        format, name = self._format, self._file.name
        if self._by_tab or (format.unrated and not format.is_any_list):
            return self._told or str(format.unrated), False
        if format.is_typed and any(self._reading.column(format.status)):
            presumed, is_assumed = WATCHLIST, True  # the others are marked as seen
        elif self._named:
            presumed, is_assumed = self._named, False
        else:
            presumed, is_assumed = format.unrated or (SEEN if format.rating else ""), True
        if presumed and not self._is_askable:
            return presumed, False
        text = f"{name} does not say if its unrated films were seen or are to be watched."
        kind = self._answers.ask(Question("kind", text, KINDS), presumed or None)
        return kind or SEEN, is_assumed and not self._told
