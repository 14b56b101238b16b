"""Matrix factorisation. A new person's row is solved exactly against the films' factors."""

import torch
from torch import Tensor

from engine.models.model import EVERY, Model, Scores, Step, Task, Which, cosines
from engine.models.passes import Passes
from engine.models.ranking_factors import RankingFactors
from engine.models.rows import Rows
from engine.models.settings import FactorisationSettings
from engine.models.star_factors import StarFactors


class MatrixFactorisation(Model):
    """Two sets of factors, because what people watch and how they rate it are different things."""

    minimises_squared_error = True

    def __init__(self, width: int, settings: FactorisationSettings) -> None:
        super().__init__()
        self.settings = settings
        self.ranking = RankingFactors(width, settings.factors)
        self.stars = StarFactors(width, settings.star_factors, settings.factors)

    def fit(self, task: Task) -> None:
        settings, passes = self.settings, Passes(task.rows, len(task.traits))
        share = 0.5 if task.resume else 1
        epochs, star_epochs = (
            max(1, int(share * n)) for n in (settings.epochs, settings.star_epochs)
        )
        if not task.resume:
            self.ranking.reset()
        for done, (by_user, by_film) in enumerate(passes(epochs), 1):
            self.ranking.improve(by_user, by_film, settings.weight_decay)
            task.check(Step(done / epochs / 2))
        if not task.resume:
            self.stars.reset(passes.sample[0], self.ranking.films)
        for done, (by_user, by_film) in enumerate(passes(star_epochs), 1):
            error = self.stars.improve(by_user, by_film, task.traits)
            task.check(Step((1 + done / star_epochs) / 2, done, error))

    def fold_in(self, people: Rows) -> Tensor:
        return torch.cat([self.ranking.fold_in(people), self.stars.fold_in(people)], 1)

    def decode(self, vectors: Tensor, which: Which = EVERY) -> Scores:
        ranking, stars = vectors.tensor_split([self.settings.factors], dim=1)
        return Scores(ranking @ self.ranking.films[which].T, self.stars.decode(stars, which))

    def similarity(self, column: int) -> Tensor:
        return (
            2 * cosines(self.ranking.films, column) + cosines(self.stars.films[:, 1:], column)
        ) / 3
