"""From predictions to figures."""

from collections.abc import Mapping

import torch
from torch import Tensor

from engine.core.stars import DISLIKED, LIKED, LOWEST
from engine.evaluation.bootstrap import RESAMPLES, Bootstrap
from engine.evaluation.figures import CUTOFFS, IN_RANGE
from engine.evaluation.predictions import Predictions
from engine.evaluation.report import EvaluationReport
from engine.interactions.csr import CSRInteractions
from engine.metrics import metrics

_CELLS_AT_ONCE = 1 << 20


class Scoreboard:
    def __init__(
        self, hidden: CSRInteractions, film_count: int, resamples: int = RESAMPLES
    ) -> None:
        self._hidden = hidden = hidden.to(torch.device("cpu"))
        self._film_count = film_count
        self._likes = hidden.total((hidden.stars >= LIKED).float())
        self._users = Bootstrap(len(hidden), resamples)

    def report(self, split: str, outcomes: Mapping[str, Predictions]) -> EvaluationReport:
        samples = {name: self._samples(outcome) for name, outcome in outcomes.items()}
        return self._users.report(split, samples)

    def _samples(self, outcome: Predictions) -> dict[str, Tensor]:
        """Each figure for these users, then the same in each resample."""
        samples: dict[str, Tensor] = {}
        if outcome.guesses is not None:
            samples |= self._of_stars(outcome.guesses)
        if outcome.listed is not None and outcome.listed_stars is not None:
            for k in CUTOFFS:
                figures = self._of_lists(outcome.listed[:, :k], outcome.listed_stars[:, :k])
                samples |= {f"{figure}_at_{k}": values for figure, values in figures.items()}
        if outcome.in_range is not None:
            inside = self._hidden.total(outcome.in_range.float())
            samples[IN_RANGE.name] = self._users.ratio(inside, self._hidden.sizes)
        return samples

    def _of_stars(self, guesses: Tensor) -> dict[str, Tensor]:
        hidden = self._hidden
        errors, liked = guesses - hidden.stars, hidden.stars >= LIKED
        # As if predictions were rounded to the data's own scale, of whole or of half stars.
        threshold = (LIKED + hidden.stars.masked_fill(liked, LOWEST).max().clamp(min=3)) / 2
        right = (guesses >= threshold) == liked
        ranked = metrics.Ranked(guesses, hidden.stars)
        sweeps = (
            ranked.sweep(weights[:, hidden.owners])
            for weights in self._users.weights.split(1 + _CELLS_AT_ONCE // len(guesses))
        )
        areas = [(sweep.auc(), sweep.average_precision()) for sweep in sweeps]
        auc, average_precision = map(torch.cat, zip(*areas, strict=True))
        return {
            "rmse": self._users.ratio(hidden.total(errors**2), hidden.sizes).sqrt(),
            "mae": self._users.ratio(hidden.total(errors.abs()), hidden.sizes),
            "auc": auc,
            "average_precision": average_precision,
            "accuracy": self._users.ratio(hidden.total(right.float()), hidden.sizes),
        }

    def _of_lists(self, listed: Tensor, top: Tensor) -> dict[str, Tensor]:
        figures = {
            measure.__name__: self._users.mean(measure(top, self._likes))
            for measure in (metrics.ndcg, metrics.precision, metrics.recall, metrics.hit_rate)
        }
        return figures | {
            "disliked": self._users.ratio(((top > 0) & (top <= DISLIKED)).sum(1), (top > 0).sum(1)),
            # Resampling repeats users and so can only lower this: it gets no interval.
            "coverage": torch.tensor([len(listed.unique()) / self._film_count]),
        }
