"""Lists of films, and the columns that they share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from engine.catalogue.film import Film
from engine.catalogue.genres import telling_first
from engine.ranking.results import Pick
from tui import wording
from tui.shell import Shell
from tui.widgets.columns import Cell, Column
from tui.widgets.table import Table

if TYPE_CHECKING:
    from engine.service.session import Session

F = TypeVar("F", bound=Film)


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


def title(share: int = 5) -> Column[Any]:
    return Column("Title", lambda film: film.title, share=share, shorten=wording.short_title)


def year(needs: int = 0) -> Column[Any]:
    return Column("Year", lambda film: str(film.year or ""), 4, tone="quiet", needs=needs)


def genres(share: int = 3, needs: int = 60) -> Column[Any]:
    return Column("Genres", genres_of, share=share, tone="quiet", needs=needs)


def crowd(needs: int = 0) -> Column[Any]:
    return Column("Crowd", crowd_stars, 5, right=True, tone="quiet", needs=needs)


def rating_count(needs: int = 0) -> Column[Any]:
    return Column(
        "Ratings", lambda f: f"{f.rating_count:,}", 7, right=True, tone="quiet", needs=needs
    )


def predicted(needs: int = 0) -> Column[Any]:
    return Column[Pick]("Guess", wording.predicted, 5, right=True, tone="stars", needs=needs)


def mine(session: Session, needs: int = 0) -> Column[Any]:
    def cell(film: Film) -> Cell:
        marks = session.profile.marks(film.movie_id)
        return [(wording.marks_in_brief(marks), "stars" if marks.stars else "accent")]

    return Column("You", cell, 6, needs=needs)


def pick_title(session: Session, share: int = 5) -> Column[Any]:
    """The only mark that a recommended film can have is the watchlist's, so it takes no column."""

    def cell(film: Film) -> Cell:
        saved = session.profile.marks(film.movie_id).watchlist
        return [("+ " if saved else "", "accent"), (film.title, "")]

    return Column("Title", cell, share=share, shorten=wording.short_title)


def genres_of(film: Film) -> Cell:
    return telling_first(film.genres)


def crowd_stars(film: Film) -> str:
    return f"{film.mean_stars:.1f}" if film.mean_stars else "–"
