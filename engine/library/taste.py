"""A person's ratings set against the crowd's."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.core.stars import LEVELS, STEP

SMALLEST_CROWD = 5
"""The mean of fewer ratings than this is no crowd to disagree with."""
_DISAGREEMENTS = 100


@dataclass(frozen=True)
class Contrast:
    """Mean stars over the same films."""

    label: str
    films: int
    mine: float
    crowd: float

    @property
    def gap(self) -> float:
        return self.mine - self.crowd


@dataclass(frozen=True)
class Taste:
    overall: Contrast
    by_genre: list[Contrast]
    """The most rated first."""
    by_decade: list[Contrast]
    my_histogram: list[float]
    crowd_histogram: list[float]
    """Shares at each half star, with every film counting equally."""
    disagreements: list[Film]
    """The widest gap first."""


def describe_taste(catalogue: Catalogue, ratings: Mapping[int, float]) -> Taste | None:
    """None when no rated film has a crowd to compare with."""
    positions = catalogue.positions(ratings)
    receptions = [catalogue.reception_at(position) for position in positions.tolist()]
    comparable = np.array([each.rating_count >= SMALLEST_CROWD for each in receptions], bool)
    if not comparable.any():
        return None
    mine = np.fromiter(ratings.values(), float)[comparable]
    positions = positions[comparable]
    crowd = np.array([each.mean_stars or 0 for each in receptions])[comparable]

    def contrast(label: str, chosen: NDArray[np.bool_]) -> Contrast:
        return Contrast(label, int(chosen.sum()), mine[chosen].mean(), float(crowd[chosen].mean()))

    flags = zip(catalogue.genres, catalogue.genre_flags[positions].T, strict=True)
    by_genre = [contrast(genre, chosen) for genre, chosen in flags if chosen.any()]
    decades = catalogue.years[positions] // 10 * 10
    levels = np.bincount(np.rint(mine / STEP).astype(int) - 1, minlength=len(LEVELS))
    histograms = np.array([each.histogram for each in receptions])[comparable]
    shares = histograms / histograms.sum(1, keepdims=True)
    widest = positions[np.argsort(-np.abs(mine - crowd), kind="stable")[:_DISAGREEMENTS]]
    return Taste(
        overall=contrast("All films", np.ones(len(mine), bool)),
        by_genre=sorted(by_genre, key=lambda genre: -genre.films),
        by_decade=[contrast(f"{d}s", decades == d) for d in np.unique(decades)[::-1] if d],
        my_histogram=(levels / len(mine)).tolist(),
        crowd_histogram=shares.mean(0).tolist(),
        disagreements=[catalogue.film_at(position) for position in widest.tolist()],
    )
