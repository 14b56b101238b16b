"""What the library holds about one film."""

from dataclasses import dataclass
from datetime import datetime

from engine.catalogue.film import Film, label


@dataclass(frozen=True)
class FilmKey:
    """Names a film by what outlives a release. Releases number their films differently."""

    title: str
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None

    @classmethod
    def of(cls, film: Film) -> "FilmKey":
        return cls(film.title, film.year, film.imdb_id, film.tmdb_id)


@dataclass(frozen=True)
class Marks:
    """All that a person has said about a film."""

    stars: float | None = None
    rated_at: datetime | None = None
    seen: bool = False
    watchlist: bool = False
    hidden: bool = False
    not_seen: bool = False


@dataclass(frozen=True)
class Entry:
    entry_id: int
    key: FilmKey
    marks: Marks
    movie_id: int | None
    """None for a film outside the active catalogue."""

    @property
    def label(self) -> str:
        return label(self.key.title, self.key.year)
