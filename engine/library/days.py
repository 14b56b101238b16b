"""The day that a film was watched, as people say it: `yesterday`, `last friday`, `31 dec`."""

import re
import warnings
from contextlib import suppress
from datetime import date, datetime, timedelta

from engine.catalogue.titles import NUMBERS
from engine.core.errors import InputError

NO_DAY = "unknown"
_LONGEST = 40
_FIRST_SCREENING = date(1895, 1, 1)
_UNKNOWN = {NO_DAY, "none", "no date", "long ago"}
_DAYS_AGO = {"today": 0, "tonight": 0, "yesterday": 1, "last night": 1, "day before yesterday": 2}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = re.compile(r"(last )?(?:on |this )?([a-z]{3,})(?: night| evening)?")
_AGO = re.compile(r"(\d{1,5}|[a-z]+) (day|week)s? ago")
_COUNTS = {"a": 1, **NUMBERS}


def read_day(text: str, today: date | None = None) -> date | None:
    """None if the person says that they do not know it."""
    today, words = today or date.today(), " ".join(text.lower().split()).removeprefix("the ")
    if words in _UNKNOWN:
        return None
    ago = _days_ago(words, today)
    days = _readings(words, today) if ago is None else {today - timedelta(ago)}
    if not days or max(days) < _FIRST_SCREENING:
        raise InputError(
            f"{text[:_LONGEST]!r} is not a day. Give one such as {today}, yesterday, "
            f"last friday or {NO_DAY}."
        )
    past = sorted(day for day in days if day <= today)
    if not past:
        raise InputError(f"{min(days)} has not come yet. Give the day that you watched it.")
    if len(past) > 1:
        raise InputError(f"{text!r} could be {past[0]} or {past[1]}. Give one of those.")
    return past[0]


def _days_ago(words: str, today: date) -> int | None:
    if words in _DAYS_AGO:
        return _DAYS_AGO[words]
    if (found := _AGO.fullmatch(words)) and (found[1].isdecimal() or found[1] in _COUNTS):
        return (_COUNTS.get(found[1]) or int(found[1])) * (7 if found[2] == "week" else 1)
    if found := _WEEKDAY.fullmatch(words):
        for weekday, name in enumerate(_WEEKDAYS):
            if name.startswith(found[2]):
                return (today.weekday() - weekday) % 7 or (7 if found[1] else 0)
    return None


def _readings(words: str, today: date) -> set[date]:
    """With the day or the month first. Without a year, it is the last time that day came round."""
    with suppress(ValueError):
        return {date.fromisoformat(words)}
    if len(words) > _LONGEST:
        return set()
    from dateutil import parser  # slow to import, and most days are today or plain

    days = set()
    for day_first in [False] if re.match(r"\d{4}", words) else [False, True]:
        with suppress(ValueError, ArithmeticError), warnings.catch_warnings(action="ignore"):
            # What the words leave out shows as a difference between two defaults.
            one, other = (
                parser.parse(words, default=default, dayfirst=day_first).date()
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 30))
            )
            if one == other:
                days.add(one)
            elif (one.month, one.day) == (other.month, other.day):
                is_past = (one.month, one.day) <= (today.month, today.day)
                days.add(one.replace(year=today.year - (not is_past)))
    return days
