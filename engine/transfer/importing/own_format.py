"""The columns that only our own export has. A ValueError says what is wrong with one."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

from engine.catalogue.key import FilmKey
from engine.core.stars import check_stars
from engine.core.text import printable
from engine.library.entry import Marks
from engine.library.viewing import Viewing, clean_note, in_order
from engine.tabular.cells import as_text, year
from engine.tabular.headings import column_name
from engine.transfer.importing import cells
from engine.transfer.importing.formats import OUR_FLAGS
from engine.transfer.importing.lines import Line


def marks_of(line: Line, rating: Marks) -> Marks:
    flags: dict[str, Any] = {
        mark: cells.flag(line[column_name(heading)]) for mark, heading in OUR_FLAGS.items()
    }
    viewings = in_order(map(_viewing, _list(line["viewings"])))
    marks = replace(rating, viewings=viewings, **flags)
    if marks == Marks():
        raise ValueError("it has no rating and no mark")
    return marks


def key_of(line: Line, key: FilmKey) -> FilmKey:
    others = (cells.tidy_title(as_text(title)) for title in _list(line["othertitles"]))
    titles = tuple(filter(None, others))
    return replace(key, other_titles=titles, ambiguous=cells.flag(line["ambiguous"]))


def origin_of(line: Line) -> FilmKey | None:
    if not line["importedas"]:
        return None
    title, released, *ids, others, link, ambiguous = map(as_text, _list(line["importedas"]))
    imdb, tmdb, own = map(cells.whole_id, ids)
    titles = tuple(filter(None, map(cells.title, others.split("\t"))))
    key = FilmKey(printable(title), year(released), imdb, tmdb, own, titles, printable(link))
    return replace(key, ambiguous=cells.flag(ambiguous))


def _viewing(fields: Any) -> Viewing:
    try:
        day, stars, logged = (fields.get(name) for name in ("date", "stars", "logged_at"))
        return Viewing(
            date.fromisoformat(day) if day else None,
            check_stars(stars) if stars else None,
            clean_note(fields.get("note") or ""),
            bool(fields.get("rewatch")),
            datetime.fromisoformat(logged).astimezone(UTC) if logged else None,
        )
    except (AttributeError, TypeError, ArithmeticError, OSError):
        raise ValueError(f"{str(fields)[:20]!r} is not a viewing as movierec writes them") from None


def _list(cell: str) -> list[Any]:
    try:
        return list(json.loads(cell or "[]"))
    except (ValueError, TypeError, RecursionError):
        raise ValueError(f"{cell[:20]!r} is not a list as movierec writes them") from None
