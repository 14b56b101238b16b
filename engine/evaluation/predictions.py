"""What each model and baseline says about hidden ratings, ready to be measured."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor

from engine.core.stars import HIGHEST, LOWEST
from engine.evaluation.figures import CUTOFFS
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import Holdout
from engine.metrics import metrics
from engine.models.baselines import MeanBaselines
from engine.models.ensemble import Ensemble
from engine.models.model import Scores
from engine.models.names import COSINE, MODELS
from engine.models.neural.objective import cells_of
from engine.ranking.adjustments import adjust

_CELLS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class Predictions:
    guesses: Tensor | None = None
    """Predicted stars for each hidden rating."""
    listed: Tensor | None = None
    """People by ranks: the columns of their list."""
    listed_stars: Tensor | None = None
    """The hidden rating of each of those, or 0."""


def predict(
    ensemble: Ensemble, means: MeanBaselines, by_position: Holdout
) -> dict[str, Predictions]:
    """On the CPU, whatever device the models are on."""
    parts: dict[str, dict[str, list[Tensor]]] = defaultdict(lambda: defaultdict(list))
    size = max(1, _CELLS_AT_ONCE // len(ensemble.columns))
    for batch in zip(*(rows.batches(size) for rows in vars(by_position).values()), strict=True):
        for name, part, values in _predict_batch(ensemble, Holdout(*batch)):
            parts[name][part].append(values.cpu())
    outcomes = {
        name: Predictions(**{part: torch.cat(values) for part, values in found.items()})
        for name, found in parts.items()
    }
    guesses = means.stars(by_position.shown, by_position.hidden)
    return outcomes | {name: Predictions(stars.cpu()) for name, stars in guesses.items()}


def _predict_batch(ensemble: Ensemble, by_position: Holdout) -> Iterator[tuple[str, str, Tensor]]:
    columns = ensemble.columns
    holdout = Holdout(*map(columns.gather, vars(by_position).values()))
    shown: CSRInteractions = holdout.shown

    @cache
    def member(name: str) -> Scores:
        return ensemble.models[name].score(shown)

    affinities = {}
    for name in (name for name in MODELS if name in ensemble.stackers):
        affinities[name], stars = adjust(ensemble.score(shown, name, member), shown, columns)
        guesses = cells_of(holdout.hidden, stars) + columns.star_shifts[by_position.hidden.columns]
        yield name, "guesses", guesses.clamp(LOWEST, HIGHEST)
    affinities["popularity"] = columns.log_likes.expand(len(shown), -1)
    if "neighbours" in ensemble.models:
        affinities[COSINE] = ensemble.neighbours.cosine_affinity(shown) + 1e-6 * columns.log_likes

    own = len(columns.films)
    hidden = holdout.hidden.dense(holdout.hidden.stars, own)
    for name, affinity in affinities.items():
        listed = metrics.top_columns(affinity[:, :own], holdout, max(CUTOFFS))
        yield name, "listed", listed
        yield name, "listed_stars", hidden.gather(1, listed)
