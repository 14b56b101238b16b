"""The measures. Those of lists give a value for each person, NaN for one with nothing to find."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from engine.core.stars import LIKED
from engine.interactions.holdout import Holdout


def rmse(guesses: Tensor, stars: Tensor) -> float:
    return float((guesses - stars).square().mean().sqrt())


def top_columns(affinity: Tensor, holdout: Holdout, k: int) -> Tensor:
    excluded = holdout.excluded.dense(holdout.excluded.watched, affinity.shape[1]) > 0
    return affinity.masked_fill(excluded, -torch.inf).topk(min(k, affinity.shape[1])).indices


def top_stars(affinity: Tensor, holdout: Holdout, k: int) -> Tensor:
    """People by ranks: the hidden rating of each film in their list, or 0."""
    hidden = holdout.hidden.dense(holdout.hidden.stars, affinity.shape[1])
    return hidden.gather(1, top_columns(affinity, holdout, k))


def ndcg(top: Tensor, likes: Tensor) -> Tensor:
    """`top` is from `top_stars`, and `likes` is how many hidden films each person liked."""
    discounts = 1 / torch.arange(2, top.shape[1] + 2, device=top.device).log2()
    ideal = pad(discounts.cumsum(0), (1, 0))[likes.long().clamp(max=len(discounts))]
    return (top >= LIKED).float() @ discounts / ideal


def recall(top: Tensor, likes: Tensor) -> Tensor:
    return (top >= LIKED).sum(1) / likes


def precision(top: Tensor, likes: Tensor) -> Tensor:
    return recall(top, likes) * likes / top.shape[1]


def hit_rate(top: Tensor, likes: Tensor) -> Tensor:
    return (recall(top, likes) * likes).round().clamp(max=1)


class Sweep(NamedTuple):
    """The liked and the disliked ratings at or above each distinct score, highest first."""

    liked: Tensor
    disliked: Tensor

    def auc(self) -> Tensor:
        area = torch.trapezoid(*(pad(part, (1, 0)) for part in self))
        return area / (self.liked[..., -1] * self.disliked[..., -1])

    def precision(self) -> Tensor:
        return self.liked / (self.liked + self.disliked).clamp(min=1e-9)

    def recall(self) -> Tensor:
        return self.liked / self.liked[..., -1:]

    def average_precision(self) -> Tensor:
        return (pad(self.recall(), (1, 0)).diff() * self.precision()).sum(-1)


class Ranked:
    """Ratings in the order of their predictions, sorted once for any number of sweeps."""

    def __init__(self, guesses: Tensor, stars: Tensor) -> None:
        ordered, self._order = guesses.sort(descending=True)
        self._liked = (stars[self._order] >= LIKED).float()
        self._last_of_ties = ordered.unique_consecutive(return_counts=True)[1].cumsum(0) - 1

    def sweep(self, weights: Tensor | None = None) -> Sweep:
        """`weights` says how often each rating counts, and may have a row for each resample."""
        weights = torch.ones_like(self._liked) if weights is None else weights[..., self._order]
        liked, everything = (
            part.cumsum(-1)[..., self._last_of_ties] for part in (weights * self._liked, weights)
        )
        return Sweep(liked, everything - liked)
