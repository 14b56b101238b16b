"""The part of a rating that needs no taste: how good the film is, and how kind the person."""

import torch
from torch import Tensor, nn

from engine.interactions.csr import CSRInteractions

# Each mean is drawn towards the usual as if by this many usual ratings.
_FILM_PRIOR, _PERSON_PRIOR = 5, 4


def film_means(totals: Tensor, counts: Tensor) -> Tensor:
    return (totals + _FILM_PRIOR * totals.sum() / counts.sum()) / (counts + _FILM_PRIOR)


def user_bias(people: CSRInteractions, means: Tensor) -> Tensor:
    """How many stars above the films' means each person rates."""
    above = (people.stars - means[people.columns]) * people.rated
    return people.total(above) / (people.rating_counts + _PERSON_PRIOR)


class Biases(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.mean = nn.Buffer(torch.empty(()))
        self.film_means = nn.Buffer(torch.empty(width))

    def fit(self, rows: CSRInteractions) -> None:
        width = len(self.film_means)
        self.mean.copy_(rows.stars.mean())
        totals = rows.column_totals(width, rows.stars)
        self.film_means.copy_(film_means(totals, rows.column_totals(width)))

    def offsets(self, people: CSRInteractions) -> Tensor:
        return user_bias(people, self.film_means)
