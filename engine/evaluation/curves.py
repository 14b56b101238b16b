"""What the plots of a report draw from predicted stars."""

import math

import torch
from torch import Tensor

from engine.core.stars import HIGHEST, LIKED, LOWEST
from engine.evaluation.report import Curve
from engine.metrics.metrics import Ranked

_CURVE_POINTS, _STAR_BINS = 50, 36
_GROUPS = {"1-10": (1, 10), "11-50": (11, 50), "51-100": (51, 100), "over 100": (101, math.inf)}


def precision_recall(guesses: Tensor, stars: Tensor) -> Curve:
    sweep = Ranked(guesses, stars).sweep()
    recall = sweep.recall().nan_to_num()
    wanted = torch.linspace(1 / _CURVE_POINTS, 1, _CURVE_POINTS)
    points = torch.searchsorted(recall, wanted).clamp(max=len(recall) - 1).unique()
    return {"recall": recall[points].tolist(), "precision": sweep.precision()[points].tolist()}


def distribution(guesses: Tensor, stars: Tensor) -> Curve:
    edges = torch.linspace(LOWEST, HIGHEST, _STAR_BINS + 1)
    sides = {"liked": guesses[stars >= LIKED], "disliked": guesses[stars < LIKED]}
    shares = {
        name: (side.histc(_STAR_BINS, LOWEST, HIGHEST) / max(len(side), 1)).tolist()
        for name, side in sides.items()
    }
    return {"stars": ((edges[1:] + edges[:-1]) / 2).tolist(), **shares}


def auc_by_ratings(guesses: Tensor, stars: Tensor, shown: Tensor) -> dict[str, float]:
    """`shown` is, for each hidden rating, how many its owner showed."""
    groups = torch.stack([(shown >= low) & (shown <= high) for low, high in _GROUPS.values()])
    areas = Ranked(guesses, stars).sweep(groups.float()).auc().tolist()
    return {group: auc for group, auc in zip(_GROUPS, areas, strict=True) if math.isfinite(auc)}
