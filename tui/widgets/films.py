"""Lists of films, and the columns that they share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from engine.catalogue.film import Film
from engine.ranking.results import Pick
from tui import wording
from tui.shell import Shell
from tui.widgets.columns import Cell, Column
from tui.widgets.table import Table

if TYPE_CHECKING:
    from engine.library.entry import Marks
    from engine.service.session import Session

F = TypeVar("F", bound=Film)
FilmOf = Callable[[Any], Film | None]
"""For a table whose rows are not films themselves."""


class FilmList(Table[F]):
    app: Shell

    def __init__(self, columns: Sequence[Column[F]], **options: Any) -> None:
        super().__init__(columns, lambda film: film.movie_id, **options)

    @property
    def film(self) -> Film | None:
        return self.current

    def films(self) -> Sequence[Film]:
        return self.rows


class PickList(FilmList[F]):
    """Recommendations. A rated film stays until the next list, so the highlight moves once."""


def title() -> Column[Any]:
    return Column("Title", lambda film: film.title, share=5, shorten=wording.short_title)


def year(needs: int = 0) -> Column[Any]:
    return Column("Year", lambda film: str(film.year or ""), 4, tone="quiet", needs=needs)


def director(needs: int = 60, film_of: FilmOf = lambda film: film) -> Column[Any]:
    """In a catalogue that names none, the genres stand in."""

    def name(row: Any) -> Cell:
        return film.directors[0] if (film := film_of(row)) and film.directors else ""

    def kinds(row: Any) -> Cell:
        return (film.main_genres or film.genres) if (film := film_of(row)) else ""

    instead = Column("Genres", kinds, share=3, tone="quiet", needs=needs, yields=True)
    named = replace(instead, heading="Director", cell=name, shorten=wording.short_name)
    return replace(named, optional=True, otherwise=instead)


def length(needs: int = 56, film_of: FilmOf = lambda film: film) -> Column[Any]:
    def minutes(row: Any) -> Cell:
        return str(film.minutes or "") if (film := film_of(row)) else ""

    return Column("Min", minutes, 3, right=True, tone="quiet", needs=needs, optional=True)


def imdb(needs: int = 0) -> Column[Any]:
    def rating(film: Film) -> Cell:
        return f"{film.imdb_rating:.1f}" if film.imdb_rating else ""

    return Column("IMDb", rating, 4, right=True, tone="quiet", needs=needs, optional=True)


def crowd(needs: int = 0) -> Column[Any]:
    return Column("Crowd", crowd_stars, 5, right=True, tone="quiet", needs=needs)


def predicted() -> Column[Any]:
    return Column[Pick]("Guess", wording.predicted, 5, right=True, tone="stars")


def mine(session: Session) -> Column[Any]:
    return Column("You", lambda film: marks_cell(session.profile.marks(film)), 6)


def marks_cell(marks: Marks) -> Cell:
    words = wording.marks_in_full(marks)
    return [(words[0] if words else "", "stars" if marks.stars else "accent")]


def pick_title(session: Session) -> Column[Any]:
    """The only mark that a recommended film can have is the watchlist's, so it takes no column."""

    def cell(film: Film) -> Cell:
        saved = session.opened.is_set() and film.movie_id in session.person.watchlist
        return [("+ " if saved else "", "accent"), (film.title, "")]

    return Column("Title", cell, share=5, shorten=wording.short_title)


def crowd_stars(film: Film) -> str:
    return wording.crowd_mean(film) or "–"
