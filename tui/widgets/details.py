"""All about the highlighted film."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from engine.catalogue.film import Film
from engine.service.answers import Verdict
from tui.shell import Shell
from tui.widgets import film_facts, films
from tui.widgets.film_facts import Section, Story
from tui.widgets.films import FilmList
from tui.widgets.lines import set_caption
from tui.wording import QUIET, lines, text, viewing_in_brief

_BRIEF_BELOW = 8
_BRIEF_LINES = 3


class FilmCard(Widget):
    """Gives as much as its height allows, the most telling facts first."""

    app: Shell
    film: reactive[Film | None] = reactive(None)
    verdict: reactive[Verdict | None] = reactive(None, always_update=True)
    story: reactive[Story | None] = reactive(None)
    placeholder = reactive("Highlight a film to read about it here.")

    def show(self, film: Film | None, hint: str = "") -> None:
        if (film and film.movie_id) != (self.film and self.film.movie_id):
            self.story = None
        self.film, self.verdict = film, None
        set_caption(self, film.label if film else "Details", hint)

    def sections(self, film: Film) -> list[Section]:
        session = self.app.session
        return [
            *film_facts.facts(film),
            *(film_facts.story(self.story) if self.story else ()),
            *film_facts.reception(film),
            *film_facts.opinion(session.profile.marks(film), self.verdict, bool(session.ready)),
        ]

    def render(self) -> Content:
        film, (width, height) = self.film, self.size
        if film is None:
            return text((self.placeholder, QUIET))
        if height < _BRIEF_BELOW:
            return lines(*(row.truncate(width, ellipsis=True) for row in self._brief(film)))
        sections = self.sections(film)
        if text(film.label).cell_length > width - 2:  # too long for the frame
            sections.insert(0, Section("", [text((film.label, "bold"))], (0, 0)))
        return lines(*film_facts.fitted(sections, width, height))

    def _brief(self, film: Film) -> list[Content]:
        marks, (width, height) = self.app.session.profile.marks(film), self.size
        people = text(*(f"{name} · " for name in film.directors[:1]))
        cast = text(
            (f" · {', '.join(film.cast or film.tags)}" * bool(film.cast or film.tags), QUIET)
        )
        figures = {
            "You ": film_facts.mine(marks),
            "Guess ": film_facts.guess(self.verdict, bool(self.app.session.ready)),
            "IMDb ": text(f"{film.imdb_rating:.1f}") if film.imdb_rating else None,
            "Crowd ": film_facts.crowd(film) if film.rating_count else None,
        }
        why = self.verdict and self.verdict.why and text(("Why ", QUIET), self.verdict.why)
        watched = [text(("Watched ", QUIET)) + viewing_in_brief(it) for it in marks.viewings[-1:]]
        story = Section("", [text(self.story.text.replace("\n", " ") if self.story else "")], ())
        return [
            people + film_facts.headline(film) + cast,
            Content("   ").join(text((name, QUIET)) + it for name, it in figures.items() if it),
            next(iter(watched), why or Content()),
            *story.laid_out(width, max(height - _BRIEF_LINES, 0)),
        ]


class SimilarList(FilmList[Film]):
    HELP = "Films like the one above. Enter walks on to the highlighted film's own neighbours."


class Details(Vertical):
    """Beside the list where there is room, with the similar films; otherwise a strip below it."""

    app: Shell

    def compose(self) -> ComposeResult:
        yield FilmCard()
        columns = [films.title(), films.year(), films.mine(self.app.session)]
        yield SimilarList(columns, title="Similar films")
