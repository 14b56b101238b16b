"""All about the highlighted film."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget

from engine.catalogue.film import Film
from engine.models.names import BLEND, label_of
from engine.service.answers import Verdict
from tui import wording
from tui.shell import Shell
from tui.widgets import films
from tui.widgets.films import FilmList
from tui.widgets.lines import set_caption
from tui.wording import ACCENT, QUIET, STARS, count, lines, text

_LABEL_WIDTH = 8
_BRIEF_BELOW = 8
_VIEWINGS_SHOWN = 3
_ROOMY_FROM = 22


class FilmCard(Widget):
    """Gives as much as its height allows."""

    app: Shell
    film: Film | None = None
    verdict: Verdict | None = None
    placeholder = "Highlight a film to read about it here."

    def show(self, film: Film | None, verdict: Verdict | None = None) -> None:
        self.film, self.verdict = film, verdict
        set_caption(self, film.label if film else "Details")
        self.refresh()

    def render(self) -> Content:
        if self.film is None:
            return text((self.placeholder, QUIET))
        if self.size.height < _BRIEF_BELOW:
            rows = self._brief(self.film)
            return lines(*(row.truncate(self.size.width, ellipsis=True) for row in rows))
        return lines(*self._full(self.film))

    def _brief(self, film: Film) -> list[Content]:
        about = text((", ".join(film.genres), ACCENT), ("  " + ", ".join(film.tags[:4]), QUIET))
        figures = {"Crowd ": _crowd(film), "You ": self._mine(film), "Guess ": self._guess()}
        why = ", ".join(wording.because(self.verdict.reasons)) if self.verdict else ""
        return [
            about,
            Content("   ").join(text((name, QUIET)) + it for name, it in figures.items() if it),
            *self._diary(film)[:1],
            text(("Because you rated ", QUIET), why) if why else Content(),
        ]

    def _full(self, film: Film) -> list[Content]:
        """What the models say comes last, so that nothing moves when they answer."""
        roomy = self.size.height >= _ROOMY_FROM
        cramped = not roomy and bool(film.other_titles and film.tags)
        rows = [text((", ".join(film.genres) or "No genres listed", ACCENT))]
        if text(film.label).cell_length > self.size.width - 2:
            rows.insert(0, text((film.label, "bold")))
        for label, items in (("Also", film.other_titles), ("Tags", film.tags[:8])):
            if items:
                rows += self._field(label, text(", ".join(items)), 1 if cramped else 2)
        rows += [Content(), *self._field("Crowd", _crowd(film))]
        if film.rating_count:
            bars = wording.histogram(film.histogram, 4 if roomy else 2, ACCENT)
            rows += [row.pad_left(_LABEL_WIDTH) for row in bars]
        yours = self._mine(film) or text(("not rated: press 1 to 5", QUIET))
        diary = self._diary(film)
        return [*rows, Content(), *self._field("You", yours), *diary, *self._predictions()]

    def _diary(self, film: Film) -> list[Content]:
        """The latest viewings."""
        viewings = self.app.session.profile.marks(film).viewings[::-1]
        rows = [wording.viewing_in_brief(viewing) for viewing in viewings[:_VIEWINGS_SHOWN]]
        if len(viewings) > _VIEWINGS_SHOWN:
            rows[-1] = text((f"and {len(viewings) - _VIEWINGS_SHOWN + 1:,} times before", QUIET))
        return [self._field("" if at else "Watched", row)[0] for at, row in enumerate(rows)]

    def _predictions(self) -> list[Content]:
        rows = self._field("Guess", self._guess())
        if self.verdict:
            for model, pick in self.verdict.estimates.items():
                if model != BLEND:
                    figure = text(wording.predicted(pick), (f" {label_of(model)}", QUIET))
                    rows += self._field("", figure)
            for place, why in enumerate(wording.because(self.verdict.reasons)):
                rows += self._field("" if place else "Because", text(why))
        return rows

    def _field(self, label: str, value: Content, most_lines: int = 1) -> list[Content]:
        room = max(self.size.width - _LABEL_WIDTH, 1)
        rows = value.wrap(room) if most_lines > 1 else [value.truncate(room, ellipsis=True)]
        return [
            text((("" if place else label).ljust(_LABEL_WIDTH), QUIET)) + row
            for place, row in enumerate(rows[:most_lines])
        ]

    def _mine(self, film: Film) -> Content:
        marks = self.app.session.profile.marks(film.movie_id)
        return text((" · ".join(wording.marks_in_full(marks)), STARS))

    def _guess(self) -> Content:
        if self.verdict is None:
            return text(("…" if self.app.session.ready else "after training", QUIET))
        pick = self.verdict.estimates[BLEND]
        kind = "rough guess," if pick.rough else "likely"
        spread = f" {kind} {pick.low:.1f} to {pick.high:.1f}"
        return text((wording.predicted(pick), f"bold {STARS}"), (spread, QUIET))


def _crowd(film: Film) -> Content:
    if not film.mean_stars:
        return text(("no ratings yet", QUIET))
    return text(f"{film.mean_stars:.1f}★", (f" from {count(film.rating_count, 'rating')}", QUIET))


class SimilarList(FilmList[Film]):
    HELP = "Films like the one above. Enter walks on to the highlighted film's own neighbours."


class Details(Vertical):
    """Beside the list where there is room, with the similar films; otherwise a strip below it."""

    app: Shell

    def compose(self) -> ComposeResult:
        yield FilmCard()
        columns = [films.title(), films.year(), films.mine(self.app.session)]
        yield SimilarList(columns, title="Similar films")
