"""A sheet that someone typed: no site fixes its headings or its scale."""

import re
from collections.abc import Sequence

from engine.imports import cells
from engine.tables import column_name, number

# Headings, as `engine.tables.column_name` spells them. Where several fit, the earlier pattern wins.
_FILM = "(?:film|movie)s?"
TITLE = ("titles?", f"{_FILM}(?:title|name)?", f"(?:title|name)of(?:the)?{_FILM}", "name")
YEAR = (f"(?:{_FILM}|release)?(?:year|yr)(?:released|ofrelease|made)?", "released?|releasedate")
_TOPS = {"4": 4, "5": 5, "10": 10, "20": 20, "100": 100, "five": 5, "ten": 10}
_RATING = (
    "(?:star)?(?:ratings?|score|stars|grade)(?:stars)?(?:outof|of|from|max|scale)?"
    f"(?:(?:0|05|1)(?:to)?)?(?P<top>{'|'.join(_TOPS)})?(?:stars|points|scale)?"
)
RATING = (f"(?:my|your|own|personal){_RATING}", _RATING)
_NOT_YET = re.compile(
    r"|n|no|0|false|.*(not|unwatched|unseen|towatch|tosee|watchlist|wish|want|plan).*"
)
_SLIPS = 0.1
"""Up to this share of a five-star sheet may be above five by mistake."""


def headings(header: Sequence[str], patterns: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for pattern in patterns for name in header if re.fullmatch(pattern, name))


def stated_scale(heading: str) -> int | None:
    """The 10 of `Rating (1-10)` and of `My score out of ten`."""
    found = re.search(f"{_RATING}$", heading)
    return _TOPS.get(found["top"]) if found else None


def is_watched(cell: str) -> bool:
    """A tick, a date or a yes is; an empty cell, a no or `To watch` is not."""
    return cell in ("✓", "✔", "✅", "☑") or not _NOT_YET.fullmatch(column_name(cell))


def could_be_five_stars(column: Sequence[str]) -> bool:
    """Values never choose a scale. They can only rule out the usual one, and then we ask."""
    bare = [value for cell in column if (value := number(cell))]
    if bare and any(cells.own_scale(cell) not in (None, 5) for cell in column):
        return False
    tens, more = sum(5 < value <= 10 for value in bare), sum(value > 10 for value in bare)
    return tens <= _SLIPS * len(bare) and more <= len(bare) / 3
