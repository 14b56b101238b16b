"""What each model and baseline says about hidden ratings, ready to be measured."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor

from engine.core.stars import HIGHEST, LOWEST
from engine.evaluation.figures import CUTOFFS
from engine.interactions.holdout import Holdout
from engine.metrics import metrics
from engine.models.baselines import MeanBaselines
from engine.models.content.placement import Placement
from engine.models.ensemble import Ensemble
from engine.models.model import Scores
from engine.models.names import COSINE, MODELS

_CELLS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class Predictions:
    guesses: Tensor | None = None
    """Predicted stars for each hidden rating."""
    listed: Tensor | None = None
    """People by ranks: the positions of their list."""
    listed_stars: Tensor | None = None
    """The hidden rating of each of those, or 0."""
    in_range: Tensor | None = None
    """Whether each hidden rating lies in the range given with its guess."""


def predict(
    ensemble: Ensemble, placement: Placement, means: MeanBaselines, by_position: Holdout
) -> dict[str, Predictions]:
    """On the CPU, whatever device the models are on."""
    parts: dict[str, dict[str, list[Tensor]]] = defaultdict(lambda: defaultdict(list))
    size = max(1, _CELLS_AT_ONCE // len(ensemble.vocabulary))
    for batch in zip(*(rows.batches(size) for rows in vars(by_position).values()), strict=True):
        for name, part, values in _predict_batch(ensemble, placement, Holdout(*batch)):
            parts[name][part].append(values.cpu())
    outcomes = {
        name: Predictions(**{part: torch.cat(values) for part, values in found.items()})
        for name, found in parts.items()
    }
    guesses = means.stars(by_position.shown, by_position.hidden)
    return outcomes | {name: Predictions(stars.cpu()) for name, stars in guesses.items()}


def _predict_batch(
    ensemble: Ensemble, placement: Placement, holdout: Holdout
) -> Iterator[tuple[str, str, Tensor]]:
    """Lists are drawn from the films that have a column, and every hidden rating is predicted."""
    shown, films, vocabulary = placement.gather(holdout.shown), placement.films, ensemble.vocabulary
    by_column = Holdout(
        shown, *(placement.restrict(rows) for rows in (holdout.hidden, holdout.excluded))
    )

    @cache
    def member(name: str) -> Scores:
        return ensemble.models[name].score(shown)

    affinities, hidden = {}, holdout.hidden
    for name in (name for name in MODELS if name in ensemble.stackers):
        affinity, stars = ensemble.score(shown, name, member_scores=member)
        affinities[name] = placement.at_columns(affinity)
        guesses = placement.at_entries(stars, hidden)
        yield name, "guesses", guesses.clamp(LOWEST, HIGHEST)
    affinities["popularity"] = vocabulary.log_likes.expand(len(shown), -1)
    if "neighbours" in ensemble.models:
        affinities[COSINE] = (
            ensemble.neighbours.cosine_affinity(shown) + 1e-6 * vocabulary.log_likes
        )
    stars = by_column.hidden.dense(by_column.hidden.stars, len(films))
    for name, affinity in affinities.items():
        listed = metrics.top_columns(affinity, by_column, max(CUTOFFS))
        yield name, "listed", films[listed]
        yield name, "listed_stars", stars.gather(1, listed)
