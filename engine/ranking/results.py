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
    """The film has few ratings or none, so the guess rests mostly on its facts."""


@dataclass(frozen=True)
class Reason:
    """One of the person's ratings that raised a pick."""

    film: Film
    stars: float
    shared: str = ""
    """What the two films have in common, such as a director."""

    def __str__(self) -> str:
        return f"Like {self.film.title} {self.stars:g}★: {self.shared}"


@dataclass(frozen=True)
class TasteGroup:
    name: str
    films: tuple[Film, ...]
    genres: tuple[str, ...]
    """Those that its films share."""
