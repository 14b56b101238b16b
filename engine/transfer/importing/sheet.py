"""A sheet that someone typed: no site fixes its headings, so each column is read or asked about.

A column plays a part when the person says so, or when its heading names the part and its cells
bear that out. One whose cells would fill a part that is still empty is asked about.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from engine.core.errors import InputError
from engine.tabular import headings
from engine.tabular.cells import is_blank
from engine.tabular.headings import column_name, headed, stated_scale
from engine.tabular.scales import read_rating
from engine.transfer.importing import cells, words
from engine.transfer.importing.formats import EXPECTED, SHEET, ExportFormat
from engine.transfer.importing.lines import Line
from engine.transfer.importing.questions import Answers, Question, UnclearError

IGNORE = "ignore"
PARTS = {
    "title": "Title",
    "year": "Year of release",
    "rating": "My rating",
    "watched": "Day watched",
    "rated": "Day rated",
    "status": "Seen, or to watch",
    "note": "Note",
    IGNORE: "Not read",
    "type": "Film, series or other",
    "rewatch": "Rewatch",
    "wanted": "Ticked if to watch",
    "other-title": "Another title",
    "imdb": "IMDb id or link",
    "tmdb": "TMDB id",
    "person": "Whose row it is",
}
_DOUBTS = {
    "year": "the year of release",
    "rating": "your own ratings",
    "status": "whether a film was seen",
}
_TITLE = (headings.TITLE[0], "(?:film|movie)s?", *headings.TITLE[1:], "name")
_STATUS = ("(?:watch(?:ed|ing)?|view(?:ing)?|my)?status", "(?:watched|seen)(?:it)?(?:yet|yn)?")
_HEADINGS = {
    "title": _TITLE,
    "other-title": ("originaltitle",),
    "year": (*headings.RELEASE_YEAR, *headings.YEAR),
    "rating": headings.RATING,
    "watched": (*headings.WATCH_DATE, "lastwatched|lastseen|viewed"),
    "rated": (*headings.RATING_DATE, "date"),
    "status": _STATUS,
    "wanted": ("watchlist|wishlist|(?:want)?to(?:watch|see)",),
    "type": ("(?:title|media)?type", "media|medium|category|kind"),
    "imdb": ("imdbid", "imdb(?:link|url)?|url|link"),
    "tmdb": ("tmdbid",),
    "note": ("(?:my)?(?:notes?|reviews?|comments?|thoughts)",),
    "rewatch": ("rewatch(?:ed)?",),
    "person": headings.PERSON,
}
# Numbers that are nobody's rating.
_OTHER_FIGURES = re.compile(
    ".*(time|min|length|duration|rank|position|order|count|imdb|tmdb|rotten|meta|average).*|no?|id"
)
_SUM = re.compile(r"(grand)?total|average(rating)?|avg|mean|sum")
_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?|oct(ober)?"
    "|nov(ember)?|dec(ember)?"
)
_SECTION = re.compile(
    rf"(199|20[0-3])\d|({_MONTH})(\d{{4}})?|(my|films|movies)?"
    r"((watch|wish)list|(still|want)?to(watch|see|bewatched)|(un|not|already)?(watched|seen))"
)
_MOST_SAMPLED = 500
_MOST_STATUSES = 4


def has_details(header: Sequence[str]) -> bool:
    """Titles with something of a film beside them, which makes a header wherever it stands."""
    parts = ("year", "rating", *(("status", "watched", "rated") if is_list(header) else ()))
    beside = {"watched", "seen"} & set(header) or any(headed(header, _HEADINGS[p]) for p in parts)
    return bool(headed(header, _TITLE) and beside) and _is_one_persons(header)


def is_list(header: Sequence[str]) -> bool:
    """With no year or rating beside it, a column headed Name could list anything."""
    is_a_film = any(map(str.isdecimal, header))  # such as Heat, movie, 1995
    return bool(headed(header, _TITLE[:-1])) and not is_a_film and _is_one_persons(header)


def could_be_header(header: Sequence[str]) -> bool:
    names = [*filter(None, header)]
    return len(names) > 1 and not any(map(str.isdecimal, names)) and _is_one_persons(header)


def _is_one_persons(header: Sequence[str]) -> bool:
    """Many people's ratings are a data set, not a history."""
    return {"user", "userid"}.isdisjoint(header)


def is_heading(title: str, stands_alone: bool) -> bool:
    """Such as 2023, May or Watchlist above some rows, or Average below them."""
    word = column_name(title)
    return bool(_SUM.fullmatch(word) or (stands_alone and _SECTION.fullmatch(word)))


