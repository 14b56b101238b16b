"""What a person can ask of a list."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.genres import find_genre
from engine.core.errors import InputError

Mask = NDArray[np.bool_]


def in_genres(catalogue: Catalogue, genres: Iterable[str]) -> Mask:
    places = [catalogue.genres.index(find_genre(genre, catalogue.genres)) for genre in genres]
    return np.asarray(catalogue.genre_flags[:, places].any(1))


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
            raise InputError("Popularity runs from -1 (hidden gems) to 1 (crowd favourites).")

    def passing(self, catalogue: Catalogue) -> Mask:
        """The films within every limit, by position."""
        avoided = {find_genre(genre, catalogue.genres) for genre in self.without_genres}
        if both := avoided & {find_genre(genre, catalogue.genres) for genre in self.genres}:
            raise InputError(f"{min(both)} is both asked for and left out. Drop one of the two.")
        mask = ~in_genres(catalogue, avoided)
        if self.genres:
            mask &= in_genres(catalogue, self.genres)
        if self.first_year is not None or self.last_year is not None:
            years = catalogue.years
            mask &= (years >= (self.first_year or 1)) & (years <= (self.last_year or 9999))
        return mask

    def cycling(self, genre: str) -> Self:
        """With a genre moved on one step: any, wanted, avoided, and any again."""
        wanted, avoided = {*self.genres} - {genre}, {*self.without_genres} - {genre}
        if genre not in self.without_genres:
            (avoided if genre in self.genres else wanted).add(genre)
        return replace(self, genres=(*sorted(wanted),), without_genres=(*sorted(avoided),))
