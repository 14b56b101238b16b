"""The stacker: how one model's outputs, or several's, become a score, stars and their range.

Wolpert, Stacked Generalization (1992). All is learned on validation users at a few numbers of
ratings shown, and interpolated between. The last member is always the baseline, towards which an
overconfident model is drawn back.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import starmap

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from engine.core.stars import HIGHEST, LOWEST
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import Holdout
from engine.models.contest import Contest
from engine.models.correction import Case, correction, learn_correction
from engine.models.factorisation.least_squares import ridge
from engine.models.model import Scores
from engine.models.neural.objective import cells_of

SHOWN_COUNTS = (2, 6, 20, 60, None)
_RANGE = (0.1, 0.9)
_YARDSTICK_FILMS = 1024
# The predicted stars at which a like is as likely as not, and how fast that changes.
_EVEN_STARS, _LIKE_SLOPE = 3.6, 3.0
# The correction fades out where validation has too few films to teach it.
_UNTAUGHT_SHARE = 0.1
_NORMAL_RANGE = 1.28
_CELLS_AT_ONCE = 1 << 16
_NEWTON_STEPS = 6
_RANK_PENALTY = 0.005
_STAR_PENALTY = 0.002


@dataclass(frozen=True)
class Stacker:
    """The first five tables have a row for each number of ratings at which it was learned."""

    log_counts: Tensor
    rank_weights: Tensor
    """For each of `_rank_features`."""
    star_weights: Tensor
    """For each member; they sum to 1."""
    error_weights: Tensor
    quantiles: Tensor
    """Of the real error over the expected one."""
    layers: Tensor
    """Of the correction."""
    least_likes: Tensor
    """The log of the likes from which a film is corrected."""

    @classmethod
    def learn(cls, lessons: Iterable[tuple[Holdout, Sequence[Scores]]], users: int) -> "Stacker":
        """From the members' scores for the first columns, with more and more ratings shown."""
        rows, cases, least_likes = zip(*starmap(_learn_row, lessons), strict=True)
        counts, ranks, mixes, spreads, ends = map(torch.stack, zip(*rows, strict=True))
        return cls(
            counts, ranks, mixes, spreads, ends, learn_correction(cases, users), least_likes[0]
        )

    def combine(self, people: CSRInteractions, members: Sequence[Scores]) -> Scores:
        """The affinity is on one scale for every model: the log of the odds of being liked."""
        mix = self._interpolation(people)
        stars = _mix([member.stars for member in members], mix @ self.star_weights)
        grids = _rank_features(members, stars)
        affinity = _mix(grids, mix @ self.rank_weights)
        says = _says(members[-1].affinity[0], self.least_likes)
        known = (self.log_counts[0], self.log_counts[-1] + 1)
        log_count = people.total(people.watched).log1p().clamp(*known)
        for taught in says.nonzero()[:, 0].split(1 + _CELLS_AT_ONCE // len(people)):
            cells = taught.expand(len(people), -1)
            signs = _signs(people, log_count, [grid.gather(1, cells) for grid in grids])
            affinity.index_add_(1, taught, correction(self.layers, signs) * says[taught])
        return Scores(affinity, stars)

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


def _learn_row(
    holdout: Holdout, members: Sequence[Scores]
) -> tuple[tuple[Tensor, ...], Case, Tensor]:
    """A row of the tables, what the correction is to learn from it, and for which films."""
    star_weights, *errors = _learn_stars(holdout, members)
    stars = _mix([member.stars for member in members], star_weights[None])
    grids = _rank_features(members, stars)
    start = _first_weights(grids)
    contest = Contest.of(holdout, _mix(grids, start[None]))
    features = torch.stack([grid.gather(1, contest.columns) for grid in grids], 2)
    rank_weights = _learn_rank_weights(features, contest, start)
    log_count = holdout.shown.total(holdout.shown.watched).log1p()
    row = log_count.mean(), rank_weights, star_weights, *errors

    likes = members[-1].affinity
    least_likes = _quantiles(likes[0], [_UNTAUGHT_SHARE])[0]
    signs = _signs(holdout.shown, log_count, features.unbind(2))
    says = _says(likes.gather(1, contest.columns), least_likes)
    return row, Case(signs, says, *contest.rounds(features @ rank_weights)), least_likes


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
    plain = [each - each[:, :_YARDSTICK_FILMS].mean(1, keepdim=True) for each, _ in models]
    log_like = logsigmoid(_LIKE_SLOPE * (stars - _EVEN_STARS))
    return [*(each / _spread(each) for each in plain), *plain, *baseline, stars, log_like]


def _says(log_likes: Tensor, least_likes: Tensor) -> Tensor:
    return (log_likes - least_likes).clamp_(0, 1)


def _signs(people: CSRInteractions, log_count: Tensor, grids: Sequence[Tensor]) -> Tensor:
    """What the correction is told: the features, and how the person rates."""
    habits = (each[:, None].expand_as(grids[0]) for each in (log_count, *_habits(people)))
    return torch.stack([*grids[:-1], *habits], 1)


def _habits(people: CSRInteractions) -> tuple[Tensor, Tensor]:
    """The mean and the spread of each person's stars, both drawn towards the usual."""
    counts = people.rating_counts
    totals = people.total(people.stars * people.rated)
    scatter = people.total(people.stars**2 * people.rated) - totals**2 / counts.clamp(min=1)
    return (totals + 2 * _EVEN_STARS) / (counts + 2), ((scatter + 6) / (counts + 6)).sqrt()


def _learn_stars(holdout: Holdout, members: Sequence[Scores]) -> tuple[Tensor, Tensor, Tensor]:
    """The members' weights, the weights that foretell the error, and its quantiles."""
    hidden = holdout.hidden.keep(holdout.hidden.columns < members[0].stars.shape[1])
    guesses = torch.stack([cells_of(hidden, member.stars) for member in members], 1)
    star_weights = _learn_star_weights(guesses, hidden.stars)
    guess = (guesses @ star_weights).clamp(LOWEST, HIGHEST)
    signs = _error_signs(holdout.shown, hidden.owners, guess)
    error_weights = ridge(signs, (hidden.stars - guess).abs(), 1.0)
    ratios = (hidden.stars - guess) / _expected_error(signs, error_weights)
    ratios = torch.cat([ratios, ratios.new_tensor([-1, 1])])
    return star_weights, error_weights, _quantiles(ratios, _RANGE)


def _learn_star_weights(guesses: Tensor, stars: Tensor) -> Tensor:
    """Least squares, drawn towards the models' plain mean, which is hard to beat on few users."""
    models = guesses.shape[1] - 1
    plain = guesses.new_tensor([1 / models] * models + [0])
    departures = guesses - guesses.mean(1, keepdim=True)
    return plain + ridge(departures, stars - guesses @ plain, 1 + _STAR_PENALTY * len(stars))


def _first_weights(grids: Sequence[Tensor]) -> Tensor:
    members = (len(grids) - 4) // 2
    return grids[0].new_tensor([1 / members] * members + [0] * (members + 2) + [0.25, 0.5])


def _learn_rank_weights(features: Tensor, contest: Contest, start: Tensor) -> Tensor:
    """A softmax regression, by Newton's method."""
    barred, liked = contest.barred, contest.targets(contest.barred)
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
    _, spread = _habits(people)
    return torch.stack([torch.ones_like(stars), HIGHEST - stars, spread[owners]], 1)


def _expected_error(signs: Tensor, weights: Tensor) -> Tensor:
    return (signs * weights).sum(1).clamp(min=0.1)


def _quantiles(values: Tensor, shares: Sequence[float]) -> Tensor:
    return values.sort().values[[round(share * (len(values) - 1)) for share in shares]]