class SheetColumns:
    def __init__(
        self, name: str, labels: dict[str, str], lines: list[Line], answers: Answers
    ) -> None:
        self._name, self._labels, self._lines, self._answers = name, labels, lines, answers
        self._samples: dict[str, list[str]] = {column: [] for column in labels}
        for line in lines:
            for column, cell in line.cells.items():
                if len(self._samples[column]) < _MOST_SAMPLED and not is_blank(cell):
                    self._samples[column].append(cell)
        told = {column: answers.told("column", label) for column, label in labels.items()}
        self._parts = {column: part for column, part in told.items() if part in PARTS}
        self._doubts: dict[str, str] = {}
        self._read_headings()
        self._look_at_the_rest()

    def format(self) -> ExportFormat:
        for column, label in self._labels.items():
            if column in self._doubts or column in self._parts or self._samples[column]:
                self._ask(column, label)
        self._answers.insist()
        fields: dict[str, Any] = {
            part.replace("-", "_"): self._playing(part)
            for part in PARTS.keys() - {IGNORE, "imdb", "tmdb"}
        }
        # A column headed Watched holds days or ticks, and a day is as good as a tick.
        fields["status"] = fields["watched"] = (*fields["status"], *fields["watched"])
        if not fields["rating"]:  # nothing was rated on that day
            fields["watched"] += fields["rated"]
        fields["rated"] += fields["watched"]
        imdb = self._playing("imdb")
        ids = tuple(column for column in imdb if column.endswith("id"))
        return replace(SHEET, imdb_id=ids, imdb_page=imdb, tmdb_id=self._playing("tmdb"), **fields)

    def _read_headings(self) -> None:
        for part, patterns in _HEADINGS.items():
            free = [column for column in self._labels if column not in self._parts]
            found = [column for column in headed(free, patterns) if self._bears_out(part, column)]
            if self._playing(part):
                continue
            if part == "rating":
                self._choose_ratings(found)
            else:
                self._parts |= dict.fromkeys(found[: 1 if part != "status" else None], part)
        if not self._playing("title") and not self._playing("imdb"):
            self._ask_for_titles()

    def _bears_out(self, part: str, column: str) -> bool:
        sample = self._samples[column]
        if part == "type" and not column.endswith("type"):
            return any(map(words.is_type, sample))
        if column == "name":
            return has_details([*self._labels])
        if part == "note":  # in French and German, a Note is a rating
            return not sample or not all(map(cells.is_rating, sample))
        if part == "imdb" and column != "imdbid":
            return any(map(cells.imdb_page, sample))
        return True

    def _choose_ratings(self, found: list[str]) -> None:
        """Stars may be actors, Rating may be PG, and beside My rating it is somebody else's."""
        usable = [name for name in found if any(map(cells.is_rating, self._samples[name]))]
        usable = [*headed(usable, headings.RATING[:1])] or usable or found[:1]
        if len(usable) > 1 and any(_disagree(line, usable) for line in self._lines):
            self._doubts |= dict.fromkeys(usable, "rating")
        else:
            self._parts |= dict.fromkeys(usable, "rating")

    def _look_at_the_rest(self) -> None:
        has_kind = bool(self._answers.told("kind"))
        ratings = self._playing("rating")
        has_unrated = any(not line.first(ratings) for line in self._lines)
        has_status = any(map(self._playing, ("status", "watched", "wanted")))
        looks: dict[str, Callable[[str], object]] = {}
        if not self._playing("year"):
            looks["year"] = re.compile(r"(19|20)\d\d(\.0)?").fullmatch
        if has_unrated and not has_status and not has_kind:
            looks["status"] = lambda cell: not cell.isdecimal() and words.status_of(cell)
        # In another language a status has no word that is known, but still has few.
        is_foreign = "status" in looks and not headed([*self._labels], _TITLE)
        if not ratings and not has_kind:
            looks["rating"] = lambda cell: 0 < (read_rating(cell, 0)[0] or 0) <= 100
        for column, sample in self._samples.items():
            is_free = column not in self._parts and column not in self._doubts
            is_count = sample[1:] and sample == [str(n + 1) for n in range(len(sample))]
            if is_free and not is_count and not _OTHER_FIGURES.fullmatch(column):
                for part, fits in looks.items():
                    if sum(map(bool, map(fits, sample))) > len(sample) / 2:
                        self._doubts.setdefault(column, part)
                if is_foreign and 0 < len(set(sample)) <= _MOST_STATUSES:
                    self._doubts.setdefault(column, "status")

    def _ask(self, column: str, label: str) -> None:
        example = ", ".join([*dict.fromkeys(self._samples[column])][:3])[:60]
        if doubt := self._doubts.get(column):
            text = f"Does the column {label} ({example}) hold {_DOUBTS[doubt]}?"
            if doubt == "rating" and not headed([column], headings.RATING):
                text = f"{self._name} has no column headed Rating. {text}"
            choices = {part: PARTS[part] for part in (doubt, IGNORE)}
            self._answers.ask(Question("column", text, choices, label, example))
        else:
            question = Question("column", f"What does {label} hold?", PARTS, label, example)
            self._answers.ask(question, self._parts.get(column, IGNORE))

    def _ask_for_titles(self) -> None:
        wordy = [
            column
            for column, sample in self._samples.items()
            if column not in self._parts and any(re.search(r"[^\W\d]", cell) for cell in sample)
        ]
        unknown = f"{self._name} is not a film history that movierec knows. Expected {EXPECTED}."
        choices = {part: PARTS[part] for part in ("title", IGNORE)}
        if not wordy:
            raise InputError(unknown)
        raise UnclearError(
            [
                Question("column", f"{unknown} Does {label} hold titles of films?", choices, label)
                for label in map(self._labels.__getitem__, wordy)
            ]
        )

    def _playing(self, part: str) -> tuple[str, ...]:
        return tuple(column for column, played in self._parts.items() if played == part)


def _disagree(line: Line, columns: list[str]) -> bool:
    filled = [column for column in columns if not is_blank(line[column])]
    with suppress(ValueError):
        return len({cells.stars(line[name], stated_scale(name) or 5) for name in filled}) > 1
    return len(filled) > 1
