"""One time that a person watched a film, and how lists of such times combine."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from engine.core.errors import InputError
from engine.core.text import printable_lines

LONGEST_NOTE = 100_000
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Viewing(NamedTuple):
    day: date | None
    stars: float | None = None
    note: str = ""
    rewatch: bool = False
    logged_at: datetime | None = None
    """In UTC. It orders the viewings of one day."""

    @property
    def rated_at(self) -> datetime | None:
        """When its stars count as given: as it was logged, or else on its bare date."""
        if self.logged_at and self.logged_at.astimezone().date() == self.day:
            return self.logged_at
        return datetime.combine(self.day, time.min, UTC) if self.day else None

    @property
    def order(self) -> tuple[date, datetime]:
        """One without a date counts as the earliest."""
        return self.day or date.min, self.logged_at or _LONG_AGO

    def filled_from(self, other: "Viewing") -> "Viewing":
        stars, note = self.stars or other.stars, self.note or other.note
        return self._replace(stars=stars, note=note, rewatch=self.rewatch or other.rewatch)


Viewings = tuple[Viewing, ...]
"""Of one film, the earliest first."""


def clean_note(text: str) -> str:
    """Its lines stay, and nothing in it can drive a terminal."""
    if len(text) > LONGEST_NOTE:
        raise InputError(f"A note holds up to {LONGEST_NOTE:,} characters. Shorten it.")
    return printable_lines("\n".join(text.replace("\t", " ").strip().splitlines()))


def in_order(viewings: Iterable[Viewing]) -> Viewings:
    return tuple(sorted(viewings, key=lambda viewing: viewing.order))


def with_rewatches(viewings: Iterable[Viewing]) -> Viewings:
    """For a history that does not say: every viewing after the first is a rewatch."""
    ordered = in_order(viewings)
    return (*ordered[:1], *(viewing._replace(rewatch=True) for viewing in ordered[1:]))


def by_day(viewings: Iterable[Viewing]) -> defaultdict[date | None, list[Viewing]]:
    days = defaultdict(list)
    for viewing in viewings:
        days[viewing.day].append(viewing)
    return days


def changed_days(before: Viewings, after: Viewings) -> set[date | None]:
    old, new = by_day(before), by_day(after)
    return {day for day in {*old, *new} if old[day] != new[day]}


def with_days(viewings: Viewings, days: set[date | None], source: Viewings) -> Viewings:
    """`viewings`, but on those days as `source` has them."""
    kept = [viewing for viewing in viewings if viewing.day not in days]
    return in_order([*kept, *(viewing for viewing in source if viewing.day in days)])


def merged(known: Sequence[Viewing], others: Sequence[Viewing]) -> Viewings:
    """Two accounts of one film's viewings as one. On each day only a surplus is new."""
    if not (known and others):
        return tuple(known or others)
    unpaired, paired = by_day(known), []
    differing = []
    for other in others:
        if other in unpaired[other.day]:
            unpaired[other.day].remove(other)
            paired.append(other)
        else:
            differing.append(other)
    for other in differing:
        rivals = unpaired[other.day]
        if rivals:
            same = max(rivals, key=lambda it: (it.note == other.note, it.stars == other.stars))
            rivals.remove(same)
            other = same.filled_from(other)
        paired.append(other)
    result = [*paired, *(viewing for rivals in unpaired.values() for viewing in rivals)]
    places = {viewing: place for place, viewing in enumerate(known)}
    return in_order(sorted(result, key=lambda viewing: places.get(viewing, len(known))))
