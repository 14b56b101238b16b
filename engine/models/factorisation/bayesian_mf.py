"""Variational Bayesian MF with biases, which predicts stars.

Lim and Teh, Variational Bayesian Approach to Movie Rating Prediction (2007).

A rating is mean + user bias + film bias + user factors · film factors + noise. Position 0 of a
vector is its bias. The noise and the priors are learned, so there is no penalty to tune. A film's
prior depends on its traits and audience, and a person's on what they chose to watch.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from engine.interactions.csr import CSRInteractions
from engine.models.biases import Biases
from engine.models.factorisation.least_squares import blocks_of, ridge, solve
from engine.models.model import Which

_PRIOR_PENALTY = 30.0
# The number of films at which what a person watched counts half as much as it ever will.
_HALF_TRUST = 20
_NOISE_SAMPLE = 100_000
_START_ROWS = 4096


class Belief(NamedTuple):
    """Independent normal distributions over the elements of some vectors."""

    mean: Tensor
    variance: Tensor


class BayesianMF(nn.Module):
    def __init__(self, width: int, factors: int, audience_size: int) -> None:
        super().__init__()
        size = factors + 1
        self.mean = nn.Buffer(torch.empty(()))
        self.noise = nn.Buffer(torch.empty(()))
        self.films = nn.Buffer(torch.empty(width, size))
        self.film_variance = nn.Buffer(torch.empty(width, size))
        self.film_prior_variance = nn.Buffer(torch.empty(size))
        self.audiences = nn.Buffer(torch.empty(width, audience_size))
        self.person_prior = nn.Buffer(torch.empty(audience_size + 1, size))
        self.person_prior_variance = nn.Buffer(torch.empty(size))
        self.explained_variance = nn.Buffer(torch.empty(size))

    def reset(self, rows: CSRInteractions, audiences: Tensor) -> None:
        """Start from the main directions of the ratings, which saves most of the passes."""
        width, size = self.films.shape
        biases = Biases(width).to(rows.device)
        biases.fit(rows)
        self.mean.copy_(biases.mean)
        self.films.normal_(std=0.01)
        self.films[:, 0] = biases.film_means - biases.mean
        sample = next(rows.batches(_START_ROWS))
        residuals = sample.stars - biases.film_means[sample.columns]
        known = min(width, _START_ROWS)
        rank = min(size - 1, known, len(sample))
        directions = torch.svd_lowrank(sample.dense(residuals, known), rank, niter=3)[2]
        self.films[:known, 1 : rank + 1] += 0.2 * known**0.5 * directions
        self.noise.fill_(0.7)
        for variance in (self.person_prior_variance, self.film_prior_variance):
            variance.fill_(0.125)
        for unknown in (self.film_variance, self.person_prior, self.explained_variance):
            unknown.zero_()
        unit = normalize(audiences, dim=1)
        counts = rows.column_totals(width)
        self.audiences.copy_(unit - counts @ unit / counts.sum())

    def improve(self, by_user: CSRInteractions, by_film: CSRInteractions, traits: Tensor) -> float:
        """One pass of variational EM. Gives the squared error expected on the training ratings."""
        tastes = self._tastes(by_user)
        prior = Belief(tastes @ self.person_prior, self.person_prior_variance)
        users = self._infer(by_user, Belief(self.films, self.film_variance), prior)
        self.person_prior.copy_(ridge(tastes, users.mean, _PRIOR_PENALTY))
        expected = tastes @ self.person_prior
        self.person_prior_variance.copy_(_spread(users, expected))
        self.explained_variance.copy_(expected.var(0, correction=0))

        fame = by_film.sizes.log1p()[:, None]
        fame = fame - fame.mean()
        features = pad(
            torch.cat([traits, fame, fame**2 / 3, 3 * self.audiences], 1), (1, 0), value=3
        )
        # Films with many ratings are known best, so they teach the prior most.
        trust = (by_film.sizes / (by_film.sizes + _HALF_TRUST)).sqrt()[:, None]
        expected = features @ ridge(features * trust, self.films * trust, _PRIOR_PENALTY / 3)
        films = self._infer(by_film, users, Belief(expected, self.film_prior_variance))
        self.films.copy_(films.mean)
        self.film_variance.copy_(films.variance)
        self.film_prior_variance.copy_(_spread(films, expected))
        self.noise.copy_(self._expected_error(by_user, users, films))
        return float(self.noise)

    def fold_in(self, people: CSRInteractions) -> Tensor:
        unknown = _HALF_TRUST / (people.total(people.watched)[:, None] + _HALF_TRUST)
        variance = self.person_prior_variance + unknown * self.explained_variance
        prior = Belief(self._tastes(people) @ self.person_prior, variance)
        films = Belief(self.films, self.film_variance)
        return self._infer(people.keep(people.stars > 0), films, prior).mean

    def decode(self, vectors: Tensor, which: Which) -> Tensor:
        films = self.films[which]
        return self.mean + vectors[:, :1] + films[:, 0] + vectors[:, 1:] @ films[:, 1:].T

    def _tastes(self, people: CSRInteractions) -> Tensor:
        counts = people.weighted_sum(torch.ones_like(self.films[:, :1]), people.watched)
        summed = people.weighted_sum(self.audiences, people.watched)
        return pad(10 * summed / (counts + _HALF_TRUST), (1, 0), value=3)

    def _infer(self, rows: CSRInteractions, others: Belief, prior: Belief) -> Belief:
        """The exact best belief about each row's vector, given the beliefs about its columns."""
        precision = (self.noise / prior.variance).expand_as(prior.mean)
        features = pad(others.mean[:, 1:], (1, 0), value=1)
        diagonals = precision + rows.weighted_sum(pad(others.variance[:, 1:], (1, 0)))
        biases = self.mean + others.mean[:, 0]
        mean, variance = prior.mean.clone(), self.noise / precision
        for block in blocks_of(rows):
            weights = block.watched.sqrt()
            vectors = block.gather(features).mul_(weights[..., None])
            matrices = vectors.mT @ vectors
            diagonal = matrices.diagonal(dim1=1, dim2=2).add_(diagonals[block.rows])
            targets = (block.stars - biases[block.columns]) * weights
            pull = precision[block.rows] * prior.mean[block.rows]
            mean[block.rows] = solve(matrices, (targets[:, None] @ vectors)[:, 0] + pull)
            variance[block.rows] = self.noise / diagonal
        return Belief(mean, variance)

    def _expected_error(self, rows: CSRInteractions, users: Belief, films: Belief) -> Tensor:
        step = 1 + len(rows.columns) // _NOISE_SAMPLE
        entries = torch.arange(0, len(rows.columns), step, device=rows.device)
        owners = torch.searchsorted(rows.offsets, entries, right=True) - 1
        user, film = (
            Belief(*(part[at] for part in belief))
            for belief, at in ((users, owners), (films, rows.columns[entries]))
        )
        guess = (
            self.mean + user.mean[:, 0] + film.mean[:, 0] + (user.mean * film.mean)[:, 1:].sum(1)
        )
        doubt = (user.mean**2 + user.variance) * film.variance + film.mean**2 * user.variance
        doubt = user.variance[:, 0] + film.variance[:, 0] + doubt[:, 1:].sum(1)
        return ((rows.stars[entries] - guess) ** 2 + doubt).mean().clamp(min=0.01)


def _spread(belief: Belief, expected: Tensor) -> Tensor:
    return ((belief.mean - expected) ** 2 + belief.variance).mean(0)
