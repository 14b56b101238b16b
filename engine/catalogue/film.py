"""One film of the active catalogue."""

from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from engine.core.stars import LEVELS


class Reception(NamedTuple):
    """What the data set's people made of a film."""

    rating_count: int
    mean_stars: float | None
    histogram: tuple[int, ...]


UNRATED = Reception(0, None, (0,) * len(LEVELS))


def label(title: str, year: int | None) -> str:
    return f"{title} ({year})" if year else title


@dataclass(frozen=True)
class Film:
    movie_id: int
    title: str
    """As a person writes it, without the year: The Matrix."""
    year: int | None
    genres: tuple[str, ...]
    other_titles: tuple[str, ...]
    imdb_id: int | None
    tmdb_id: int | None
    rating_count: int
    mean_stars: float | None
    histogram: tuple[int, ...]
    """The community's ratings at each half star, from 0.5 to 5."""
    tags: tuple[str, ...]
    """The commonest tags first."""
    _: KW_ONLY
    main_genres: tuple[str, ...] = ()
    """The same genres, with those that say most about the film first."""
    original_title: str | None = None
    """Where it differs from the title."""
    article: str | None = None
    """The name of its page on the English Wikipedia."""
    is_film: bool = True
    """False for a series or the like that a data set lists."""
    minutes: int | None = None
    imdb_rating: float | None = None
    votes: int = 0
    """On IMDb."""
    directors: tuple[str, ...] = ()
    writers: tuple[str, ...] = ()
    cast: tuple[str, ...] = ()
    """The best known first."""
    languages: tuple[str, ...] = ()
    countries: tuple[str, ...] = ()
    companies: tuple[str, ...] = ()
    subgenres: tuple[str, ...] = ()
    series: tuple[str, ...] = ()
    age_ratings: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return label(self.title, self.year)
