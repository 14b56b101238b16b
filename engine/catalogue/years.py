"""Spans of years, as people type them."""

import re

from engine.core.errors import InputError

Years = tuple[int | None, int | None]


def parse_years(typed: str) -> Years:
    """The first and last year. None leaves that end open."""
    typed = re.sub("['’]", "", typed.lower())
    if re.fullmatch("[013-9]0s", typed):  # the 20s could be either century's
        typed = ("20" if typed < "2" else "19") + typed
    if re.fullmatch("[0-9]{3}0s?|[0-9]{4}", typed):
        return int(typed[:4]), int(typed[:4]) + (9 if typed.endswith("s") else 0)
    if span := re.fullmatch(r"([0-9]{4})? ?[-–] ?([0-9]{4})?", typed):
        first, last = (int(year) if year else None for year in span.groups())
        if first is None or last is None or first <= last:
            return first, last
    raise InputError(f"{typed!r} is no span of years. Give 1990-1999, 1990s, 2000- or 1994.")


def spell_years(first: int | None, last: int | None) -> str:
    """As `parse_years` reads them."""
    return str(first) if first == last else f"{first or ''}-{last or ''}"
