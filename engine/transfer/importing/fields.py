"""A file's rows, and how to get each field of a row from whichever columns hold it."""

from collections.abc import Callable, Iterator

from engine.core.errors import InputError
from engine.tabular.headings import PERSON, column_name, headed
from engine.transfer.importing import cells, sheet
from engine.transfer.importing.files import ExportFile
from engine.transfer.importing.formats import Columns

Getter = Callable[[list[str]], str]


class Fields:
    def __init__(self, file: ExportFile) -> None:
        self.file, self.header, source = file, file.table.header, file.format
        self.is_typed = source.scale is None
        """A person laid it out, and no site."""
        self.title, self.other_title = self._getter(source.title), self._getter(source.other_title)
        self.year, self.date = self._getter(source.year), self._getter(source.date)
        self.imdb_id, self.imdb_page = self._getter(source.imdb_id), self._getter(source.imdb_page)
        self.tmdb_id, self.number = self._getter(source.tmdb_id), self._getter(source.number)
        self.link, self.type = self._getter(source.link), self._getter(source.type)
        self.watched, self.wanted = self._getter(source.watched), self._getter(source.wanted)
        # Pasting one export under another repeats the header.
        self.rows = [row for row in file.table.rows if not self._is_header(row.cells)]
        self.headings = {row.line for row in self.rows if self._is_heading(row.cells)}
        """The lines that open a section or sum one up."""
        self.rating_heading = self._rating_heading()
        self.rating = self._getter((self.rating_heading,) if self.rating_heading else ())

    def check_layout(self) -> None:
        self.file.table.refuse_repeats(self.file.name, self.file.format.title)
        people = self.column(headed(self.header, PERSON)) if self.is_typed else ()
        if len({who.casefold() for who in people} - {""}) > 1:
            raise InputError(
                f"{self.file.name} holds the ratings of several people. Give each their own file "
                "and profile, or add it as a data set with `movierec data add`."
            )

    def check_row(self, line: int, values: list[str]) -> None:
        rating = self.rating_heading if self.is_typed else None
        self.file.table.check_fit(values, self.header.index(rating) if rating else None)
        if line in self.headings:
            raise ValueError("it looks like a heading or a total; if it is a film, give its year")

    def column(self, names: Columns) -> Iterator[str]:
        """Of the films whose cells are in their places."""
        width = len(self.header)
        films = (
            cells for line, cells in self.rows if len(cells) == width and line not in self.headings
        )
        return map(self._getter(names), films)

    def _rating_heading(self) -> str | None:
        """A second one would be somebody else's. In a sheet, Stars may be actors, and Rating PG."""
        names = [name for name in self.file.format.rating if name in self.header]
        usable = (name for name in names if any(map(cells.is_rating, self.column((name,)))))
        return next(usable, names[0] if names else None)

    def _getter(self, names: Columns) -> Getter:
        places = [self.header.index(name) for name in names if name in self.header]

        def first_filled(values: list[str]) -> str:
            for place in places:
                if values[place]:
                    return values[place]
            return ""

        return first_filled

    def _is_header(self, values: list[str]) -> bool:
        return self.title(values).lower().replace(" ", "") in self.file.format.title and (
            [*map(column_name, values)] == self.header
        )

    def _is_heading(self, values: list[str]) -> bool:
        if not self.is_typed or self.year(values):
            return False
        return sheet.is_heading(self.title(values), stands_alone=sum(map(bool, values)) == 1)
