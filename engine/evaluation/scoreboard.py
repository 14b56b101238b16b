"""From outcomes to figures, each with an interval from resampling the users."""

import math

import torch
from torch import Tensor

from engine.evaluation import metrics
from engine.evaluation.outcomes import Outcome
from engine.evaluation.report import Series
from engine.models.rows import Rows
from engine.stars import DISLIKED, HIGHEST, LIKED, LOWEST

_RESAMPLES = 200
# Halfway between a like and the whole star below it.
_PREDICTED_LIKE = LIKED - 0.5
_CURVE_POINTS, _STAR_BINS = 50, 36
_GROUPS = {"1-10": (1, 10), "11-50": (11, 50), "51-100": (51, 100), "over 100": (101, math.inf)}


class Scoreboard:
    """One person's ratings are not independent, so whole users are resampled, not ratings."""

    def __init__(self, hidden: Rows, film_count: int, resamples: int = _RESAMPLES) -> None:
        self._hidden = hidden = hidden.to(torch.device("cpu"))
        self._film_count = film_count
        self._likes = hidden.total((hidden.stars >= LIKED).float())
        draws = torch.randint(
            len(hidden), (resamples, len(hidden)), generator=torch.Generator().manual_seed(0)
        )
        resampled = torch.zeros(draws.shape).scatter_add_(1, draws, torch.ones(draws.shape))
        # The first row is the users as they are.
        self._weights = torch.cat([torch.ones(1, len(hidden)), resampled])

    def measure(self, outcome: Outcome) -> tuple[dict[str, float], dict[str, list[float]]]:
        """The figures and their intervals."""
        samples: dict[str, Tensor] = {}
        if outcome.guesses is not None:
            samples |= self._of_stars(outcome.guesses)
        if outcome.listed_stars is not None:
            samples |= self._of_lists(outcome.listed_stars)
        samples = {name: values for name, values in samples.items() if values[0].isfinite()}
        figures = {name: float(values[0]) for name, values in samples.items()}
        if outcome.listed is not None:
            # Resampling repeats users and so can only lower this: it gets no interval.
            figures["coverage"] = len(outcome.listed.unique()) / self._film_count
        ends = torch.tensor([0.025, 0.975])
        return figures, {
            name: values.nanquantile(ends).tolist() for name, values in samples.items()
        }

    def precision_recall(self, guesses: Tensor) -> Series:
        sweep = metrics.sweep(guesses, self._hidden.stars)
        recall = sweep.recall().nan_to_num()
        wanted = torch.linspace(1 / _CURVE_POINTS, 1, _CURVE_POINTS)
        points = torch.searchsorted(recall, wanted).clamp(max=len(recall) - 1).unique()
        return {"recall": recall[points].tolist(), "precision": sweep.precision()[points].tolist()}

    def distribution(self, guesses: Tensor) -> Series:
        edges, liked = torch.linspace(LOWEST, HIGHEST, _STAR_BINS + 1), self._hidden.stars >= LIKED
        shares = {
            name: (
                guesses[side].histc(_STAR_BINS, LOWEST, HIGHEST) / side.sum().clamp(min=1)
            ).tolist()
            for name, side in (("liked", liked), ("disliked", ~liked))
        }
        return {"stars": ((edges[1:] + edges[:-1]) / 2).tolist(), **shares}

    def auc_by_ratings(self, guesses: Tensor, shown_counts: Tensor) -> dict[str, float]:
        counts = shown_counts.cpu()[self._hidden.owners]
        groups = torch.stack([(counts >= low) & (counts <= high) for low, high in _GROUPS.values()])
        areas = metrics.sweep(guesses, self._hidden.stars, groups.float()).auc().tolist()
        return {group: auc for group, auc in zip(_GROUPS, areas, strict=True) if math.isfinite(auc)}

    def _of_stars(self, guesses: Tensor) -> dict[str, Tensor]:
        hidden = self._hidden
        errors = guesses - hidden.stars
        right = (guesses >= _PREDICTED_LIKE) == (hidden.stars >= LIKED)
        sweeps = [
            (sweep.auc(), sweep.average_precision())
            for weights in self._weights.split(16)
            for sweep in [metrics.sweep(guesses, hidden.stars, weights[:, hidden.owners])]
        ]
        auc, average_precision = map(torch.cat, zip(*sweeps, strict=True))
        return {
            "rmse": self._ratio(hidden.total(errors**2), hidden.sizes).sqrt(),
            "mae": self._ratio(hidden.total(errors.abs()), hidden.sizes),
            "auc": auc,
            "average_precision": average_precision,
            "accuracy": self._ratio(hidden.total(right.float()), hidden.sizes),
        }

    def _of_lists(self, top: Tensor) -> dict[str, Tensor]:
        measures = (metrics.ndcg, metrics.precision, metrics.recall, metrics.hit_rate)
        figures = {
            f"{measure.__name__}_at_10": self._ratio(
                measure(top, self._likes).nan_to_num(), self._likes > 0
            )
            for measure in measures
        }
        disliked = self._ratio(((top > 0) & (top <= DISLIKED)).sum(1), (top > 0).sum(1))
        return figures | {"disliked": disliked}

    def _ratio(self, above: Tensor, below: Tensor) -> Tensor:
        """Of two sums over the users, in each resample."""
        return (self._weights @ above.float()) / (self._weights @ below.float())
