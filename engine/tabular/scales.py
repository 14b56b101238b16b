"""Ratings as people write them: a heading or a cell may say what they are out of."""

import re
import unicodedata
from collections.abc import Sequence

from engine.tabular.tables import number

_TOPS = {"4": 4, "5": 5, "10": 10, "20": 20, "100": 100, "five": 5, "ten": 10}
_HEADING = (
    "(?:star)?(?:ratings?|score|stars|grade)(?:stars)?(?:outof|of|from|max|scale)?"
    f"(?:(?:0|05|1)(?:to)?)?(?P<top>{'|'.join(_TOPS)})?(?:stars|points|scale)?"
)
RATING_HEADINGS = (f"(?:my|your|own|personal){_HEADING}", _HEADING)
"""Patterns for `engine.tabular.tables.headings`."""

_FRACTION = re.compile(r"(.+?)\s*(?:/|out of)\s*(4|5|10|20|100)")
_STARS = re.compile(r"([★⭐*]{0,5})(½?)☆*")
_COUNTED_STARS = re.compile(r"(.+?)\s*(?:stars?|★)", re.IGNORECASE)
_WORDY_HEADING = re.compile(r".*(note|comment|review|thought|genre|director|date|watched|tag).*")


def stated_scale(heading: str) -> int | None:
    """The 10 of `Rating (1-10)` and of `My score out of ten`."""
    found = re.search(f"{_HEADING}$", heading)
    return _TOPS.get(found["top"]) if found else None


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


def split_decimal(cells: Sequence[str], header: Sequence[str], at: int) -> str | None:
    """The fault, if the rating in column `at` is an unquoted 4,5 that fills the next cell too."""
    is_split = cells[at + 1 : at + 2] == ["5"] and cells[at].isdecimal()
    if is_split and _WORDY_HEADING.fullmatch(header[at + 1]):
        return f"{cells[at]},5 fills two cells; write {cells[at]}.5"
    return None
