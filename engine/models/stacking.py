"""How one model's outputs, or several models', become one score, one prediction and its range.

All is learned on validation users at a few numbers of ratings shown, and interpolated between.
The last member is always the baseline, towards which an overconfident model is drawn back.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import torch
from torch import Tensor

from engine.core.stars import HIGHEST, LIKED, LOWEST
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import Holdout
from engine.models.factorisation.least_squares import ridge
from engine.models.model import Scores
from engine.models.neural.objective import cells_of

SHOWN_COUNTS = (2, 6, 20, None)
_RANGE = (0.1, 0.9)
_YARDSTICK_FILMS = 256
_WELL_KNOWN = 1200
_CONTENDERS = 60
_NEWTON_STEPS = 6
_RANK_PENALTY = 0.01
_STAR_PENALTY = 0.002


@dataclass(frozen=True)
class Stacker:
    """Each table has a row for each number of ratings at which it was learned."""

    log_counts: Tensor
    rank_weights: Tensor
    """For each member's affinity, then for the predicted stars."""
    star_weights: Tensor
    """For each member; they sum to 1."""
    error_weights: Tensor
    quantiles: Tensor
    """Of the real error over the expected one."""

    @classmethod
    def learn(cls, holdout: Holdout, members: Sequence[Scores], listable: int) -> "Stacker":
        """One row, from scores for the first columns. The first `listable` are ranked."""
        width = members[0].stars.shape[1]
        hidden = holdout.hidden.keep(holdout.hidden.columns < width)
        guesses = torch.stack([cells_of(hidden, member.stars) for member in members], 1)
        star_weights = _learn_star_weights(guesses, hidden.stars)

        guess = (guesses @ star_weights).clamp(LOWEST, HIGHEST)
        signs = _error_signs(holdout.shown, hidden.owners, guess)
        error_weights = ridge(signs, (hidden.stars - guess).abs(), 1.0)
        ratios = (hidden.stars - guess) / _expected_error(signs, error_weights)
        quantiles = _quantiles(ratios)

        ranked = [Scores(*(grid[:, :listable] for grid in member)) for member in members]
        stars = _mix([member.stars for member in ranked], star_weights[None])
        features = torch.stack(_rank_features(ranked, stars), 2)
        rank_weights = _learn_rank_weights(features, holdout)
        log_count = holdout.shown.total(holdout.shown.watched).log1p().mean()
        parts = (log_count, rank_weights, star_weights, error_weights, quantiles)
        return cls(*(part[None] for part in parts))

    @classmethod
    def stack(cls, rows: Sequence["Stacker"]) -> "Stacker":
        return cls(*(torch.cat([getattr(row, f.name) for row in rows]) for f in fields(cls)))

    def combine(self, people: CSRInteractions, members: Sequence[Scores]) -> Scores:
        """The affinity is on one scale for every model: the log of the odds of being liked."""
        mix = self._interpolation(people)
        stars = _mix([member.stars for member in members], mix @ self.star_weights)
        weights, popularity = mix @ self.rank_weights, members[-1].affinity
        # The weights were learned among well-known films. Beyond them, obscurity is no merit.
        obscurity = (popularity[:1, :_WELL_KNOWN].median() - popularity[:1]).clamp(min=0)
        affinity = _mix(_rank_features(members, stars), weights)
        return Scores(affinity + weights[:, -2, None].clamp(max=0) * obscurity, stars)

    def ranges(self, people: CSRInteractions, owners: Tensor, stars: Tensor) -> Tensor:
        """A low and a high end for each prediction, between which 80% of ratings fall."""
        mix = self._interpolation(people)[owners]
        error = _expected_error(_error_signs(people, owners, stars), mix @ self.error_weights)
        return (stars[:, None] + error[:, None] * (mix @ self.quantiles)).clamp(LOWEST, HIGHEST)

    def _interpolation(self, people: CSRInteractions) -> Tensor:
        """People by rows of the tables."""
        gaps = self.log_counts.diff().clamp(min=1e-3)
        beyond = people.total(people.watched).log1p()[:, None] - self.log_counts[:-1]
        place = (beyond / gaps).clamp(0, 1).sum(1, keepdim=True)
        rows = torch.arange(len(self.log_counts), device=people.device)
        return (1 - (place - rows).abs()).clamp(min=0)


def _mix(grids: Sequence[Tensor], weights: Tensor) -> Tensor:
    total = torch.zeros_like(grids[0])
    for grid, weight in zip(grids, weights.T, strict=True):
        total.addcmul_(grid, weight[:, None])
    return total


def _rank_features(members: Sequence[Scores], stars: Tensor) -> list[Tensor]:
    affinities = [
        affinity / affinity[:, :_YARDSTICK_FILMS].std(1, correction=0, keepdim=True).clamp(min=1e-6)
        for affinity, _ in members[:-1]
    ]
    return [*affinities, members[-1].affinity, stars]


def _learn_star_weights(guesses: Tensor, stars: Tensor) -> Tensor:
    """Least squares, drawn towards the models' plain mean, which is hard to beat on few users."""
    models = guesses.shape[1] - 1
    plain = guesses.new_tensor([1 / models] * models + [0])
    departures = guesses - guesses.mean(1, keepdim=True)
    return plain + ridge(departures, stars - guesses @ plain, 1 + _STAR_PENALTY * len(stars))


def _learn_rank_weights(features: Tensor, holdout: Holdout) -> Tensor:
    """A softmax regression over the films that contend for the top, by Newton's method."""
    _, width, size = features.shape
    members = size - 2
    start = features.new_tensor([1 / members] * members + [0, 0.5])
    excluded = holdout.excluded.dense(holdout.excluded.watched, width) > 0
    top = (features @ start).masked_fill(excluded, -1e4).topk(min(_CONTENDERS, width))
    features = features.gather(1, top.indices[..., None].expand(-1, -1, size))
    barred = excluded.gather(1, top.indices)
    liked = holdout.hidden.dense((holdout.hidden.stars >= LIKED).float(), width)
    liked = liked.gather(1, top.indices).clamp(max=1) * ~barred
    liked = liked / liked.sum(1, keepdim=True).clamp(min=1).sqrt()
    mass = liked.sum(1, keepdim=True)
    penalty = 1 + _RANK_PENALTY * mass.sum()
    weights = start
    for _ in range(_NEWTON_STEPS):
        chances = (features @ weights).masked_fill(barred, -1e4).softmax(1)
        centred = (features - chances[:, None] @ features).flatten(0, 1)
        gradient = penalty * (weights - start) - liked.flatten() @ centred
        hessian = centred.T @ (centred * (chances * mass).flatten()[:, None])
        hessian.diagonal().add_(penalty)
        weights = weights - torch.linalg.solve(hessian, gradient).clamp(-0.5, 0.5)
    return weights


def _error_signs(people: CSRInteractions, owners: Tensor, stars: Tensor) -> Tensor:
    """What foretells a large error: a low prediction, and a person who uses the whole scale."""
    counts = people.rating_counts
    totals = people.total(people.stars)
    scatter = people.total(people.stars**2) - totals**2 / counts.clamp(min=1)
    spread = ((scatter + 6) / (counts + 6)).sqrt()
    return torch.stack([torch.ones_like(stars), HIGHEST - stars, spread[owners]], 1)


def _expected_error(signs: Tensor, weights: Tensor) -> Tensor:
    return (signs * weights).sum(1).clamp(min=0.1)


def _quantiles(values: Tensor) -> Tensor:
    ordered = torch.cat([values, values.new_tensor([-1, 1])]).sort().values
    return ordered[[round(share * (len(ordered) - 1)) for share in _RANGE]]
