"""A film in full with the films like it, which can be walked from one to the next and back."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import Static

from engine.catalogue.film import Film
from engine.catalogue.wishes.emptiness import why_none_like
from engine.models.names import BLEND, COSINE, label_of
from engine.service.models import RECOMMENDER
from tui.actions import key
from tui.screens.filtered_page import FilteredPage
from tui.widgets import films
from tui.widgets.details import FilmCard
from tui.widgets.films import FilmList
from tui.wording import QUIET, text

_NEIGHBOURS = 50
_STEPS_SHOWN = 3


class Neighbours(FilmList[Film]):
    HELP = (
        "The film itself comes first, then the films most like it. Enter walks on to the "
        "highlighted film, and Esc walks back."
    )


class SimilarScreen(FilteredPage):
    AUTO_FOCUS = "Neighbours"
    REMEMBERS_FILTERS = False
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape,backspace", "walk_back", "Walk back", "Back"),
        key("b", "next_model", "Judge likeness by another model"),
    ]

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._trail: list[Film] = []
        self._model = BLEND
        self._returning_from: Film | None = None

    @property
    def neighbours(self) -> Neighbours:
        return self.query_one(Neighbours)

    def compose_body(self) -> ComposeResult:
        columns = [films.title(), films.year(), films.mine(self.session), films.director()]
        with Vertical(classes="main"):
            yield Static(id="trail")
            yield from self.compose_filters()
            yield Neighbours([*columns, films.length(), films.crowd(50), films.imdb(80)])
        yield FilmCard()

    def present(self, film: Film) -> None:
        self._trail = [film]
        self._walk()

    def reset(self) -> None:
        super().reset()
        self._trail = []
        self.workers.cancel_group(self, "neighbours")
        self.neighbours.clear("The data set or profile has changed.\nPress Esc to go back.")

    def reload(self) -> None:
        super().reload()
        self._fetch()

    async def action_similar(self) -> None:
        if self.film and self.neighbours.cursor:
            self._trail.append(self.film)
            self._walk()

    async def action_walk_back(self) -> None:
        if len(self._trail) > 1:
            self._walk(returning_from=self._trail.pop())
        elif self.came_from:
            await self.app.action_show(self.came_from)

    def action_next_model(self) -> None:
        models = [*dict.fromkeys((BLEND, *self.session.ready, COSINE))]
        place = models.index(self._model) if self._model in models else -1
        self._model = models[(place + 1) % len(models)]
        self._fetch()

    def _walk(self, returning_from: Film | None = None) -> None:
        self._returning_from = returning_from
        self.neighbours.rewind()
        self.neighbours.show(self._trail[-1:])
        self.neighbours.sighting.trust()
        *earlier, here = self._trail[-_STEPS_SHOWN:]
        path = text(" ", (here.title, "bold"), *((f" ‹ {f.title}", QUIET) for f in earlier[::-1]))
        self.query_one("#trail", Static).update(path, layout=False)
        self._fetch()

    def _fetch(self) -> None:
        if self._model not in (*self.session.ready, COSINE):
            self._model = BLEND
        waiting = not self.session.ready
        judge = "after training" if waiting else f"b changes · by {label_of(self._model)}"
        self.neighbours.caption("And films like it", judge)
        if self._trail and not waiting:
            self.consult("neighbours", self._show_neighbours, self.neighbours)

    async def _show_neighbours(self) -> None:
        film = self._trail[-1]
        ask = self.session.models.ask
        found = await ask(
            RECOMMENDER.similar, film.movie_id, _NEIGHBOURS, self._model, filters=self.filters
        )
        self.neighbours.show([film, *found])
        if not found:  # the film itself is listed, so the list has no room to say why
            catalogue = self.session.dataset.catalogue
            self.show_notes(await asyncio.to_thread(why_none_like, film, self.filters, catalogue))
        if self._returning_from:
            self.neighbours.move_to(self.neighbours.place_of(self._returning_from.movie_id) or 0)
            self._returning_from = None
