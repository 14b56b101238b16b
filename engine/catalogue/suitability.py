"""Which films are known to suit a child. When in doubt, a film is left out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue

ADULT = 18
AGE_RATINGS = ("G", "PG", "PG-13", "R", "NC-17")
"""The Motion Picture Association's, the mildest first."""
_FIRST_YEAR_OF_PG_13 = 1985
"""Until then PG also covered what is now PG-13, such as Jaws."""
_GRIM = ("Horror", "Thriller", "Crime", "War", "Film-Noir")


class _Band(NamedTuple):
    from_age: int
    ratings: tuple[str, ...]
    words: str


_BANDS = (
    _Band(17, AGE_RATINGS[:4], "films rated R or milder"),
    _Band(13, AGE_RATINGS[:3], "films rated G, PG or PG-13"),
    _Band(10, AGE_RATINGS[:2], "gentler films rated G or PG"),
    _Band(5, AGE_RATINGS[:2], "family films rated G or PG"),
    _Band(0, AGE_RATINGS[:1], "family films rated G"),
)


def _band(age: int) -> _Band:
    return next(band for band in _BANDS if age >= band.from_age)


def rated(catalogue: Catalogue, ratings: tuple[str, ...]) -> NDArray[np.bool_]:
    """The films that have one of these age ratings. Where there are two, the stricter counts."""
    facet = catalogue.facts["age_ratings"]
    names = list(facet.names)

    def having(wanted: tuple[str, ...]) -> NDArray[np.bool_]:
        return facet.films_with(at for at, name in enumerate(names) if name in wanted)

    return having(ratings) & ~having(AGE_RATINGS[max(map(AGE_RATINGS.index, ratings)) + 1 :])


def suitable_at(age: int, catalogue: Catalogue) -> NDArray[np.bool_]:
    if age >= ADULT:
        return np.ones(len(catalogue), bool)
    band, of = _band(age), catalogue.in_genres
    suitable = rated(catalogue, band.ratings)
    if band.from_age < 13:
        fitting = of("Children") | of("Animation") & (catalogue.years >= _FIRST_YEAR_OF_PG_13)
        if band.from_age == 10:
            fitting |= (catalogue.years >= _FIRST_YEAR_OF_PG_13) | rated(catalogue, ("G",))
        suitable &= fitting & ~of("Horror")
    # The genre alone is no proof: IMDb's Family also holds dramas about families.
    cartoons = of("Children") & of("Animation") & ~of(*_GRIM)
    unrated: NDArray[np.bool_] = catalogue.facts["age_ratings"].sizes == 0
    return suitable | cartoons & unrated


def grounds_at(age: int, catalogue: Catalogue) -> str | None:
    if age >= ADULT:
        return None
    if not len(catalogue.facts["age_ratings"].values):
        return f"For age {age}: only children's cartoons, by genre. An update adds age ratings."
    return f"For age {age}: only {_band(age).words}, and unrated children's cartoons."
