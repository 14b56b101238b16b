"""The data set's ratings as people look at them: in sum, at one corner, and by user."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.catalogue.film import Film
from engine.core.errors import InputError
from engine.core.stars import LIKED
from engine.datasets.dataset import Dataset

_CORNER_USERS, _CORNER_FILMS = 100, 200


@dataclass(frozen=True)
class Overview:
    density: float
    """The share of the matrix that holds a rating."""
    histogram: list[int]
    """The ratings at each half star."""
    movie_ids: list[int]
    """The corner's films: the most rated, in order."""
    corner: dict[int, list[float]]
    """By id, the first users' stars for those films, or 0."""


def describe_matrix(dataset: Dataset) -> Overview:
    """As quick for the largest data set as for the smallest."""
    statistics, summary = dataset.items.statistics, dataset.summary
    films = (-statistics.counts).argsort(kind="stable")[:_CORNER_FILMS]
    ratings = dataset.read_first_ratings(_CORNER_USERS)
    corner = {}
    for user, user_id in enumerate(ratings.user_ids.tolist()):
        own, row = slice(*ratings.offsets[user : user + 2]), np.zeros(len(dataset.items))
        row[ratings.items[own]] = ratings.stars[own]
        corner[user_id] = row[films].tolist()
    return Overview(
        summary.ratings / (summary.users * summary.films),
        statistics.histograms.sum(0).tolist(),
        statistics.movie_ids[films].tolist(),
        corner,
    )


def ratings_of_user(dataset: Dataset, user_id: int) -> dict[int, float]:
    """Stars by movie id."""
    ratings = dataset.read_ratings()
    ids = ratings.user_ids.tolist()
    if user_id not in ids:
        raise InputError(
            f"{dataset.name} has no user {user_id}. Its {len(ids):,} users have ids from "
            f"{min(ids)} to {max(ids)}."
        )
    own = slice(*ratings.offsets[ids.index(user_id) :][:2])
    movie_ids = ratings.movie_ids[ratings.items[own]]
    return dict(zip(movie_ids.tolist(), ratings.stars[own].tolist(), strict=True))


def favourites(dataset: Dataset, ratings: Mapping[int, float], n: int) -> list[Film]:
    """The films liked most. Among equal stars, the best known come first."""
    liked = (dataset.catalogue.film(film) for film, stars in ratings.items() if stars >= LIKED)
    return sorted(liked, key=lambda film: (-ratings[film.movie_id], -film.rating_count))[:n]
