"""All of a person's viewings, in order of time."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import label
from engine.catalogue.titles import words_of
from engine.core.errors import InputError
from engine.library.entry import Entry
from engine.library.profile import Profile
from engine.library.viewing import Viewing


class DiaryLine(NamedTuple):
    entry: Entry
    viewing: Viewing


def diary_of(profile: Profile, year: int | None = None) -> list[DiaryLine]:
    """The latest first, and those without a date last."""
    lines = [
        DiaryLine(entry, viewing)
        for entry in profile.entries()
        for viewing in entry.marks.viewings
        if year is None or (viewing.day and viewing.day.year == year)
    ]
    # In two passes, since days sort twice as fast by number as in `Viewing.order`.
    lines.sort(key=lambda line: at.timestamp() if (at := line.viewing.logged_at) else 0)
    lines.sort(key=lambda line: day.toordinal() if (day := line.viewing.day) else 0)
    return lines[::-1]


def month_starts(lines: Sequence[DiaryLine]) -> list[int]:
    """The place of each month's first line, with the latest first."""

    def age(line: DiaryLine) -> int:
        day = line.viewing.day or date.min
        return -(day.year * 12 + day.month)

    starts, place = [], 0
    while place < len(lines):
        starts.append(place)
        place = bisect_right(lines, age(lines[place]), place, key=age)
    return starts


def name_of(entry: Entry, catalogue: Catalogue) -> str:
    return label(*entry.outline(catalogue)[:2])


def mentioning(lines: Sequence[DiaryLine], text: str, catalogue: Catalogue) -> list[DiaryLine]:
    """Those whose note, title or date holds every word of `text`, whatever the case or accents.

    A film goes by the title that is shown, and by the one that it was logged or imported under.
    """
    if not (words := words_of(text) or text.split()):
        return list(lines)
    ids = [movie_id for movie_id in {line.entry.movie_id for line in lines} if movie_id is not None]
    titles = map(catalogue.titles.__getitem__, catalogue.positions(ids).tolist())
    shown: dict[int | None, str] = dict(zip(ids, titles, strict=True))
    for word in words:
        lines = [
            line
            for line in lines
            if word in _searched(line.entry.label, shown.get(line.entry.movie_id, ""), line.viewing)
        ]
    return list(lines)


def viewing_on(entry: Entry, day: date | None, is_given: bool = True) -> Viewing:
    """The film's last viewing of that day, or its only one if no day `is_given`."""
    viewings = entry.marks.viewings
    chosen = [viewing for viewing in viewings if viewing.day == day or not is_given]
    if len({viewing.day for viewing in chosen}) != 1:
        days = ", ".join(dict.fromkeys(str(viewing.day or "unknown") for viewing in viewings))
        raise InputError(f"{entry.label} is in the diary on: {days}. Say which with --on.")
    return chosen[-1]


@lru_cache(maxsize=100_000)
def _searched(name: str, title: str, viewing: Viewing) -> str:
    """The note is there as typed too, for a search such as an emoji, which is no word."""
    month = f"{viewing.day:%B %Y}" if viewing.day else ""
    return f"{' '.join(words_of(f'{name} {title} {month} {viewing.note}'))} {viewing.note}"
