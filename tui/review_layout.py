"""A year in review as lines of text, for the app and the command alike."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size

from engine.core.text import printable

if TYPE_CHECKING:
    from engine.library.hindsight import Hindsight
    from engine.library.year_in_review import Count, YearInReview

Runs = list[tuple[str, str]]
"""Pieces of text, each with a tone: quiet, stars, accent or none."""

_NARROWEST_BLOCK, _GAP = 35, 3
_SHADES = "·▪■█"
_WEEKDAYS = ("Mon", "", "Wed", "", "Fri", "", "Sun")


def review_lines(review: YearInReview, width: int) -> list[Runs]:
    across = max((width + _GAP) // (_NARROWEST_BLOCK + _GAP), 1)
    room = (width + _GAP) // across - _GAP
    blocks = [_block(name, _bars(bars, room)) for name, bars in review.charts.items()]
    for name, films in {"Best finds": review.finds, "Rewatched": review.rewatched}.items():
        if films:
            blocks.append(_block(name, [_film(film, room) for film in films]))
    lines = [*_figures(review, width), *_calendar(review, width)]
    for start in range(0, len(blocks), across):
        lines.append([])
        for row in zip_longest(*blocks[start : start + across], fillvalue=[]):
            lines.append([run for runs in row[:-1] for run in _padded(runs, room + _GAP)] + row[-1])
    for caveat in review.caveats:
        lines += [[], *_paragraph(caveat, width, "quiet")]
    return lines


def hindsight_lines(hindsight: Hindsight, width: int) -> list[Runs]:
    paragraphs = (str(hindsight), *map(str, hindsight.surprises))
    lines = [line for words in paragraphs for line in _paragraph(words, width)]
    return [[], *_block("Our guesses", lines)]


def _figures(review: YearInReview, width: int) -> list[Runs]:
    lines: list[Runs] = [[]]
    for figure, words in review.figures:
        if _width(lines[-1]) + len(f"{figure} {words}") > width:
            lines.append([])
        lines[-1] += [(figure, "stars"), (f" {words}  ", "")]
    return lines


def _calendar(review: YearInReview, width: int) -> Iterator[Runs]:
    weeks = review.calendar
    if not weeks:
        return
    cell = 2 if len("Mon ") + 2 * len(weeks) <= width else 1
    months = ""
    for place, week in enumerate(weeks):
        for day in week:
            if day and day.day == 1:
                months = months.ljust(place * cell) + f"{day:%b}"
    yield from ([], [(f"    {months}", "quiet")])
    for name, days in zip(_WEEKDAYS, zip(*weeks, strict=True), strict=True):
        line = [(name.ljust(4), "quiet")]
        for day in days:
            seen = review.days[day] if day else 0
            shade = _SHADES[min(seen, len(_SHADES) - 1)] if day else ""
            line.append((shade.ljust(cell), "accent" if seen else "quiet"))
        yield line


def _block(heading: str, lines: list[Runs]) -> list[Runs]:
    return [[(heading, "stars")], *lines]


def _bars(bars: Sequence[Count], width: int) -> list[Runs]:
    most = max(bar.number for bar in bars)
    digits, has_stars = len(f"{most:,}"), any(bar.stars for bar in bars)
    spare = width - digits - 2 - len(" 4.0★") * has_stars
    names = min(max(cell_len(printable(bar.name)) for bar in bars), spare - 4)
    room = spare - names
    return [
        [
            (_cut(bar.name, names) + " ", ""),
            (("━" * -(-bar.number * room // most)).ljust(room), "accent"),
            (f" {bar.number:>{digits},}", ""),
            (f" {bar.stars:.1f}★" if bar.stars else "", "quiet"),
        ]
        for bar in bars
    ]


def _film(film: Count, width: int) -> Runs:
    times = f" ×{film.number}" * (film.number > 1)
    stars = f" {film.stars:.1f}★" if film.stars else ""
    return [(_cut(film.name, width - len(times + stars)), ""), (times, "accent"), (stars, "quiet")]


def _paragraph(words: str, width: int, tone: str = "") -> list[Runs]:
    return [[(line, tone)] for line in textwrap.wrap(printable(words), width)]


def _cut(words: str, width: int) -> str:
    words = printable(words)
    fits = cell_len(words) <= width
    return set_cell_size(words, width) if fits else set_cell_size(words, width - 1) + "…"


def _padded(runs: Runs, width: int) -> Runs:
    return [*runs, (" " * (width - _width(runs)), "")]


def _width(runs: Runs) -> int:
    return sum(cell_len(words) for words, _ in runs)
