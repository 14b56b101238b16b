"""Search as you type: films, people, the person's own entries, and a way to keep any other."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import Input, Static

from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.catalogue.search.people import Filmmaker
from engine.library import lookup
from engine.library.entry import Entry
from engine.library.search import PAGE_OF_HITS, Found
from tui import wording
from tui.actions import key
from tui.dialogs.dialog import Prompt
from tui.screens.film_page import FilmPage
from tui.widgets import films
from tui.widgets.columns import Cell, Column
from tui.widgets.details import Details
from tui.widgets.search_box import SearchBox
from tui.widgets.table import Table

_MOST_GUESSES = 6
_NAME_WIDTH = 15
_INVITATION = (
    "Type a title, in any of its languages, with or without the year{people}.\n"
    "Enter goes to the first result, and then 1 to 5 rate it."
)
_ADVICE = "Check the spelling. For a wish in words, press ; on For you."
_UPDATE = "Enter, then Ctrl+U, gets every film to today."


@dataclass(frozen=True)
class Undated:
    """The offer to keep a film, before its year is known."""

    title: str


Row = Found | FilmKey | Undated


class Results(Table[Row]):
    HELP = (
        "The best and best-known matches come first. Enter on a person lists their films, and the "
        "last row keeps a film that is not here. Press / to search for the next film."
    )

    @property
    def film(self) -> Film | None:
        return self.current if isinstance(self.current, Film) else None

    def films(self) -> list[Film]:
        return [row for row in self.rows if isinstance(row, Film)]


class SearchScreen(FilmPage):
    DEFAULT_CSS = "SearchScreen #miss { height: auto; padding: 0 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [key("escape", "app.back", "Leave search", "Back")]
    _searched: str | None = None

    @property
    def results(self) -> Results:
        return self.query_one(Results)

    @property
    def subject(self) -> Film | Entry | FilmKey | None:
        row = self.results.current if self.focused is self.results else self.film
        return None if isinstance(row, Filmmaker | Undated) else row

    @property
    def detailed_film(self) -> Film | None:
        return self.results.film

    def compose_body(self) -> ComposeResult:
        title = replace(films.title(), cell=_title)
        year = replace(films.year(), cell=_year)
        mine = replace(films.mine(self.session), cell=self._marks)
        about = replace(
            films.director(), heading="About", cell=_about, shorten=None, optional=False
        )
        figures = map(_of_films, (films.length(), films.imdb(), films.crowd()))
        with Vertical(classes="main"):
            yield SearchBox()
            yield Static(id="miss")
            yield Results([title, year, mine, about, *figures], _identity)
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

    def action_to_results(self) -> None:
        self._search()
        self.results.rewind()
        self.results.sighting.trust()
        self.set_focus(self.results)

    async def action_similar(self) -> None:
        """Enter, which opens whatever the row is."""
        row = self.results.current if self.focused is self.results else self.film
        if isinstance(row, Filmmaker):
            await self.app.action_show("filmography", row.name)
        elif isinstance(row, Undated):
            hint = "Give its title and year. It finds its film after a later update."
            await self.app.push_screen(Prompt("Keep a film", hint, self._keep, row.title))
        elif isinstance(row, Entry | FilmKey):
            self.say(
                "The catalogue lacks this film. 1 to 5 rate it, w saves it, and o looks it up."
            )
        else:
            await super().action_similar()

    def _keep(self, typed: str) -> None:
        film = lookup.new_key(typed)
        self.query_one(SearchBox).value = film.label
        self.action_to_results()
        self.results.move_to(self.results.place_of(film) or 0)
        self.say("Now 1 to 5 rate it, w puts it on your watchlist, and s marks it as seen.")

    @on(Input.Changed)
    def _search(self) -> None:
        query, search = self.query_one(SearchBox).value.strip(), self.session.workspace.search
        if query == self._searched:
            return
        self._searched, catalogue = query, self.session.dataset.catalogue
        hits = search.hits(query, PAGE_OF_HITS)
        is_miss = bool(query) and all(hit.is_guess for hit in hits)
        rows: list[Row] = [hit.found for hit in hits[: _MOST_GUESSES if is_miss else None]]
        if lookup.is_dated(query):
            rows += filter(None, [lookup.missing_key(search, query)])
        elif query:
            rows.append(Undated(query))
        ending = lookup.describe_ending(catalogue)
        note = lookup.describe_series(search, query)
        if is_miss and not note:
            update = "" if catalogue.has_facts else _UPDATE
            note = f"No film matches “{query[:60]}”. {_ADVICE}\n{ending} {update}"
        self._show_note(note)
        title = "No exact match. The closest" if is_miss and hits else "Results"
        self.results.caption(title, ending if query and not is_miss else "")
        self.results.rewind()
        people = ", or a director's or an actor's name" if catalogue.has_facts else ""
        self.results.show(rows, _INVITATION.format(people=people))

    def _show_note(self, note: str) -> None:
        line = self.query_one("#miss", Static)
        line.display = bool(note)
        if note:
            line.update(wording.lines(*map(wording.text, note.split("\n"))))

    def _marks(self, row: Row) -> Cell:
        if isinstance(row, Filmmaker | Undated):
            return ""
        return films.marks_cell(self.session.profile.marks(row))


def _identity(row: Row) -> object:
    return row.movie_id if isinstance(row, Film) else row


def _title(row: Row) -> Cell:
    if isinstance(row, Filmmaker):
        return [(row.name, "accent"), (f"  {row.occupation}", "quiet")]
    if isinstance(row, Undated):
        return [("+ Not here? Add it anyway", "quiet")]
    if isinstance(row, FilmKey):
        return [("+ Add ", "accent"), (row.title, "")]
    return row.key.title if isinstance(row, Entry) else row.title


def _year(row: Row) -> Cell:
    named = row.key if isinstance(row, Entry) else row
    return str(named.year or "") if isinstance(named, Film | FilmKey) else ""


def _about(row: Row) -> Cell:
    if isinstance(row, Film):
        return _director(row) or row.main_genres
    if isinstance(row, Filmmaker):
        return row.known_for
    return {Entry: "your own entry", FilmKey: "1-5 keeps it"}.get(type(row), "Enter adds it")


def _director(film: Film) -> str:
    name = film.directors[0] if film.directors else ""
    return name if len(name) <= _NAME_WIDTH else wording.short_name(name, _NAME_WIDTH)


def _of_films(column: Column[Any]) -> Column[Row]:
    return replace(column, cell=lambda row: column.cell(row) if isinstance(row, Film) else "")
