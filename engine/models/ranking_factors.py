"""Factors that say what a person watches and likes: implicit-feedback least squares."""

import math

import torch
from torch import Tensor, nn

from engine.models.least_squares import blocks_of, solve
from engine.models.rows import Rows
from engine.stars import LIKED

# An answer counts twice as much as a blank cell, which counts as "not watched".
_CONFIDENCE = 2.0
_PREFERENCE_PER_STAR = 0.15
# Makes up for the weight that the answers lack in a warm-up pass.
_WARM_UP_PENALTY = 1.6
# With n answers the penalty grows by this over n, which leaves only the broadest tastes.
_FEW_ANSWERS = 70


def preference(stars: Tensor, watched: Tensor) -> Tensor:
    """Having chosen to watch a film says most; the stars given tilt that."""
    return (stars - LIKED).mul_(stars > 0).mul_(_PREFERENCE_PER_STAR).add_(1).mul_(watched)


class RankingFactors(nn.Module):
    def __init__(self, width: int, factors: int) -> None:
        super().__init__()
        self.films = nn.Buffer(torch.empty(width, factors))
        self.gram = nn.Buffer(torch.empty(factors, factors))
        self.penalty = nn.Buffer(torch.empty(()))

    def reset(self) -> None:
        self._set_films(torch.randn_like(self.films) * 0.1)

    def warm_up(self, by_user: Rows, by_film: Rows, penalty: float | None) -> None:
        """A pass in which all cells count alike, so that one small matrix serves every row.

        It is some fifty times as fast as an exact pass, and a few lead close to the exact answer.
        """
        self.penalty.fill_(penalty or _usual_penalty(by_user))
        ridge = _WARM_UP_PENALTY * self.penalty * torch.eye(len(self.gram), device=by_user.device)
        vectors: Tensor = self.films
        for rows in (by_user, by_film):
            targets = preference(rows.stars, rows.watched).mul_(_CONFIDENCE)
            vectors = rows.weighted_sum(vectors @ (vectors.T @ vectors + ridge).inverse(), targets)
        self._set_films(vectors)

    def improve(self, by_user: Rows, by_film: Rows, penalty: float | None) -> None:
        """An exact pass: every user given the films, then every film given the users."""
        self.penalty.fill_(penalty or _usual_penalty(by_user))
        users = solve_rows(by_user, self.films, self.gram, self.penalty.expand(len(by_user)))
        penalties = self.penalty.expand(len(by_film))
        self._set_films(solve_rows(by_film, users, users.T @ users, penalties))

    def fold_in(self, people: Rows) -> Tensor:
        penalties = self.penalty * (1 + _FEW_ANSWERS / people.total(people.watched).clamp(min=1))
        return solve_rows(people, self.films, self.gram, penalties)

    def _set_films(self, films: Tensor) -> None:
        self.films.copy_(films)
        self.gram.copy_(films.T @ films)


def _usual_penalty(by_user: Rows) -> float:
    return 0.5 * math.sqrt(len(by_user))


def solve_rows(rows: Rows, others: Tensor, gram: Tensor, penalties: Tensor) -> Tensor:
    solved = others.new_zeros(len(rows), others.shape[1])
    for block in blocks_of(rows):
        vectors = block.gather(others).mul_(block.present[..., None])
        matrices = torch.baddbmm(gram, vectors.mT, vectors, alpha=_CONFIDENCE - 1)
        matrices.diagonal(dim1=1, dim2=2).add_(penalties[block.rows, None])
        targets = _CONFIDENCE * preference(block.stars, block.watched)
        solved[block.rows] = solve(matrices, (targets[:, None] @ vectors)[:, 0])
    return solved
