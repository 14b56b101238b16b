"""Matrix factorisation. A new person's row is solved exactly against the films' factors."""

import math

import torch
from torch import Tensor

from engine.interactions.csr import CSRInteractions
from engine.models.factorisation.als import ImplicitALS
from engine.models.factorisation.bayesian_mf import BayesianMF
from engine.models.factorisation.passes import Passes
from engine.models.hyperparameters import FactorisationSettings
from engine.models.model import (
    EVERY,
    FilmFactors,
    Model,
    Scores,
    TrainingStep,
    TrainingTask,
    Which,
    cosines,
)

_WARM_UP_PASSES = 16


class MatrixFactorisation(Model):
    """Two sets of factors, because what people watch and how they rate it are different things."""

    minimises_squared_error = True

    def __init__(self, width: int, settings: FactorisationSettings) -> None:
        super().__init__()
        self.settings = settings
        self.ranking = ImplicitALS(width, settings.factors)
        self.stars = BayesianMF(width, settings.star_factors, settings.factors)

    @property
    def factors(self) -> FilmFactors:
        return FilmFactors(self.ranking.films, self.stars.films[:, 1:])

    def fit(self, task: TrainingTask) -> None:
        passes = Passes(task.rows, len(task.traits))
        self._fit_ranking(passes, task)
        if not task.resume:
            self.stars.reset(passes.sample.by_user, self.ranking.films)
        epochs = math.ceil(self.settings.star_epochs / (2 if task.resume else 1))
        for done, matrix in enumerate(passes(epochs), 1):
            error = self.stars.improve(matrix.by_user, matrix.by_film, task.traits)
            task.check(TrainingStep((1 + done / epochs) / 2, done, error))

    def _fit_ranking(self, passes: Passes, task: TrainingTask) -> None:
        settings = self.settings
        if not task.resume:
            self.ranking.reset()
            for matrix in passes(_WARM_UP_PASSES):
                self.ranking.warm_up(matrix, settings.weight_decay)
        for done, matrix in enumerate(passes(settings.epochs)):
            task.check(TrainingStep((done + 0.5) / (settings.epochs + 0.5) / 2))
            self.ranking.improve(matrix, settings.weight_decay)

    def fold_in(self, people: CSRInteractions) -> Tensor:
        return torch.cat([self.ranking.fold_in(people), self.stars.fold_in(people)], 1)

    def decode(self, vectors: Tensor, which: Which = EVERY) -> Scores:
        ranking, stars = vectors.tensor_split([self.settings.factors], dim=1)
        return Scores(ranking @ self.ranking.films[which].T, self.stars.decode(stars, which))

    def similarity(self, column: int) -> Tensor:
        return (
            2 * cosines(self.ranking.films, column) + cosines(self.stars.films[:, 1:], column)
        ) / 3
