"""Ratings as people write them: a cell may say what it is out of."""

import math
import re
import unicodedata

from engine.core.stars import HIGHEST, LOWEST, STEP
from engine.tabular.cells import number

_FRACTION = re.compile(r"(.+?)\s*(?:/|out of)\s*(4|5|10|20|100)")
_STARS = re.compile(r"([★⭐*]{0,5})(½?)☆*")
_COUNTED_STARS = re.compile(r"(.+?)\s*(?:stars?|★)", re.IGNORECASE)


def read_rating(cell: str, scale: int) -> tuple[float | None, int]:
    """The value, and what it is out of: `scale`, unless the cell is such as `8/10` or `★★★½`."""
    if (value := number(cell)) is not None or not cell:
        return value, scale
    if drawn := _STARS.fullmatch(cell.replace("\ufe0f", "")):
        return len(drawn[1]) + 0.5 * len(drawn[2]), 5
    cell = unicodedata.normalize("NFKC", cell[:40].replace("½", ".5").replace("%", "/100"))
    if fraction := _FRACTION.fullmatch(cell):
        return number(fraction[1]), int(fraction[2])
    if counted := _COUNTED_STARS.fullmatch(cell):
        return number(counted[1]), 5
    return number(cell), scale


def read_stars(cell: str, scale: int) -> float:
    """Out of five. Other scales go to the nearest half star. A ValueError names the fault."""
    value, scale = read_rating(cell, scale)
    if not value or not (LOWEST if scale == HIGHEST else 0) <= value <= scale:
        allowed = "0.5 to 5" if scale == HIGHEST else f"1 to {scale}"
        raise ValueError(f"the rating {cell[:20]!r} is not from {allowed}")
    if scale == HIGHEST:
        return value
    return max(math.floor(value * HIGHEST / STEP / scale + 0.5) * STEP, LOWEST)
