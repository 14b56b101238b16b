"""The stacker: how one model's outputs, or several's, become a score, stars and their range.

Wolpert, Stacked Generalization (1992). All is learned on validation users at a few numbers of
ratings shown, and interpolated between. The last member is always the baseline, towards which an
overconfident model is drawn back.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from engine.core.stars import DISLIKED, HIGHEST, LIKED, LOWEST
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import Holdout
from engine.models.factorisation.least_squares import ridge
from engine.models.model import Scores
from engine.models.neural.objective import cells_of

SHOWN_COUNTS = (2, 6, 20, 60, None)
_RANGE = (0.1, 0.9)
_YARDSTICK_FILMS = 1024
# The best of the most rated films contend, and the best of the rest, since lists draw on both.
_HEAD, _CONTENDERS = 500, 100
# The predicted stars at which a like is as likely as not, and how fast that changes.
_EVEN_STARS, _LIKE_SLOPE = 3.6, 3.0
_NORMAL_RANGE = 1.28
_NEWTON_STEPS = 6
_RANK_PENALTY = 0.005
_STAR_PENALTY = 0.002


@dataclass(frozen=True)
class Stacker:
    """Each table has a row for each number of ratings at which it was learned."""

    log_counts: Tensor
    rank_weights: Tensor
    """For each of `_rank_features`."""
    star_weights: Tensor
    """For each member; they sum to 1."""
    error_weights: Tensor
    quantiles: Tensor
    """Of the real error over the expected one."""

    @classmethod
    def learn(cls, holdout: Holdout, members: Sequence[Scores]) -> "Stacker":
        """One row, from scores for the first columns."""
        width = members[0].stars.shape[1]
        hidden = holdout.hidden.keep(holdout.hidden.columns < width)
        guesses = torch.stack([cells_of(hidden, member.stars) for member in members], 1)
        star_weights = _learn_star_weights(guesses, hidden.stars)

        guess = (guesses @ star_weights).clamp(LOWEST, HIGHEST)
        signs = _error_signs(holdout.shown, hidden.owners, guess)
        error_weights = ridge(signs, (hidden.stars - guess).abs(), 1.0)
        ratios = (hidden.stars - guess) / _expected_error(signs, error_weights)
        quantiles = _quantiles(ratios)

        stars = _mix([member.stars for member in members], star_weights[None])
        rank_weights = _learn_rank_weights(_rank_features(members, stars), holdout)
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
        return Scores(_mix(_rank_features(members, stars), mix @ self.rank_weights), stars)

    def slopes(self, people: CSRInteractions, members: Sequence[Scores]) -> Tensor:
        """People by members: how fast the affinity rises with each one's own."""
        weights = self._interpolation(people) @ self.rank_weights
        scaled, plain = weights[:, : 2 * len(members)].chunk(2, 1)
        return scaled / torch.cat([_spread(member.affinity) for member in members], 1) + plain

    def ranges(self, person: CSRInteractions, stars: Tensor, doubt: Tensor) -> Tensor:
        """A low and a high end for each prediction, between which 80% of ratings fall.

        `doubt` is the standard deviation of what is unknown about each film.
        """
        mix, owners = self._interpolation(person), torch.zeros_like(stars, dtype=torch.int64)
        error = _expected_error(_error_signs(person, owners, stars), mix @ self.error_weights)
        ends = error[:, None] * (mix @ self.quantiles)
        ends = ends.sign() * (ends.square() + (_NORMAL_RANGE * doubt[:, None]).square()).sqrt()
        return (stars[:, None] + ends).clamp(LOWEST, HIGHEST)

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


def _spread(affinity: Tensor) -> Tensor:
    return affinity[:, :_YARDSTICK_FILMS].std(1, correction=0, keepdim=True).clamp(min=1e-6)


def _rank_features(members: Sequence[Scores], stars: Tensor) -> list[Tensor]:
    """A network's affinity has a scale of its own, and a linear model's has none, so both count."""
    *models, baseline = members
    scaled = [model.affinity / _spread(model.affinity) for model in models]
    log_like = logsigmoid(_LIKE_SLOPE * (stars - _EVEN_STARS))
    return [*scaled, *(model.affinity for model in models), *baseline, stars, log_like]


def _learn_star_weights(guesses: Tensor, stars: Tensor) -> Tensor:
    """Least squares, drawn towards the models' plain mean, which is hard to beat on few users."""
    models = guesses.shape[1] - 1
    plain = guesses.new_tensor([1 / models] * models + [0])
    departures = guesses - guesses.mean(1, keepdim=True)
    return plain + ridge(departures, stars - guesses @ plain, 1 + _STAR_PENALTY * len(stars))


def _learn_rank_weights(grids: Sequence[Tensor], holdout: Holdout) -> Tensor:
    """A softmax regression, by Newton's method. A like draws a film up, and a dislike down."""
    width, members = grids[0].shape[1], (len(grids) - 4) // 2
    start = grids[0].new_tensor([1 / members] * members + [0] * (members + 2) + [0.25, 0.5])
    excluded = holdout.excluded.dense(holdout.excluded.watched, width) > 0
    guess = _mix(grids, start[None]).masked_fill_(excluded, -1e4)
    parts = zip((0, _HEAD), guess.tensor_split([_HEAD], dim=1), strict=True)
    top = torch.cat(
        [at + part.topk(min(_CONTENDERS, part.shape[1])).indices for at, part in parts], 1
    )
    features, barred = (
        torch.stack([grid.gather(1, top) for grid in grids], 2),
        excluded.gather(1, top),
    )
    stars = holdout.hidden.dense(holdout.hidden.stars, width).gather(1, top) * ~barred
    liked = (stars >= LIKED).float() - ((stars > 0) & (stars <= DISLIKED)).float()
    # Keen watchers count more, but do not drown the rest. Those with more dislikes teach no order.
    totals = liked.sum(1, keepdim=True)
    liked *= (totals > 0) / totals.clamp(min=1).sqrt()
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
    totals = people.total(people.stars * people.rated)
    scatter = people.total(people.stars**2 * people.rated) - totals**2 / counts.clamp(min=1)
    spread = ((scatter + 6) / (counts + 6)).sqrt()
    return torch.stack([torch.ones_like(stars), HIGHEST - stars, spread[owners]], 1)


def _expected_error(signs: Tensor, weights: Tensor) -> Tensor:
    return (signs * weights).sum(1).clamp(min=0.1)


def _quantiles(values: Tensor) -> Tensor:
    ordered = torch.cat([values, values.new_tensor([-1, 1])]).sort().values
    return ordered[[round(share * (len(ordered) - 1)) for share in _RANGE]]
