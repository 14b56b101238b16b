"""A few distinct tastes to pick from, found among the films that everyone knows."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.catalogue.catalogue import Catalogue
from engine.models.ensemble import Ensemble
from engine.models.kmeans import spherical_kmeans
from engine.ranking.results import TasteGroup

_GROUPS, _FILMS_SHOWN, _GENRES_NAMED = 8, 3, 2
_FAMOUS = 320
_ATTEMPTS = 8
_GENRE_WEIGHT = 0.5
_FAME = 0.25


def find_taste_groups(catalogue: Catalogue, ensemble: Ensemble) -> list[TasteGroup]:
    columns = ensemble.columns
    likes = columns.log_likes[: len(columns.films)]
    famous = likes.topk(min(_FAMOUS, len(likes))).indices
    genres = columns.genres[famous]
    # With the genres in, a person can see from three titles what a group is about.
    parts = (ensemble.mf.ranking.films[famous], genres)
    audience, kind = (normalize(part - part.mean(0), dim=1) for part in parts)
    vectors = torch.cat([audience, _GENRE_WEIGHT * kind], 1)
    attempts = (spherical_kmeans(vectors, _GROUPS, seed) for seed in range(_ATTEMPTS))
    groups, fit = max(attempts, key=lambda attempt: float(attempt[1].sum()))

    order = (fit + _FAME * likes[famous]).argsort(descending=True)
    found, shown_series = [], set[int]()
    for group in groups.bincount().argsort(descending=True, stable=True):
        members = famous[order[groups[order] == group]]
        shown = _of_different_series(members, ensemble, shown_series)
        if len(shown) == _FILMS_SHOWN:
            films = tuple(catalogue.film_at(int(columns.films[column])) for column in shown)
            typical = (
                columns.genres[shown].mean(0) + genres[groups == group].mean(0) - genres.mean(0)
            )
            named = typical.topk(min(_GENRES_NAMED, len(typical))).indices.tolist()
            found.append(TasteGroup(films, tuple(catalogue.genres[genre] for genre in named)))
    return found


def _of_different_series(columns: Tensor, ensemble: Ensemble, taken: set[int]) -> list[int]:
    chosen: list[int] = []
    for column, series in zip(
        columns.tolist(), ensemble.series.first_parts[columns].tolist(), strict=True
    ):
        if series not in taken and len(chosen) < _FILMS_SHOWN:
            taken.add(series)
            chosen.append(column)
    return chosen
