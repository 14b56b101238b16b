"""One table of an export, with its format settled and the lines that count."""

from collections import Counter
from collections.abc import Iterator

from engine.tabular.headings import column_name
from engine.transfer.importing import netflix, sheet
from engine.transfer.importing.files import ExportFile
from engine.transfer.importing.formats import NETFLIX_HISTORY, Columns, format_of
from engine.transfer.importing.lines import Line, named
from engine.transfer.importing.questions import Answers, word_of


class TableReading:
    def __init__(self, file: ExportFile, answers: Answers) -> None:
        self.file, self.answers = file, answers
        table = file.table
        labels = [label or f"Column {n}" for n, label in enumerate(table.labels, 1)]
        self._names = [*map(word_of, labels)]
        self.labels = dict(zip(self._names, labels, strict=True))
        # Pasting one export under another repeats the header.
        self.lines = [
            named(self._names, row) for row in file.rows if not self._is_header(row.cells)
        ]
        format = format_of(table.header)
        is_netflix = table.header == ["title", "date"] and not answers.told("kind")
        if is_netflix and netflix.is_history(file.name, self.lines):
            format = NETFLIX_HISTORY
        self.format = (
            format
            or sheet.SheetColumns(
                file.name, self.labels, [*filter(self._fits, self.lines)], answers
            ).format()
        )
        table.refuse_repeats(file.name, self.format.title)
        self._sections = {line.row.line for line in self.lines if self._is_section(line)}
        """The lines that open a section or sum one up."""

    def keep_to(self, person: str | None) -> None:
        """Drop other people's lines, and those that tell of nothing seen."""
        columns = self.format.person
        if person and columns:
            self.lines = [
                line
                for line in self.lines
                if line.first(columns).casefold() in (person.casefold(), "")
            ]
        if self.format.tidy:
            self.format.tidy(self.lines)

    def column(self, names: Columns) -> Iterator[str]:
        """The filled cells of the films whose cells are in their places."""
        films = (each for each in self.lines if self._fits(each) and not self.is_section(each))
        return (line.cells[name] for line in films for name in names if name in line.cells)

    def is_section(self, line: Line) -> bool:
        return line.row.line in self._sections

    def check(self, line: Line) -> None:
        """Raises a ValueError, as the readers of cells do."""
        rating = self.format.rating if self.format.is_typed else ()
        self.file.table.check_fit(line.row.cells, self._names.index(rating[0]) if rating else None)
        if self.is_section(line):
            raise ValueError("it looks like a heading or a total; if it is a film, give its year")

    def left_out(self) -> list[str]:
        counts = Counter(line.left_out for line in self.lines if line.left_out)
        return [f"Left out of {self.file.name}, as {why}: {n:,}." for why, n in counts.items()]

    def _fits(self, line: Line) -> bool:
        return len(line.row.cells) == len(self._names)

    def _is_header(self, cells: list[str]) -> bool:
        table = self.file.table
        is_alike = cells[0].lower() == table.labels[0].lower()
        return is_alike and [*map(column_name, cells)] == table.header

    def _is_section(self, line: Line) -> bool:
        if not self.format.is_typed or line.first(self.format.year):
            return False
        return sheet.is_heading(line.first(self.format.title), stands_alone=len(line.cells) == 1)
