"""The parts of a wish that only rank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Filter, Filters, Fit, Limit, Mood
from engine.catalogue.wishes.names import films_marked
from engine.person import Person

_NEAR, _NEAREST = 0.3, 0.75
"""What each weaker sign of a mood adds, and the most that they add together."""
_TAKEN_BY_A_SIGN_AGAINST = 0.7


@dataclass(frozen=True)
class Feeling(Mood):
    """Known by the genres, finer genres and tags that mark a film."""

    words: str
    marks: tuple[str, ...]
    near: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    is_wanted: bool = True

    @property
    def label(self) -> str:
        return self.words if self.is_wanted else f"not {self.words}"

    def fit(self, catalogue: Catalogue) -> Fit:
        fit = np.zeros(len(catalogue), np.float32)
        for mark in self.near:
            fit += np.float32(_NEAR) * films_marked(catalogue, (mark,))
        fit = np.maximum(fit.clip(max=_NEAREST), films_marked(catalogue, self.marks))
        if not self.is_wanted:  # a horror comedy is still no film for whoever wants no scares
            return np.asarray(1 - fit, np.float32)
        is_against = films_marked(catalogue, self.against)
        return np.asarray(fit - np.float32(_TAKEN_BY_A_SIGN_AGAINST) * is_against * fit, np.float32)

    def opposite(self) -> Mood:
        return replace(self, is_wanted=not self.is_wanted)


@dataclass(frozen=True)
class Acclaim(Mood):
    """By IMDb's rating, which counts from 6.5 to 8.2."""

    @property
    def label(self) -> str:
        return "well rated"

    def fit(self, catalogue: Catalogue) -> Fit:
        return np.interp(catalogue.imdb_ratings, (6.5, 8.2), (0, 1)).astype(np.float32)


@dataclass(frozen=True)
class Either(Mood):
    """A choice in which one side is a mood, so the other can only rank too."""

    choices: tuple[Mood | Limit, ...]

    @property
    def label(self) -> str:
        return " or ".join(choice.label for choice in self.choices)

    def for_people(self, people: Sequence[Person]) -> Self:
        return replace(self, choices=tuple(choice.for_people(people) for choice in self.choices))

    def fit(self, catalogue: Catalogue) -> Fit:
        fits = [
            choice.fit(catalogue) if isinstance(choice, Mood) else choice.passing(catalogue)
            for choice in self.choices
        ]
        return np.asarray(np.max(fits, 0), np.float32)


@dataclass(frozen=True)
class Like(Filter):
    words: str
    movie_ids: tuple[int, ...]

    @property
    def label(self) -> str:
        return f"like {self.words}"

    def added_to(self, filters: Filters) -> Filters:
        return replace(filters, like=tuple(dict.fromkeys((*filters.like, *self.movie_ids))))


@dataclass(frozen=True)
class Dial(Filter):
    popularity: float

    @property
    def label(self) -> str:
        return "hidden gems" if self.popularity < 0 else "crowd favourites"

    def added_to(self, filters: Filters) -> Filters:
        return replace(filters, popularity=self.popularity)

    def opposite(self) -> Filter:
        return Dial(-self.popularity / 2)


@dataclass(frozen=True)
class Chance(Filter):
    @property
    def label(self) -> str:
        return "a surprise"

    def added_to(self, filters: Filters) -> Filters:
        return replace(filters, surprise=True)
