"""Reading a column of dates. A bad one never costs a rating."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from engine.tabular.cells import number

_NUMERIC = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d{2,4}\b")
_PARTS = re.compile(r"\d+|[^\W\d]{3,}")
_NO_YEAR = datetime(1900, 1, 1)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# A bare number: its range, what it counts from, and in what unit.
_COUNTS = (
    (2e4, 8e4, datetime(1899, 12, 30, tzinfo=UTC), timedelta(days=1)),  # a spreadsheet's serial
    (1e8, 5e9, EPOCH, timedelta(seconds=1)),
    (1e11, 5e12, EPOCH, timedelta(milliseconds=1)),
)


class Dates(NamedTuple):
    by_text: dict[str, datetime | None]
    day_first: bool
    unclear: bool
    """Nothing in the cells told days from months, and it makes a difference."""


def read_dates(
    cells: Iterable[str], only: Iterable[str] | None = None, day_first: bool | None = None
) -> Dates:
    """All the cells help to tell days from months, even if `only` some are to be read.

    Where they cannot, `day_first` does, or else the earlier reading, which overwrites least.
    """
    texts = set(cells) - {""}
    orders = _possible_orders(texts)
    latest = datetime.now(UTC) + timedelta(days=1)
    texts = texts if only is None else texts.intersection(only)
    numeric = set(filter(_NUMERIC.match, texts))
    readings = {order: {text: _read(text, order, latest) for text in numeric} for order in orders}

    def lateness(order: bool) -> tuple[int, bool, datetime]:
        dates = [*filter(None, readings[order].values())]
        return -len(dates), day_first not in (None, order), max(dates, default=latest)

    order = min(orders, key=lateness)
    by_text = {text: _read(text, False, latest) for text in texts - numeric} | readings[order]
    return Dates(by_text, order, readings[orders[0]] != readings[orders[-1]])


def names_a_day(text: str) -> bool:
    """`2019` and `March 2021` do not."""
    return len(_PARTS.findall(text)) >= 3 or (number(text) or 0) > _COUNTS[0][0]


def _possible_orders(texts: set[str]) -> list[bool]:
    found = [*filter(None, map(_NUMERIC.match, texts))]
    pairs = [(int(each[1]), int(each[2])) for each in found]
    day_first = any(second <= 12 < first <= 31 for first, second in pairs)
    month_first = any(first <= 12 < second <= 31 for first, second in pairs)
    if day_first != month_first:
        return [day_first]
    return [True] if all("." in each[0] for each in found) else [False, True]


def _read(text: str, day_first: bool, latest: datetime) -> datetime | None:
    with suppress(ValueError, ArithmeticError):
        date = _parse(text[:60], day_first)
        date = date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
        # Trackers write the epoch for a date that the person has forgotten.
        if date.year > _NO_YEAR.year and date <= latest and date.date() != EPOCH.date():
            return date
    return None


def _parse(text: str, day_first: bool) -> datetime:
    for low, high, start, unit in _COUNTS:
        if low < (count := number(text) or 0) < high:
            return start + count * unit
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    from dateutil import parser

    with warnings.catch_warnings(action="ignore"):
        return parser.parse(text, default=_NO_YEAR, dayfirst=day_first)
