"""The lists that people are really shown, with discovery and without, beside the most rated."""

from collections.abc import Iterator

import torch
from torch import Tensor

from engine.catalogue.filters import Filters
from engine.core.progress import OnProgress, Progress, ignore_progress
from engine.core.stars import LIKED
from engine.evaluation.bootstrap import Bootstrap
from engine.evaluation.figures import (
    BY_FIT,
    DISCOVERY,
    FAMOUS,
    FIRST_PAGE,
    FOUND,
    LIKES_SHOWN,
    LONG_LIST,
    MOST_RATED,
    MOST_RATED_FILMS,
    SEEN,
)
from engine.evaluation.new_films import last_year_of
from engine.evaluation.report import EvaluationReport
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import hide_half
from engine.models.ensemble import Ensemble
from engine.recommender import Recommender

_MOST_USERS = 200


def evaluate_discovery(
    recommender: Recommender,
    ensemble: Ensemble,
    test: CSRInteractions,
    on_progress: OnProgress = ignore_progress,
) -> EvaluationReport:
    """What a newcomer's list holds. `test` has users that the ensemble never saw, by position."""
    likes = test.keep(test.stars >= LIKED)
    users = (likes.sizes >= 2 * LIKES_SHOWN).nonzero().squeeze(1)[:_MOST_USERS]
    if not len(users):
        return EvaluationReport.empty(
            f"Discovery is not measured: no held-out user likes {2 * LIKES_SHOWN} films."
        )
    shown, rated = hide_half(likes.select(users), LIKES_SHOWN).shown, test.select(users)
    most_rated = _most_rated(recommender, ensemble)
    last_year = last_year_of(recommender.catalogue, ensemble)
    lists = _lists(recommender, shown, most_rated, last_year, FIRST_PAGE, on_progress)
    bootstrap, famous = Bootstrap(len(users)), most_rated[:MOST_RATED_FILMS]
    samples = {
        name: {
            SEEN.name: bootstrap.mean(_shares(listed, _films_of(rated))),
            FAMOUS.name: bootstrap.mean(_shares(listed, [famous] * len(users))),
        }
        for name, listed in lists.items()
    }
    films = f", among films up to {last_year}" if last_year else ""
    split = f"{len(users):,} held-out users, who each show {LIKES_SHOWN} of their likes{films}."
    return bootstrap.report(split, samples)


def evaluate_found(
    recommender: Recommender,
    ensemble: Ensemble,
    earlier: CSRInteractions,
    later: CSRInteractions,
    last_year: int,
    on_progress: OnProgress = ignore_progress,
) -> EvaluationReport:
    """How many of the films that people went on to like were in the lists of their past."""
    most_rated = _most_rated(recommender, ensemble)
    lists = _lists(recommender, earlier, most_rated, last_year, LONG_LIST, on_progress)
    bootstrap, likes = Bootstrap(len(later)), _films_of(later.keep(later.stars >= LIKED))
    samples = {
        name: {FOUND.name: bootstrap.mean(_shares(likes, listed))} for name, listed in lists.items()
    }
    return bootstrap.report("", samples)


def ratings_by_id(recommender: Recommender, rows: CSRInteractions) -> Iterator[dict[int, float]]:
    """Each row, which is by position, as the ratings that `Recommender` takes."""
    ids = torch.from_numpy(recommender.catalogue.movie_ids)
    for row in rows.batches(1):
        yield dict(zip(ids[row.columns].tolist(), row.stars.tolist(), strict=True))


def _lists(
    recommender: Recommender,
    shown: CSRInteractions,
    most_rated: Tensor,
    last_year: int,
    length: int,
    on_progress: OnProgress,
) -> dict[str, list[Tensor]]:
    """Each user's positions. A film after `last_year` is left out: nobody could have rated it."""
    catalogue, filters = recommender.catalogue, Filters(last_year=last_year or None)
    lists: dict[str, list[Tensor]] = {DISCOVERY: [], BY_FIT: []}
    for user, ratings in enumerate(ratings_by_id(recommender, shown)):
        on_progress(Progress("Measuring discovery", user / len(shown)))
        for name, listed in lists.items():
            picks = recommender.recommend(
                ratings, length, filters=filters, discover=name == DISCOVERY
            )
            listed.append(torch.from_numpy(catalogue.positions(pick.movie_id for pick in picks)))
    obvious = [_without(most_rated[: length + len(own)], own)[:length] for own in _films_of(shown)]
    return lists | {MOST_RATED: obvious}


def _most_rated(recommender: Recommender, ensemble: Ensemble) -> Tensor:
    """Positions, by the ratings that the models learned from."""
    vocabulary = ensemble.vocabulary
    order = vocabulary.counts.argsort(descending=True, stable=True)
    return vocabulary.positions(recommender.catalogue)[order].cpu()


def _films_of(rows: CSRInteractions) -> list[Tensor]:
    return [row.columns for row in rows.batches(1)]


def _without(films: Tensor, others: Tensor) -> Tensor:
    return films[~torch.isin(films, others)]


def _shares(films: list[Tensor], among: list[Tensor]) -> Tensor:
    """For each user, the share of the first films that are among the second, or NaN of none."""
    return torch.stack([torch.isin(*own).float().mean() for own in zip(films, among, strict=True)])
