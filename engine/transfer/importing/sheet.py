"""A sheet that someone typed: no site fixes its headings or its scale."""

import re
from collections.abc import Sequence

from engine.tabular import headings
from engine.tabular.cells import number
from engine.tabular.headings import column_name
from engine.transfer.importing import cells

TITLE = (headings.TITLE[0], "(?:film|movie)s?", *headings.TITLE[1:], "name")
STATUS = ("(?:watch(?:ed|ing)?|view(?:ing)?|my)?status", "(?:watched|seen)(?:it)?(?:yet|yn)?")

_SUM = re.compile(r"(grand)?total|average(rating)?|avg|mean|sum")
MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?|oct(ober)?"
    "|nov(ember)?|dec(ember)?"
)
_SECTION = re.compile(
    rf"(199|20[0-3])\d|({MONTH})(\d{{4}})?|(my|films|movies)?"
    r"((watch|wish)list|(still|want)?to(watch|see|bewatched)|(un|not|already)?(watched|seen))"
)
_SLIPS = 0.1
"""Up to this share of a five-star sheet may be above five by mistake."""


def is_heading(title: str, stands_alone: bool) -> bool:
    """Such as 2023, May or Watchlist above some rows, or Average below them."""
    word = column_name(title)
    return bool(_SUM.fullmatch(word) or (stands_alone and _SECTION.fullmatch(word)))


def could_be_five_stars(column: Sequence[str]) -> bool:
    """Values never choose a scale. They can only rule out the usual one, and then we ask."""
    bare = [value for cell in column if (value := number(cell))]
    if bare and any(cells.own_scale(cell) not in (None, 5) for cell in column):
        return False
    tens, more = sum(5 < value <= 10 for value in bare), sum(value > 10 for value in bare)
    return tens <= _SLIPS * len(bare) and more <= len(bare) / 3
