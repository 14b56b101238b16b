"""What a person can ask of a list."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Filters:
    genres: tuple[str, ...] = ()
    """A film needs at least one of these."""
    without_genres: tuple[str, ...] = ()
    """Any one of these removes a film."""
    first_year: int | None = None
    last_year: int | None = None
    popularity: float = 0.0
    """From -1, hidden gems, to 1, crowd favourites."""
