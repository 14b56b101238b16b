"""How figures are put into words and marks. None of the marks depends on colour."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from textual.content import Content

from engine.catalogue.film import Film
from engine.core.text import printable
from engine.ranking.results import Pick

if TYPE_CHECKING:
    from engine.library.entry import Marks
    from engine.library.viewing import Viewing

QUIET, STARS, ACCENT, KEY = "$quiet", "$primary", "$secondary", "bold $primary"
_SUBTITLED = re.compile(r"(?P<series>.{12,})(?:: | - | and the )(?:The )?+(?P<part>.{9,26})")
_ENOUGH_TO_TELL = 8
FIRM_FROM, _WORTH_SHOWING_FROM = 20, 5
"""Numbers of ratings. The mean of 20 is within about 0.4 stars of everybody's."""
_BLOCKS = " ▁▂▃▄▅▆▇█"


def text(*parts: str | tuple[str, str]) -> Content:
    """One line of plain or styled parts. Markup and control characters stay text."""
    pairs = [(part, "") if isinstance(part, str) else part for part in parts]
    return Content.assemble(*((printable(words), style) for words, style in pairs))


def lines(*rows: Content | str) -> Content:
    return Content("\n").join(text(row) if isinstance(row, str) else row for row in rows)


def stars(given: float) -> str:
    return "★" * int(given) + ("½" if given % 1 else "")


def short_title(title: str, width: int) -> str:
    """The parts of a series differ at the end, so it is the series' name that gives way."""
    parts = _SUBTITLED.fullmatch(title)
    if (
        parts is None
        or parts["series"][-1].isdigit()
        or parts.start("part") + _ENOUGH_TO_TELL < width
    ):
        return title
    stub = title[: max(min(width - len(parts["part"]) - 2, parts.end("series")) + 1, 0)]
    series = stub.rpartition(" ")[0].rstrip(":")
    return f"{series}… {parts['part']}" if len(series) > len("The") else f"…{parts['part']}"


def short_name(name: str, width: int) -> str:
    """Paul Thomas Anderson is P. T. Anderson, and then Anderson."""
    *given, family = name.split() or [""]
    with_initials = " ".join(
        [*(f"{word[0]}." if word[0].isupper() else word for word in given), family]
    )
    return with_initials if len(with_initials) <= width else family


def predicted(pick: Pick) -> str:
    return f"{'~' if pick.rough else ''}{pick.stars:.1f}★"


def marks_in_full(marks: Marks) -> list[str]:
    said = {
        stars(marks.stars or 0): marks.stars,
        "seen": marks.watched and not marks.stars,
        "to see": marks.watchlist,
        "hidden": marks.hidden,
    }
    return [words for words, applies in said.items() if applies]


def day_in_full(day: date | None) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}" if day else "no date"


def viewing_in_brief(viewing: Viewing) -> Content:
    given = f" {stars(viewing.stars)}" if viewing.stars else ""
    note = f" {' '.join(viewing.note[:200].split())}".rstrip()
    return text(str(viewing.day or "no date"), (given, STARS), (note, QUIET))


def crowd_mean(film: Film) -> str:
    """A ~ marks the mean of a few people, and that of a handful is not given at all."""
    if not film.mean_stars or film.rating_count < _WORTH_SHOWING_FROM:
        return ""
    return f"{'~' * (film.rating_count < FIRM_FROM)}{film.mean_stars:.1f}"


def time_left(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s left" if seconds < 90 else f"{seconds / 60:.0f} min left"


def histogram(shares: Sequence[float], height: int, style: str, bar: int = 2) -> list[Content]:
    """Bars for the ten half stars, over their axis."""
    tallest = max(shares) or 1
    eighths = [max(round(share / tallest * height * 8), share > 0) for share in shares]
    rows = [
        " ".join(_BLOCKS[min(max(size - row * 8, 0), 8)] * bar for size in eighths)
        for row in reversed(range(height))
    ]
    axis = " ".join(label.ljust(bar) for star in range(1, 6) for label in ("", f"{star}★"))
    return [*(text((row, style)) for row in rows), text((axis, QUIET))]
