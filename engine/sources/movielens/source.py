"""What every reader of a data set produces."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.interactions.ratings import RatingRows


class ListedFilm(NamedTuple):
    """A film as its file gives it."""

    title: str
    genres: str = ""
    year: int | None = None


class Links(NamedTuple):
    imdb_id: int | None = None
    tmdb_id: int | None = None


@dataclass(frozen=True)
class Source:
    """The mappings are by movie id."""

    films: Mapping[int, ListedFilm]
    batches: Iterable[tuple[RatingRows, float]]
    """Ratings, each batch with the share of them read so far. They can be read once."""
    links: Mapping[int, Links] = field(default_factory=dict)
    tags: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
