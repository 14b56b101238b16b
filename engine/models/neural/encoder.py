"""A network that turns any number of answers into one vector."""

import torch
from torch import Tensor, nn

from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import ASKABLE
from engine.models.biases import Biases
from engine.models.model import FilmFactors

_HALF_SPREAD = 30


def pass_on(weights: Tensor, first: int, factors: Tensor, films: Tensor, scale: float) -> None:
    """Start a layer by handing the state, from its unit `first`, to these factors of the films."""
    count = min(factors.shape[1], films.shape[1])
    weights[:count, first : first + count].diagonal().add_(1)
    films[:, :count] += scale * factors[:, :count]


class HistoryEncoder(nn.Module):
    def __init__(self, width: int, size: int, dropout: float) -> None:
        super().__init__()
        self.biases = Biases(width)
        self.watched = nn.Parameter(torch.empty(width, size))
        self.enjoyed = nn.Parameter(torch.empty(width, size))
        self.not_seen = nn.Parameter(torch.empty(ASKABLE, size))
        self.summary = nn.Linear(6, size)
        self.block = nn.Sequential(
            nn.LayerNorm(size),
            nn.Linear(size, 2 * size),
            nn.GELU(),
            nn.Dropout(dropout),
            nn.Linear(2 * size, size),
        )
        self.dropout = nn.Dropout(dropout)

    def reset(self, rows: CSRInteractions, start: FilmFactors) -> None:
        """The state begins as the sum of the audiences watched, and then of the opinions held."""
        self.biases.fit(rows)
        # A rare film gets too few steps to lose its starting noise, so it starts with little.
        counts = rows.column_totals(len(self.watched))[:, None]
        for table in (self.watched, self.enjoyed):
            table.data.normal_(std=0.05).mul_(counts / (counts + _HALF_SPREAD))
        audiences, opinions = (part.shape[1] for part in start)
        self.watched.data[:, :audiences] = 0.2 * start.audiences
        self.enjoyed.data[:, audiences : audiences + opinions] = 0.1 * start.opinions
        nn.init.zeros_(self.not_seen)

    def forward(self, people: CSRInteractions) -> tuple[Tensor, Tensor]:
        """Each person's vector, and how many stars above the crowd they rate."""
        offsets = self.biases.offsets(people)
        # Stars count against the person's own mean, so a harsh scale reads like a kind one.
        means = (people.total(people.stars * people.rated) + 2 * self.biases.mean) / (
            people.rating_counts + 2
        )
        enjoyment = (people.stars - means[people.owners]) * people.rated
        unseen = people.dense((people.watched == 0).float(), ASKABLE)
        watched_count, unseen_count = people.total(people.watched), unseen.sum(1)

        films = people.weighted_sum(self.watched, people.watched)
        films = films + people.weighted_sum(self.enjoyed, enjoyment)
        scale = (watched_count + 1).rsqrt()
        summary = [
            watched_count.log1p() - 2.5,
            scale,
            offsets,
            means - self.biases.mean,
            unseen_count.log1p() / 2,
            (unseen_count > 0) * scale,
        ]
        state = films * scale[:, None] + self.summary(torch.stack(summary, 1))
        state = state + unseen @ self.not_seen * (watched_count + unseen_count + 1).rsqrt()[:, None]
        return self.dropout(state + self.block(state)), offsets
