"""Search as you type."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import Input

from engine.catalogue.film import Film
from engine.sources.movielens.releases import FULL
from tui.actions import key
from tui.screens.film_page import FilmPage
from tui.widgets import films
from tui.widgets.details import Details
from tui.widgets.films import FilmList
from tui.widgets.search_box import SearchBox

_RESULTS = 100
_INVITATION = (
    "Type a title, in any of its languages, with or without the year.\n"
    "Enter goes to the first result, and then 1 to 5 rate it."
)


class Results(FilmList[Film]):
    HELP = "The best and best-known matches come first. Press / to search for the next film."


class SearchScreen(FilmPage):
    BINDINGS: ClassVar[list[BindingType]] = [key("escape", "app.back", "Leave search", "Back")]
    _searched: str | None = None

    def compose_body(self) -> ComposeResult:
        columns = [films.title(), films.year(), films.mine(self.session), films.genres(2)]
        with Vertical(classes="main"):
            yield SearchBox()
            yield Results([*columns, films.crowd(), films.rating_count(90)], title="Results")
        yield Details()

    def present(self, query: str) -> None:
        self.query_one(SearchBox).start_with(query)
        self._search()

    def reset(self) -> None:
        super().reset()
        self._searched = None

    def reload(self) -> None:
        self._search()
        super().reload()

    @property
    def detailed_film(self) -> Film | None:
        return self.query_one(Results).film

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search()

    def action_to_results(self) -> None:
        self._search()
        results = self.query_one(Results)
        results.rewind()
        results.sighting.trust()
        self.set_focus(results)

    def _search(self) -> None:
        query, results = self.query_one(SearchBox).value.strip(), self.query_one(Results)
        if query != self._searched:
            self._searched = query
            hits = self.session.workspace.search.film_hits(query, _RESULTS)
            only_guesses = hits and all(hit.is_guess for hit in hits)
            title = "No exact match. The closest" if only_guesses else "Results"
            results.caption(title, self._coverage("d gets the full one") if hits else "")
            miss = f"No film matches “{query[:60]}”. Check the spelling.\n"
            miss += self._coverage("Press Enter and then d to get the full catalogue.", "\n")
            results.rewind()
            found = [hit.found for hit in hits if isinstance(hit.found, Film)]
            results.show(found, miss if query else _INVITATION)

    def _coverage(self, offer: str, gap: str = " ") -> str:
        """Why a film may be missing, and what to do about it."""
        dataset = self.session.dataset
        year = dataset.catalogue.last_year
        ending = f"This catalogue ends in {year}." if year else ""
        return ending if dataset.name == FULL else f"{ending}{gap}{offer}".strip()
