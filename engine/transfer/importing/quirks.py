"""What single sites mean by their cells, where naming the columns is not enough."""

import html
import re

from engine.tabular.cells import number
from engine.transfer.importing.lines import MAYBE, Line

_LINE_BREAK = re.compile(r"<br ?/?>")
_LOWEST_SCORE = "0.5/5"


def criticker(lines: list[Line]) -> None:
    for line in lines:
        if number(line["score"]) == 0:
            line.cells["score"] = _LOWEST_SCORE
        if "/tv/" in line["url"]:
            line.cells["type"] = "tv"


def filmweb(lines: list[Line]) -> None:
    for line in lines:
        _unrate_zero(line, "userrating", "uservote")
        address = line.first(("url", "link"))
        if "/serial/" in address or "/videogame/" in address:
            line.cells["titletype"] = "tv"


def letterboxd(lines: list[Line]) -> None:
    for line in lines:
        if "review" in line.cells:
            line.cells["review"] = html.unescape(_LINE_BREAK.sub("\n", line["review"]))


def simkl(lines: list[Line]) -> None:
    """Its anime are mostly series. The films among them are known by their IMDb ids."""
    for line in lines:
        _unrate_zero(line, "rating", "userrating")
        if line["animetype"] == "movie":
            line.cells["type"] = "movie"
        elif line["type"].lower() == "anime":
            line.cells["type"] = "tv"


def yamtrack(lines: list[Line]) -> None:
    """`media_id` is the id at `source`. An anime that one episode completes may be a film."""
    for line in lines:
        if number(line["score"]) == 0:
            line.cells["score"] = _LOWEST_SCORE
        if line["mediatype"] == "movie":
            if line["source"] in ("tmdb", ""):
                line.cells["tmdbid"] = line["mediaid"]
            continue
        is_single = number(line["progress"]) == 1 and line["status"].lower() == "completed"
        line.cells["mediatype"] = MAYBE if line["mediatype"] == "anime" and is_single else "tv"


def _unrate_zero(line: Line, *names: str) -> None:
    for name in names:
        if number(line[name]) == 0:
            del line.cells[name]
