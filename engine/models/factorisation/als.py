"""Implicit ALS, which says what a person watches and likes.

Hu, Koren and Volinsky, Collaborative Filtering for Implicit Feedback Datasets (2008), solved by
conjugate gradient as in Takács, Pilászy and Tikk (2011).
"""

import math

import torch
from torch import Tensor, nn

from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions
from engine.models.factorisation.least_squares import blocks_of, conjugate_gradient, solve
from engine.models.factorisation.passes import BothWays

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


class ImplicitALS(nn.Module):
    def __init__(self, width: int, factors: int) -> None:
        super().__init__()
        self.films = nn.Buffer(torch.empty(width, factors))
        self.gram = nn.Buffer(torch.empty(factors, factors))
        self.penalty = nn.Buffer(torch.empty(()))

    def reset(self) -> None:
        self._set_films(torch.randn_like(self.films) * 0.1)

    def warm_up(self, matrix: BothWays, penalty: float | None) -> None:
        """A pass in which all cells count alike, so that one small matrix serves every row.

        It is several times as fast as a weighted pass, and a few lead close to the answer.
        """
        self._set_penalty(matrix, penalty)
        vectors: Tensor = self.films
        for rows in (matrix.by_user, matrix.by_film):
            inverse = _blank_cells(vectors, _WARM_UP_PENALTY * self.penalty).inverse()
            vectors = _pulls(rows, vectors @ inverse)
        self._set_films(vectors)

    def improve(self, matrix: BothWays, penalty: float | None) -> None:
        """A weighted pass: every user given the films, then every film given the users."""
        self._set_penalty(matrix, penalty)
        users = solve_rows_cg(matrix.by_user, self.films, self.penalty)
        self._set_films(solve_rows_cg(matrix.by_film, users, self.penalty))

    def fold_in(self, people: CSRInteractions) -> Tensor:
        penalties = self.penalty * (1 + _FEW_ANSWERS / people.total(people.watched).clamp(min=1))
        return solve_rows(people, self.films, self.gram, penalties)

    def _set_penalty(self, matrix: BothWays, stated: float | None) -> None:
        """It grows with the root of the users, so a sample of them takes less."""
        usual = 0.5 * math.sqrt(len(matrix.by_user))
        self.penalty.fill_(stated * math.sqrt(matrix.share) if stated else usual)

    def _set_films(self, films: Tensor) -> None:
        self.films.copy_(films)
        self.gram.copy_(films.T @ films)


def solve_rows(rows: CSRInteractions, others: Tensor, gram: Tensor, penalties: Tensor) -> Tensor:
    solved = others.new_zeros(len(rows), others.shape[1])
    for block in blocks_of(rows):
        vectors = block.gather(others).mul_(block.present[..., None])
        matrices = torch.baddbmm(gram, vectors.mT, vectors, alpha=_CONFIDENCE - 1)
        matrices.diagonal(dim1=1, dim2=2).add_(penalties[block.rows, None])
        targets = _CONFIDENCE * preference(block.stars, block.watched)
        solved[block.rows] = solve(matrices, (targets[:, None] @ vectors)[:, 0])
    return solved


def solve_rows_cg(rows: CSRInteractions, others: Tensor, penalty: Tensor) -> Tensor:
    """What `solve_rows` gives, to within 2%, with no matrix built for any row.

    The vectors are turned so that the blank cells' matrix is the identity. A row's own answers
    add little to that, so conjugate gradients need only two or three steps.
    """
    turn: Tensor = torch.linalg.cholesky(_blank_cells(others, penalty)).inverse()
    turned = others @ turn.T
    vectors = _pulls(rows, turned)
    for block in blocks_of(rows):
        weights = (_CONFIDENCE - 1) * block.present
        vectors[block.rows] = conjugate_gradient(block.gather(turned), weights, vectors[block.rows])
    return vectors @ turn


def _blank_cells(others: Tensor, penalty: Tensor) -> Tensor:
    """The matrix of the normal equations for a row with no answers."""
    return others.T @ others + penalty * torch.eye(others.shape[1], device=others.device)


def _pulls(rows: CSRInteractions, others: Tensor) -> Tensor:
    """The right sides of the normal equations."""
    return rows.weighted_sum(others, preference(rows.stars, rows.watched).mul_(_CONFIDENCE))
