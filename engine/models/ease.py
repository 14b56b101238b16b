"""EASE to rank, and item-item cosines.

Steck, Embarrassingly Shallow Autoencoders for Sparse Data (2019).
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions
from engine.models.biases import Biases
from engine.models.factorisation.als import preference
from engine.models.hyperparameters import NeighbourSettings
from engine.models.model import EVERY, Model, Scores, TrainingStep, TrainingTask, Which

_KEPT = 100
_USERS_AT_ONCE = 4096
_MOST_ENTRIES = 6_000_000


class EASE(Model):
    """Sharp where the other models are smooth, which helps the blend on long histories."""

    def __init__(self, width: int, settings: NeighbourSettings) -> None:
        super().__init__()
        head = min(width, settings.films)
        self.biases = Biases(width)
        self.weights = nn.Buffer(torch.empty(head, head))
        self.nearest = nn.Buffer(torch.empty(width, min(head, _KEPT), dtype=torch.int32))
        self.cosines = nn.Buffer(torch.empty(width, min(head, _KEPT)))

    def fit(self, task: TrainingTask) -> None:
        self.biases.fit(task.rows)
        self._fit_weights(task.rows.thin(_MOST_ENTRIES))
        task.check(TrainingStep(0.4))
        self._fit_cosines(task.rows.keep(task.rows.stars >= LIKED))

    def fold_in(self, people: CSRInteractions) -> Tensor:
        head = len(self.weights)
        known = people.keep(people.columns < head)
        affinity = known.weighted_sum(self.weights, preference(known.stars, known.watched))
        return torch.cat([affinity, self.biases.offsets(people)[:, None]], 1)

    def decode(self, vectors: Tensor, which: Which = EVERY) -> Scores:
        affinity = pad(vectors[:, :-1], (0, len(self.nearest) - len(self.weights)))
        return Scores(affinity[:, which], self.biases.film_means[which] + vectors[:, -1:])

    def similarity(self, column: int) -> Tensor:
        everything = self.cosines.new_zeros(len(self.nearest))
        return everything.scatter_(0, self.nearest[column].long(), self.cosines[column])

    def cosine_affinity(self, people: CSRInteractions) -> Tensor:
        """The item-item baseline: each film's summed cosine with the films that a person liked."""
        liked = people.keep(people.stars >= LIKED)
        totals = self.cosines.new_zeros(len(people), len(self.nearest))
        cells = liked.owners[:, None] * totals.shape[1] + self.nearest[liked.columns]
        totals.view(-1).index_add_(0, cells.flatten(), self.cosines[liked.columns].flatten())
        return totals

    def _fit_weights(self, rows: CSRInteractions) -> None:
        """EASE: each film as the best linear function of the others."""
        gram = 10 * len(rows) ** 0.5 * torch.eye(len(self.weights), device=rows.device)
        for batch in rows.batches(_USERS_AT_ONCE):
            grid = batch.dense(preference(batch.stars, batch.watched), len(gram))
            gram.addmm_(grid.T, grid)
        inverse = torch.linalg.inv(gram)
        self.weights.copy_(-inverse / inverse.diagonal()).fill_diagonal_(0)

    def _fit_cosines(self, likes: CSRInteractions) -> None:
        width, head = len(self.nearest), len(self.weights)
        together = self.cosines.new_zeros(width, head)
        for batch in likes.batches(_USERS_AT_ONCE):
            together += batch.transpose(width).weighted_sum(batch.dense(batch.rated, head))
        lengths = likes.column_totals(width).clamp(min=1).sqrt()
        together.div_(lengths[:, None]).div_(lengths[:head]).diagonal().zero_()
        best = together.topk(self.nearest.shape[1])
        self.nearest.copy_(best.indices)
        self.cosines.copy_(best.values)
