"""What people head their columns. Each tuple holds patterns for `headed`, the surest first."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_TOPS = {"4": 4, "5": 5, "10": 10, "20": 20, "100": 100, "five": 5, "ten": 10}
_RATING = (
    "(?:star)?(?:ratings?|score|stars|grade)(?:stars)?(?:outof|of|from|max|scale)?"
    f"(?:(?:0|05|1)(?:to)?)?(?P<top>{'|'.join(_TOPS)})?(?:stars|points|scale)?"
)
_FILM = "(?:film|movie)s?"
_WATCH = "(?:last)?(?:watch|view)(?:ed|ing)?|(?:last)?seen"

RATING = (f"(?:my|your|own|personal){_RATING}", _RATING)
TITLE = ("titles?", f"{_FILM}(?:title|name)", f"(?:title|name)of(?:the)?{_FILM}")
RELEASE_YEAR = ("release(?:year|yr)|(?:year|yr)(?:released|ofrelease|made)",)
"""Beside one of these, a plain Year is the year of watching."""
YEAR = (f"(?:{_FILM})?(?:year|yr)", "released?|releasedate")
WATCH_DATE = (f"(?:{_WATCH})(?:date|on|at)|(?:date|when)(?:of)?(?:{_WATCH})",)
RATING_DATE = ("daterated|rat(?:ed|ing)(?:date|on|at)",)
DATE = (*RATING_DATE, *WATCH_DATE, "date", _WATCH)
PERSON = ("username", "person|rater|ratedby|viewer|member|reviewer")


@lru_cache(1024)
def column_name(text: str) -> str:
    """`Your Rating`, `your_rating` and `YourRating` are all `yourrating`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def headed(header: Sequence[str], patterns: Sequence[str]) -> tuple[str, ...]:
    """The column names that fit any of the patterns. Those of an earlier pattern come first."""
    return tuple(name for pattern in patterns for name in header if re.fullmatch(pattern, name))


def stated_scale(heading: str) -> int | None:
    """The 10 of `Rating (1-10)` and of `My score out of ten`."""
    found = re.search(f"{_RATING}$", heading)
    return _TOPS.get(found["top"]) if found else None
