"""Reading one cell of an export. A ValueError says what is wrong with it."""

import re

from engine.catalogue.titles import LONGEST_TITLE
from engine.core.stars import LEVELS
from engine.core.text import printable
from engine.tabular.cells import imdb_id, is_blank, whole_number
from engine.tabular.scales import read_rating, read_stars

_FORMULA = r"[=+\-@]"


def as_text_in_spreadsheets(title: str) -> str:
    """A spreadsheet would run a cell that starts with `=` as a formula."""
    return f"'{title}" if re.match(f"'*{_FORMULA}", title) else title


def title(cell: str) -> str:
    """From a cell of its own, which `as_text_in_spreadsheets` may have guarded."""
    is_guarded = cell.startswith("'") and re.match(f"'+{_FORMULA}", cell)
    return tidy_title(cell[1:] if is_guarded else cell)


def tidy_title(text: str) -> str:
    if len(text) > LONGEST_TITLE:
        raise ValueError(f"the title is over {LONGEST_TITLE} characters long")
    return printable(" ".join(text.split()))


def imdb_page(cell: str) -> int | None:
    return imdb_id(cell) if "tt" in cell.lower() else None


def whole_id(cell: str) -> int | None:
    return whole_number(cell) or None


def flag(cell: str) -> bool:
    if cell.lower() in ("yes", "y", "x", "true", "1"):
        return True
    if is_blank(cell) or cell.lower() in ("no", "n", "false", "0"):
        return False
    raise ValueError(f"{cell[:20]!r} is neither yes nor no")


def stars(cell: str, scale: int) -> float | None:
    """Half stars out of five. A cell such as `8/10` or `★★★½` tells its own scale."""
    if is_blank(cell):
        return None
    if (value := read_stars(cell, scale)) not in LEVELS:
        raise ValueError(f"the rating {cell[:20]!r} is not in halves")
    return value


def own_scale(cell: str) -> int | None:
    return read_rating(cell, 0)[1] or None


def is_rating(cell: str) -> bool:
    """On any scale."""
    return bool(read_rating(cell, 0)[0])
