"""What the recommender answers with. Plain data: importing this never loads torch."""

from dataclasses import dataclass

from engine.catalogue.film import Film


@dataclass(frozen=True)
class Pick(Film):
    """A film with the stars that the person is predicted to give it."""

    stars: float
    low: float
    high: float
    """Four in five real ratings fall between `low` and `high`."""
    rough: bool
    """The film is too rare for the models, so its genres, year and few ratings stand in."""


@dataclass(frozen=True)
class Reason:
    """One of the person's ratings that raised a pick."""

    film: Film
    stars: float


@dataclass(frozen=True)
class TasteGroup:
    films: tuple[Film, ...]
    genres: tuple[str, ...]
    """The genres that mark the group out."""
