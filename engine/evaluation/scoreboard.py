"""From outcomes to figures, each with an interval from resampling the users."""

from collections.abc import Mapping

import torch
from torch import Tensor

from engine.core.stars import DISLIKED, LIKED, LOWEST
from engine.evaluation.figures import CUTOFFS, FIGURES
from engine.evaluation.predictions import Predictions
from engine.evaluation.report import EvaluationReport
from engine.interactions.csr import CSRInteractions
from engine.metrics import metrics

_RESAMPLES = 400
# Resampling fewer users than this gives intervals that are far too narrow.
_FEWEST_TO_RESAMPLE = 10
_CELLS_AT_ONCE = 1 << 20
_ENDS = (0.025, 0.975)


class Scoreboard:
    """One person's ratings are not independent, so whole users are resampled, not ratings."""

    def __init__(
        self, hidden: CSRInteractions, film_count: int, resamples: int = _RESAMPLES
    ) -> None:
        self._hidden = hidden = hidden.to(torch.device("cpu"))
        self._film_count = film_count
        self._likes = hidden.total((hidden.stars >= LIKED).float())
        shape = (resamples if len(hidden) >= _FEWEST_TO_RESAMPLE else 0, len(hidden))
        draws = torch.randint(len(hidden), shape, generator=torch.Generator().manual_seed(0))
        resampled = torch.zeros(shape).scatter_add_(1, draws, torch.ones(shape))
        # The first row is the users as they are.
        self._weights = torch.cat([torch.ones(1, len(hidden)), resampled])

    def report(self, split: str, outcomes: Mapping[str, Predictions]) -> EvaluationReport:
        report = EvaluationReport(split, {}, {name: {} for name in outcomes}, {})
        resampled: dict[str, dict[str, Tensor]] = {}
        for name, outcome in outcomes.items():
            samples = self._samples(outcome)
            report.models[name] = {figure: float(values[0]) for figure, values in samples.items()}
            for figure, values in samples.items():
                if len(values) > 1:
                    report.intervals[name][figure] = _interval(values)
                    resampled.setdefault(figure, {})[name] = values
        report.leaders.update({figure: _leaders(figure, of) for figure, of in resampled.items()})
        return report

    def _samples(self, outcome: Predictions) -> dict[str, Tensor]:
        """Each figure that is defined for these users, then the same in each resample."""
        samples: dict[str, Tensor] = {}
        if outcome.guesses is not None:
            samples |= self._of_stars(outcome.guesses)
        if outcome.listed is not None and outcome.listed_stars is not None:
            for k in CUTOFFS:
                figures = self._of_lists(outcome.listed[:, :k], outcome.listed_stars[:, :k])
                samples |= {f"{figure}_at_{k}": values for figure, values in figures.items()}
        return {figure: values for figure, values in samples.items() if values[0].isfinite()}

    def _of_stars(self, guesses: Tensor) -> dict[str, Tensor]:
        hidden = self._hidden
        errors, liked = guesses - hidden.stars, hidden.stars >= LIKED
        # As if predictions were rounded to the data's own scale, of whole or of half stars.
        threshold = (LIKED + hidden.stars.masked_fill(liked, LOWEST).max().clamp(min=3)) / 2
        right = (guesses >= threshold) == liked
        ranked = metrics.Ranked(guesses, hidden.stars)
        sweeps = (
            ranked.sweep(weights[:, hidden.owners])
            for weights in self._weights.split(1 + _CELLS_AT_ONCE // len(guesses))
        )
        areas = [(sweep.auc(), sweep.average_precision()) for sweep in sweeps]
        auc, average_precision = map(torch.cat, zip(*areas, strict=True))
        return {
            "rmse": self._ratio(hidden.total(errors**2), hidden.sizes).sqrt(),
            "mae": self._ratio(hidden.total(errors.abs()), hidden.sizes),
            "auc": auc,
            "average_precision": average_precision,
            "accuracy": self._ratio(hidden.total(right.float()), hidden.sizes),
        }

    def _of_lists(self, listed: Tensor, top: Tensor) -> dict[str, Tensor]:
        figures = {
            measure.__name__: self._ratio(measure(top, self._likes).nan_to_num(), self._likes > 0)
            for measure in (metrics.ndcg, metrics.precision, metrics.recall, metrics.hit_rate)
        }
        return figures | {
            "disliked": self._ratio(((top > 0) & (top <= DISLIKED)).sum(1), (top > 0).sum(1)),
            # Resampling repeats users and so can only lower this: it gets no interval.
            "coverage": torch.tensor([len(listed.unique()) / self._film_count]),
        }

    def _ratio(self, above: Tensor, below: Tensor) -> Tensor:
        """Of two sums over the users, in each resample."""
        return (self._weights @ above.float()) / (self._weights @ below.float())


def _interval(samples: Tensor) -> list[float]:
    return list(samples.nanquantile(torch.tensor(_ENDS)).tolist())


def _leaders(figure: str, samples: Mapping[str, Tensor]) -> list[str]:
    """Gaps are taken within each resample, since a user who is hard is hard for every model."""
    sign = -1 if FIGURES[figure].lower_is_better else 1
    order = sorted(samples, key=lambda name: -sign * float(samples[name][0]))
    best = samples[order[0]]
    return [name for name in order if _interval(sign * (best - samples[name]))[0] <= 0]
