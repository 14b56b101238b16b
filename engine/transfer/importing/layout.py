"""Ways of laying out a sheet that would be misread. Each is refused with its cause."""

from engine.core.errors import InputError
from engine.tabular.scales import split_decimal
from engine.tabular.tables import SIDE_BY_SIDE
from engine.transfer.importing.fields import Fields

_PEOPLE = ("person", "rater", "ratedby", "viewer", "reviewer", "member", "username")


def check_file(fields: Fields) -> None:
    name = fields.file.name
    if any(fields.header.count(title) > 1 for title in fields.file.source.title):
        raise InputError(f"{name} has two columns of titles. {SIDE_BY_SIDE}")
    if fields.is_typed and len({who.casefold() for who in fields.column(_PEOPLE)} - {""}) > 1:
        raise InputError(
            f"{name} holds the ratings of several people. Give each their own file and profile, "
            "or add it as a data set with `movierec data add`."
        )


def check_row(fields: Fields, line: int, values: list[str]) -> None:
    """Raises a ValueError, as the readers of cells do."""
    if len(values) > len(fields.header):
        raise ValueError("it has more cells than the header; put quotes around commas")
    if line in fields.headings:
        raise ValueError("it looks like a heading or a total; if it is a film, give its year")
    heading = fields.rating_heading if fields.is_typed else None
    if heading and (fault := split_decimal(values, fields.header, fields.header.index(heading))):
        raise ValueError(fault)
