"""The validation users, who choose each model's epochs and the weights of the blend."""

from collections.abc import Sequence

import torch

from engine.core.stars import HIGHEST, LIKED, LOWEST
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import hide_half, simulate_newcomers
from engine.metrics import metrics
from engine.models.baselines import MeanBaselines
from engine.models.model import Model, Scores
from engine.models.neural.objective import FilmSample, cells_of, differentiate_loss
from engine.models.stacking import SHOWN_COUNTS, Stacker
from engine.models.vocabulary import ItemVocabulary

# Few users are each seen in several holdouts, to make up about this many.
_CHECKED_ROWS, _CALIBRATED_ROWS = 400, 1000
_RANKED_COLUMNS, _SCORED_COLUMNS = 2048, 4096


class Validation:
    def __init__(self, users: CSRInteractions, vocabulary: ItemVocabulary) -> None:
        self._users = users
        self._vocabulary = vocabulary
        self._ranked = min(len(vocabulary), _RANKED_COLUMNS)
        first = torch.arange(len(vocabulary), device=users.device) < self._ranked
        self._sample = FilmSample(first.float())
        self._holdout = simulate_newcomers(self._repeated(_CHECKED_ROWS), len(vocabulary))
        self._hidden = self._sample.restrict(self._holdout.hidden)

    def measure(self, model: Model) -> tuple[float, float, float]:
        """The networks' loss, the RMSE and NDCG@10, on the most rated films."""
        scores = model.score(self._holdout.shown, slice(self._ranked))
        guesses = cells_of(self._hidden, scores.stars).clamp(LOWEST, HIGHEST)
        top = metrics.top_stars(scores.affinity, self._holdout, 10)
        likes = self._hidden.total((self._hidden.stars >= LIKED).float())
        grids = Scores(*(grid.contiguous() for grid in scores))
        return (
            float(differentiate_loss(grids, self._holdout, self._sample, model.star_weight)),
            metrics.rmse(guesses, self._hidden.stars),
            float(metrics.ndcg(top, likes).nanmean()),
        )

    def baseline_rmse(self, training: CSRInteractions) -> dict[str, float]:
        guesses = MeanBaselines(training, len(self._vocabulary)).stars(
            self._holdout.shown, self._hidden
        )
        return {name: metrics.rmse(stars, self._hidden.stars) for name, stars in guesses.items()}

    def stack(self, models: Sequence[Model]) -> Stacker:
        users = self._repeated(min(_CALIBRATED_ROWS, 4 * len(self._users)))
        scorers = [*(model.score for model in models), self._vocabulary.baseline]
        holdouts = (hide_half(users, count, seed) for seed, count in enumerate(SHOWN_COUNTS))
        lessons = (
            (holdout, [score(holdout.shown, slice(_SCORED_COLUMNS)) for score in scorers])
            for holdout in holdouts
        )
        return Stacker.learn(lessons, len(self._users))

    def _repeated(self, count: int) -> CSRInteractions:
        return self._users.select(torch.arange(count, device=self._users.device) % len(self._users))
