"""What every model's scores owe to a film lover, beyond the odds that the data gives."""

import torch
from torch import Tensor

from engine.models.columns import Columns
from engine.models.model import Scores
from engine.models.rows import Rows

TRUSTED_RATINGS = 10
"""A film with fewer is listed only when the trusted ones have run out."""
_UNTRUSTED = -100.0
_AVERSION = 12.0
_NOVELTY, _NOVELTY_HALF_COUNT = 0.2, 6


def adjust(scores: Scores, people: Rows, columns: Columns) -> Scores:
    # The famous are known already, so the more that a person has told, the less fame counts.
    counts = people.rating_counts[:, None]
    novelty = _NOVELTY * counts / (counts + _NOVELTY_HALF_COUNT)
    affinity = scores.affinity - novelty * columns.log_likes
    affinity -= _AVERSION * _aversion(people, columns.genres)
    affinity += _UNTRUSTED * (columns.own_counts < TRUSTED_RATINGS)
    return Scores(affinity, scores.stars)


def _aversion(people: Rows, genres: Tensor) -> Tensor:
    """People by columns: how much the person has shown that they dislike the film's genres.

    In the data, whoever rates five horror films watches horror, whatever stars they give. Someone
    who tells a recommender that they hated five wants no more.
    """
    best = people.stars.new_zeros(len(people))
    best.scatter_reduce_(0, people.owners, people.stars, "amax")
    # On a harsh scale 2 stars is middling; but where nothing reaches 3, nothing was liked.
    middling = torch.where(best >= 3, ((best + 1) / 2).clamp(max=2.75), 2.75)
    feeling = (people.stars - middling[people.owners]).clamp(min=-1.25) * people.rated
    by_genre = people.weighted_sum(genres, feeling) / (
        people.weighted_sum(genres, people.rated) + 4
    )
    # One bad film says nothing of its genre. Squares let the worst genre decide.
    return ((-by_genre - 0.25).clamp(min=0).square() @ genres.T).sqrt()
