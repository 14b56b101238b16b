"""Each model's error on one person's own ratings, by cross-validation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from engine.catalogue.film import Film

if TYPE_CHECKING:
    from engine.recommender import Recommender

FEWEST_RATINGS, FOLDS = 10, 5
CROWD, OWN_MEAN = "crowd_mean", "own_mean"
_RESAMPLES, _MISSES = 200, 20


@dataclass(frozen=True)
class Miss:
    film: Film
    stars: float
    predicted: float


@dataclass(frozen=True)
class PersonalError:
    name: str
    """Of a model, or `CROWD` or `OWN_MEAN`, which are there to be beaten."""
    rmse: float
    interval: list[float]
    mae: float
    leads: bool
    """Its RMSE is the lowest, or so near that the gap could be noise."""
    misses: list[Miss]
    """The worst first."""


def cross_validate(recommender: Recommender, ratings: Mapping[int, float]) -> list[PersonalError]:
    """Each fold of the ratings is predicted from the others. Too few ratings give nothing."""
    if len(ratings) < FEWEST_RATINGS:
        return []
    random = np.random.default_rng(0)
    ids = random.permutation(sorted(ratings))
    stars = np.array([ratings[movie_id] for movie_id in ids])
    catalogue = recommender.catalogue
    guesses = {name: np.empty(len(ids)) for name in (*recommender.models, CROWD, OWN_MEAN)}
    for fold in range(FOLDS):
        hidden = np.arange(len(ids)) % FOLDS == fold
        shown = dict(zip(ids[~hidden].tolist(), stars[~hidden].tolist(), strict=True))
        for model in recommender.models:
            guesses[model][hidden] = recommender.predict(shown, ids[hidden].tolist(), model)
        own = stars[~hidden].mean()
        crowd = np.array([catalogue.film(film).mean_stars or 0 for film in ids[hidden].tolist()])
        guesses[OWN_MEAN][hidden] = own
        guesses[CROWD][hidden] = np.where(crowd > 0, crowd, own)

    errors = np.stack(list(guesses.values())) - stars
    rmse = np.sqrt((errors**2).mean(1))
    draws = (random.integers(len(ids), size=len(ids)) for _ in range(_RESAMPLES))
    resampled = np.sqrt([(errors[:, draw] ** 2).mean(1) for draw in draws])
    intervals = np.quantile(resampled, [0.025, 0.975], axis=0).T
    leads = np.quantile(resampled - resampled[:, [rmse.argmin()]], 0.025, axis=0) <= 0
    return [
        PersonalError(
            name,
            rmse.item(row),
            intervals[row].tolist(),
            float(abs(errors[row]).mean()),
            leads.item(row),
            [
                Miss(catalogue.film(ids.item(at)), stars.item(at), guesses[name].item(at))
                for at in (-abs(errors[row])).argsort(kind="stable")[:_MISSES]
            ],
        )
        for row, name in enumerate(guesses)
    ]
