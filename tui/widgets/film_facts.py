"""What is known of a film, in words, as labelled sections that a pane shows as far as they fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.content import Content
from textual.style import Style

from engine.catalogue.film import Film
from engine.core.text import count
from engine.models.names import BLEND, COMPARED, label_of
from engine.service.answers import Verdict
from engine.sources import credits
from tui import wording
from tui.wording import ACCENT, QUIET, STARS, text

if TYPE_CHECKING:
    from engine.library.entry import Marks

LABEL_WIDTH = 8


@dataclass(frozen=True)
class Story:
    """Wikipedia's lead and its address, or without an address, why there is none."""

    text: str
    url: str = ""


@dataclass(frozen=True)
class Section:
    label: str
    paragraphs: Sequence[Content]
    turns: Sequence[int]
    """For each of its lines, how soon it gets room: the lower, the sooner."""
    keeps_room: bool = False
    """Its text is still to come, and nothing should move when it does."""
    is_whole: bool = False
    """It is shown with all of its lines, or not at all."""

    def wrapped(self, width: int) -> list[Content]:
        room = max(width - LABEL_WIDTH * bool(self.label), 1)
        return [
            row
            for part in self.paragraphs
            for row in (part.wrap(room) if part.cell_length > room else [part])
        ]

    def laid_out(self, width: int, height: int) -> list[Content]:
        rows, indent = self.wrapped(width), LABEL_WIDTH * bool(self.label)
        shown = rows[:height] + [Content()] * (height - len(rows))
        if len(rows) > height > 0:
            shown[-1] = shown[-1].rstrip().truncate(max(width - indent - 1, 0)) + "…"
        return [
            text((("" if place else self.label).ljust(indent), QUIET)) + row
            for place, row in enumerate(shown)
        ]


def fitted(sections: Sequence[Section], width: int, height: int) -> list[Content]:
    claims = sorted(
        (turn, place)
        for place, section in enumerate(sections)
        for turn in section.turns[: None if section.keeps_room else len(section.wrapped(width))]
    )
    granted = Counter[int]()
    for _, place in claims:
        wanted = len(sections[place].turns) - granted[place] if sections[place].is_whole else 1
        granted[place] += wanted * (granted.total() + wanted <= height)
    return [row for at, part in enumerate(sections) for row in part.laid_out(width, granted[at])]


def in_full(sections: Sequence[Section], width: int) -> list[Content]:
    return [row for part in sections for row in part.laid_out(width, len(part.wrapped(width)))]


def headline(film: Film) -> Content:
    length = f"{film.minutes} min" if film.minutes else ""
    kind = "" if film.is_film else "Not a film"
    facts = " · ".join(filter(None, (kind, length, *film.age_ratings[:1])))
    genres = ", ".join(film.main_genres or film.genres) or "No genres listed"
    return text(facts and f"{facts} · ", (genres, ACCENT))


def facts(film: Film) -> Iterator[Section]:
    yield Section("", [headline(film)], (0, 12))
    genres = {genre.lower() for genre in film.genres}
    others = dict.fromkeys(filter(None, (film.original_title, *film.other_titles)))
    for label, items, turns in (
        ("By", film.directors, (1, 22)),
        ("With", film.cast, (3, 11, 21)),
        ("From", (*film.countries[:3], *film.languages[:3]), (8, 25)),
        ("Writers", film.writers, (24,)),
        ("Series", film.series, (20,)),
        ("Style", [name for name in film.subgenres if name.lower() not in genres], (17, 26)),
        ("Tags", film.tags[:12], (14, 23)),
        ("Also", [title for title in others if title != film.title], (13, 27)),
    ):
        if items:
            shown = map(_name if label in ("By", "With", "Writers") else text, items)
            yield Section(label, [Content(", ").join(shown)], turns)


def names(film: Film) -> list[str]:
    """In the order that `facts` shows them."""
    return [*dict.fromkeys((*film.directors, *film.cast, *film.writers))]


def _name(name: str) -> Content:
    """A click on it lists their films."""
    meta = {"@click": f"app.show('filmography', {name!r})", "name": name}
    return text(name).stylize(Style.from_meta(meta))


def story(told: Story) -> Iterator[Section]:
    yield gap(10)
    if told.url:
        yield Section("", list(map(text, told.text.split("\n"))), (4, 4, 4, 7, 7, 9, 9, *[19] * 12))
        yield Section("", [text((credits.WIKIPEDIA, QUIET))], (4,))
        yield Section("", [text((told.url, QUIET))], (9, 9, 19))
    else:
        yield Section("", [text((told.text, QUIET))], (4, 9, 12))


def reception(film: Film) -> Iterator[Section]:
    yield gap(10)
    if film.imdb_rating:
        yield Section("IMDb", [imdb(film)], (5,))
    if film.rating_count or not film.imdb_rating:
        yield Section("Crowd", [crowd(film)], (6,))
    if film.rating_count >= wording.FIRM_FROM:
        yield Section(" ", wording.histogram(film.histogram, 2, ACCENT), (16,) * 3, is_whole=True)


def opinion(marks: Marks, verdict: Verdict | None, is_trained: bool) -> Iterator[Section]:
    yield Section("You", [mine(marks) or text(("not rated: press 1 to 5", QUIET))], (2, 15))
    if marks.viewings:
        diary = list(map(wording.viewing_in_brief, reversed(marks.viewings)))
        yield Section("Watched", diary, (3, 8, 12, 15, 18, 21))
    yield Section("Guess", [guess(verdict, is_trained)], (2,))
    why = [text(verdict.why)] if verdict and verdict.why else []
    if not marks.stars:
        yield Section("Why" if why else "", why, (5, 7), keeps_room=True)
    each = [
        text(wording.predicted(pick), (f" {label_of(model)}", QUIET))
        for model, pick in (verdict.estimates.items() if verdict else ())
        if model != BLEND
    ]
    yield Section("Models" if each else "", each, (18,) * len(COMPARED), True, is_whole=True)


def owed(film: Film) -> Iterator[Section]:
    sources = {credits.IMDB: film.votes, credits.WIKIDATA: film.directors or film.cast}
    yield gap(0)
    yield Section("", [text((credit, QUIET)) for credit, used in sources.items() if used], ())


def gap(turn: int) -> Section:
    return Section("", [Content()], (turn,))


def imdb(film: Film) -> Content:
    return text(f"{film.imdb_rating:.1f}", (f" from {count(film.votes, 'vote')}", QUIET))


def crowd(film: Film) -> Content:
    ratings = count(film.rating_count, "rating")
    if not (mean := wording.crowd_mean(film)):
        return text((f"{ratings}: too few to tell" if film.rating_count else "no ratings", QUIET))
    only = "only " * (film.rating_count < wording.FIRM_FROM)
    return text(f"{mean}★", (f" from {only}{ratings}", QUIET))


def mine(marks: Marks) -> Content:
    return text((" · ".join(wording.marks_in_full(marks)), STARS))


def guess(verdict: Verdict | None, is_trained: bool) -> Content:
    if verdict is None:
        return text(("…" if is_trained else "after training", QUIET))
    pick = verdict.estimates[BLEND]
    spread = f" {'roughly' if pick.rough else 'likely'} {pick.low:.1f} to {pick.high:.1f}"
    return text((wording.predicted(pick), f"bold {STARS}"), (spread, QUIET))
