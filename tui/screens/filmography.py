"""The films of one director, writer or actor, with the person's ratings and predictions."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from engine.catalogue.film import Film
from engine.core.text import count
from engine.library.filmography import ORDERS, Filmography
from engine.service.models import RECOMMENDER
from tui.actions import key
from tui.screens.film_page import FilmPage
from tui.screens.page import Page
from tui.widgets import films
from tui.widgets.columns import Cell, Column
from tui.widgets.details import Details
from tui.widgets.films import FilmList


class CreditedFilms(FilmList[Film]):
    HELP = "Every film that credits this name. Guess is the stars that you would likely give it."


class FilmographyScreen(FilmPage):
    AUTO_FOCUS = "CreditedFilms"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape,backspace", "back", "Go back", "Back"),
        key("b", "next_order", "Sort by the newest, the best for you or the best known", "Sort"),
    ]
    _filmography: Filmography | None = None
    _order = ORDERS[0]
    _way_back: tuple[str, str | None] = "search", None
    """The page that opened this one, and the page before that, so that Esc never goes round."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._guesses: dict[int, float] = {}

    @property
    def table(self) -> CreditedFilms:
        return self.query_one(CreditedFilms)

    def compose_body(self) -> ComposeResult:
        guess = Column("Guess", self._guess, 5, right=True, tone="stars")
        roles = Column("As", self._roles, share=2, tone="quiet", needs=60, yields=True)
        with Vertical(classes="main"):
            columns = [films.title(), films.year(), films.mine(self.session), guess, roles]
            yield CreditedFilms([*columns, films.length(80), films.imdb()])
        yield Details()

    def present(self, name: str) -> None:
        if self.came_from:
            before = self.app.get_screen(self.came_from, Page).came_from
            if before != self.name:
                self._way_back = self.came_from, before
        self._guesses = {}
        self.table.rewind()
        self.set_focus(self.table)
        self._load(name)

    def reset(self) -> None:
        super().reset()
        self._guesses = {}

    def reload(self) -> None:
        if self._filmography:
            self._load(self._filmography.name)
        super().reload()

    async def action_back(self) -> None:
        name, its_own = self._way_back
        await self.app.action_show(name)
        self.app.get_screen(name, Page).came_from = its_own

    def action_next_order(self) -> None:
        self._order = ORDERS[(ORDERS.index(self._order) + 1) % len(ORDERS)]
        self.table.rewind()
        self._show()

    def _load(self, name: str) -> None:
        self._filmography = Filmography.of(name, self.session.profile)
        self._show()
        self.consult("guesses", self._fetch_guesses)

    async def _fetch_guesses(self) -> None:
        ids = [film.movie_id for film in self.table.rows]
        stars = await self.session.models.ask(RECOMMENDER.predict, self.session.person, ids)
        self._guesses = dict(zip(ids, stars, strict=True))
        self._show()

    def _show(self) -> None:
        if (shown := self._filmography) is None:
            return
        stars = {**self._guesses, **self.session.person.ratings}
        seen = f"you have seen {shown.watched:,}" if shown.watched else "none seen yet"
        mean = f", at {shown.mean_stars:.1f}★" if shown.mean_stars else ""
        title = f"{shown.name} · {count(len(shown.films), 'film')} · {seen}{mean}"
        self.table.caption(title, f"b sorts · {self._order} first")
        empty = "None of their films can be shown to this profile.\nPress Esc to go back."
        self.table.show(shown.in_order(self._order, stars), empty)

    def _guess(self, film: Film) -> Cell:
        stars = self._guesses.get(film.movie_id)
        return f"{stars:.1f}★" if stars and film.movie_id not in self.session.person.ratings else ""

    def _roles(self, film: Film) -> Cell:
        return self._filmography.roles_in(film) if self._filmography else ()
