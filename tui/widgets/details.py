"""All about the highlighted film."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget

from engine.catalogue.film import Film
from engine.models.names import BLEND, MODELS
from engine.service.questions import Verdict
from tui import wording
from tui.widgets import films
from tui.widgets.films import FilmList
from tui.wording import ACCENT, QUIET, STARS, count, lines, text

if TYPE_CHECKING:
    from tui.app import MovierecApp

_LABEL_WIDTH = 8
_BRIEF_BELOW = 8
_ROOMY_FROM = 22


class FilmCard(Widget):
    """Gives as much as its height allows."""

    app: MovierecApp
    film: Film | None = None
    verdict: Verdict | None = None

    def show(self, film: Film | None, verdict: Verdict | None = None) -> None:
        self.film, self.verdict = film, verdict
        self.border_title = text((film.label, "bold $foreground")) if film else "Details"
        self.refresh()

    def render(self) -> Content:
        if self.film is None:
            return text(("Highlight a film to read about it here.", QUIET))
        if self.size.height < _BRIEF_BELOW:
            rows = self._brief(self.film)
            return lines(*(row.truncate(self.size.width, ellipsis=True) for row in rows))
        return lines(*self._full(self.film))

    def _brief(self, film: Film) -> list[Content]:
        about = text((", ".join(film.genres), ACCENT), ("  " + ", ".join(film.tags[:4]), QUIET))
        figures = [self._mine(film), self._guess(BLEND), text(("Crowd ", QUIET)) + _crowd(film)]
        why = wording.because(self.verdict.reasons) if self.verdict else ""
        return [
            about,
            Content("   ").join(figure for figure in figures if figure),
            text(("Because you rated ", QUIET), why) if why else Content(),
        ]

    def _full(self, film: Film) -> list[Content]:
        roomy = self.size.height >= _ROOMY_FROM
        heading = [text((", ".join(film.genres) or "No genres listed", ACCENT))]
        if text(film.label).cell_length > self.size.width - 2:
            heading.insert(0, text((film.label, "bold")))
        if film.other_titles:
            heading += self._field("Also", text(" · ".join(film.other_titles)), 2)
        yours = self._mine(film, labelled=False) or text(("not rated: press 1 to 5", QUIET))
        bars = wording.histogram(film.histogram, 4 if roomy else 2, ACCENT)
        return [
            *heading,
            Content(),
            *self._field("You", yours),
            *self._predictions(),
            Content(),
            *self._field("Crowd", _crowd(film)),
            *(row.pad_left(_LABEL_WIDTH) for row in bars if film.rating_count),
            *(self._field("Tags", text(", ".join(film.tags[:8])), 3) if film.tags else ()),
        ]

    def _predictions(self) -> list[Content]:
        """Always the same height, so that nothing moves when the models answer."""
        estimates = self.verdict.estimates if self.verdict else {}
        reasons = self.verdict.reasons if self.verdict else ()
        rows = self._field("Guess", self._guess(BLEND, labelled=False))
        for model, info in MODELS.items():
            if model != BLEND:
                figure = wording.predicted(estimates[model]) if model in estimates else "…   "
                rows += self._field("", text(figure, (f" {info.label}", QUIET)))
        for place in range(3):
            why = text(wording.because(reasons[place : place + 1]))
            rows += self._field("Because" if reasons and not place else "", why)
        return rows

    def _field(self, label: str, value: Content, most_lines: int = 1) -> list[Content]:
        room = max(self.size.width - _LABEL_WIDTH, 1)
        rows = value.wrap(room) if most_lines > 1 else [value.truncate(room, ellipsis=True)]
        return [
            text((("" if place else label).ljust(_LABEL_WIDTH), QUIET)) + row
            for place, row in enumerate(rows[:most_lines])
        ]

    def _mine(self, film: Film, labelled: bool = True) -> Content:
        said = " · ".join(wording.marks_in_full(self.app.session.profile.marks(film.movie_id)))
        return text(("You " if labelled and said else "", QUIET), (said, STARS))

    def _guess(self, model: str, labelled: bool = True) -> Content:
        label = ("Guess " if labelled else "", QUIET)
        if self.verdict is None or model not in self.verdict.estimates:
            return text(label, ("…", QUIET))
        pick = self.verdict.estimates[model]
        kind = "rough guess," if pick.rough else "likely"
        spread = f" {kind} {pick.low:.1f} to {pick.high:.1f}"
        return text(label, (wording.predicted(pick), f"bold {STARS}"), (spread, QUIET))


def _crowd(film: Film) -> Content:
    if not film.mean_stars:
        return text(("no ratings yet", QUIET))
    return text(f"{film.mean_stars:.1f}★", (f" from {count(film.rating_count, 'rating')}", QUIET))


class SimilarList(FilmList[Film]):
    HELP = "Films like the one above. Enter walks on to the highlighted film's own neighbours."


class Details(Vertical):
    """Beside the list where there is room, with the similar films; otherwise a strip below it."""

    app: MovierecApp

    def compose(self) -> ComposeResult:
        yield FilmCard()
        columns = [films.title(), films.year(), films.mine(self.app.session)]
        yield SimilarList(columns, title="Similar films")
