"""Factors that say what a person watches and likes: implicit-feedback least squares."""

import torch
from torch import Tensor, nn

from engine.models.least_squares import blocks_of, solve
from engine.models.rows import Rows
from engine.stars import LIKED

# An answer counts twice as much as a blank cell, which counts as "not watched".
_CONFIDENCE = 2.0
_PREFERENCE_PER_STAR = 0.15
# With n answers the penalty grows by this over n, which leaves only the broadest tastes.
_FEW_ANSWERS = 70


def preference(stars: Tensor, watched: Tensor) -> Tensor:
    """Having chosen to watch a film says most; the stars given tilt that."""
    return watched * (1 + _PREFERENCE_PER_STAR * (stars - LIKED) * stars.sign())


class RankingFactors(nn.Module):
    def __init__(self, width: int, factors: int) -> None:
        super().__init__()
        self.films = nn.Buffer(torch.empty(width, factors))
        self.gram = nn.Buffer(torch.empty(factors, factors))
        self.penalty = nn.Buffer(torch.empty(()))

    def reset(self) -> None:
        self._set_films(torch.randn_like(self.films) * 0.1)

    def improve(self, by_user: Rows, by_film: Rows, penalty: float | None) -> None:
        """One pass: every user given the films, then every film given the users."""
        self.penalty.fill_(penalty or 0.5 * len(by_user) ** 0.5)
        users = _solve_rows(by_user, self.films, self.gram, self.penalty.expand(len(by_user)))
        penalties = self.penalty.expand(len(by_film))
        self._set_films(_solve_rows(by_film, users, users.T @ users, penalties))

    def fold_in(self, people: Rows) -> Tensor:
        penalties = self.penalty * (1 + _FEW_ANSWERS / people.total(people.watched).clamp(min=1))
        return _solve_rows(people, self.films, self.gram, penalties)

    def _set_films(self, films: Tensor) -> None:
        self.films.copy_(films)
        self.gram.copy_(films.T @ films)


def _solve_rows(rows: Rows, others: Tensor, gram: Tensor, penalties: Tensor) -> Tensor:
    solved = others.new_zeros(len(rows), others.shape[1])
    for block in blocks_of(rows):
        vectors = block.gather(others).mul_(block.present[..., None])
        matrices = torch.baddbmm(gram, vectors.mT, vectors, alpha=_CONFIDENCE - 1)
        matrices.diagonal(dim1=1, dim2=2).add_(penalties[block.rows, None])
        targets = _CONFIDENCE * preference(block.stars, block.watched)
        solved[block.rows] = solve(matrices, (targets[:, None] @ vectors)[:, 0])
    return solved
