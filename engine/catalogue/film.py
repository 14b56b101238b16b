"""One film of the active catalogue."""

from dataclasses import dataclass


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

    @property
    def label(self) -> str:
        return label(self.title, self.year)
