"""What a person can ask of a list."""

from dataclasses import dataclass

from engine.core.errors import InputError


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

    def __post_init__(self) -> None:
        if isinstance(self.genres, str) or isinstance(self.without_genres, str):
            raise InputError('Give genres as a tuple, such as ("Horror",).')
        if isinstance(self.first_year, str) or isinstance(self.last_year, str):
            raise InputError("Give years as numbers, such as 1990.")
        if not -1 <= self.popularity <= 1:
            raise InputError(
                f"Popularity runs from -1 to 1, and {self.popularity} is outside that."
            )
