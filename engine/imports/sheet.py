"""A sheet that someone typed: no site fixes its headings or its scale."""

import re
from collections.abc import Sequence

from engine.imports import cells
from engine.tables import number

# Patterns for `engine.tables.headings`.
_FILM = "(?:film|movie)s?"
TITLE = ("titles?", f"{_FILM}(?:title|name)?", f"(?:title|name)of(?:the)?{_FILM}", "name")
YEAR = (f"(?:{_FILM}|release)?(?:year|yr)(?:released|ofrelease|made)?", "released?|releasedate")

_WORDY_HEADING = re.compile(r".*(note|comment|review|thought|genre|director|date|watched|tag).*")
_TAB_OF_OTHER_THINGS = re.compile(r"\b(tv|shows?|series|episodes?|books?|games?|albums?)\b")
_SLIPS = 0.1
"""Up to this share of a five-star sheet may be above five by mistake."""


def holds_films(tab: str) -> bool:
    return bool(re.search(_FILM, tab.lower())) or not _TAB_OF_OTHER_THINGS.search(tab.lower())


def is_split_at_its_comma(rating: str, next_cell: str, next_heading: str) -> bool:
    """In a CSV file, an unquoted 4,5 is a 4 with a 5 in the next column."""
    return next_cell == "5" and rating.isdecimal() and bool(_WORDY_HEADING.fullmatch(next_heading))


def could_be_five_stars(column: Sequence[str]) -> bool:
    """Values never choose a scale. They can only rule out the usual one, and then we ask."""
    bare = [value for cell in column if (value := number(cell))]
    if bare and any(cells.own_scale(cell) not in (None, 5) for cell in column):
        return False
    tens, more = sum(5 < value <= 10 for value in bare), sum(value > 10 for value in bare)
    return tens <= _SLIPS * len(bare) and more <= len(bare) / 3
