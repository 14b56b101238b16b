"""The part of a rating that needs no taste: how good the film is, and how kind the person."""

import torch
from torch import Tensor, nn

from engine.models.rows import Rows

# Each mean is drawn towards the usual as if by this many usual ratings.
_FILM_PRIOR, _PERSON_PRIOR = 5, 4


class Biases(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.mean = nn.Buffer(torch.empty(()))
        self.film_means = nn.Buffer(torch.empty(width))

    def fit(self, rows: Rows) -> None:
        width = len(self.film_means)
        self.mean.copy_(rows.stars.mean())
        totals = rows.column_totals(width, rows.stars - self.mean)
        self.film_means.copy_(self.mean + totals / (rows.column_totals(width) + _FILM_PRIOR))

    def offsets(self, people: Rows) -> Tensor:
        """How many stars above the crowd each person rates."""
        above = (people.stars - self.film_means[people.columns]) * people.rated
        return people.total(above) / (people.rating_counts + _PERSON_PRIOR)
