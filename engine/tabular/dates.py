"""Reading a column of dates. A date only orders ratings, so a bad one never costs a rating."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from engine.tabular.cells import number

_NUMERIC = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d{2,4}\b")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# A bare number: its range, what it counts from, and in what unit.
_COUNTS = (
    (2e4, 8e4, datetime(1899, 12, 30, tzinfo=UTC), timedelta(days=1)),  # a spreadsheet's serial
    (1e8, 5e9, _EPOCH, timedelta(seconds=1)),
    (1e11, 5e12, _EPOCH, timedelta(milliseconds=1)),
)


class Dates(NamedTuple):
    by_text: dict[str, datetime | None]
    unclear: bool
    """Nothing told days from months. The earlier reading, which can overwrite least, was taken."""


def read_dates(cells: Iterable[str], only: Iterable[str] | None = None) -> Dates:
    """All the cells help to tell days from months, even if `only` some are to be read."""
    texts = set(cells) - {""}
    pairs = [(int(found[1]), int(found[2])) for found in map(_NUMERIC.match, texts) if found]
    day_first = any(second <= 12 < first <= 31 for first, second in pairs)
    month_first = any(first <= 12 < second <= 31 for first, second in pairs)
    orders = [day_first] if day_first != month_first else [True, False]
    latest = datetime.now(UTC) + timedelta(days=1)
    by_text, unclear = {}, False
    for text in texts if only is None else texts.intersection(only):
        tried = orders if _NUMERIC.match(text) else [False]
        readings = {date for order in tried if (date := _read(text, order)) and date <= latest}
        by_text[text] = min(readings, default=None)
        unclear |= len(readings) > 1
    return Dates(by_text, unclear)


def _read(text: str, day_first: bool) -> datetime | None:
    with suppress(ValueError, ArithmeticError):
        date = _parse(text[:60], day_first)
        if date.year >= _EPOCH.year:
            return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None


def _parse(text: str, day_first: bool) -> datetime:
    for low, high, start, unit in _COUNTS:
        if low < (count := number(text) or 0) < high:
            return start + count * unit
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    from dateutil import parser

    # A date that lacks its year falls before the epoch, and so counts as none.
    with warnings.catch_warnings(action="ignore"):
        return parser.parse(text, default=datetime(1900, 1, 1), dayfirst=day_first)
