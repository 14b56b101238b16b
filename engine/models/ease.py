"""EASE to rank, and item-item cosines.

Steck, Embarrassingly Shallow Autoencoders for Sparse Data (2019).
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions
from engine.models.biases import Biases
from engine.models.hyperparameters import NeighbourSettings
from engine.models.model import EVERY, Model, Scores, TrainingStep, TrainingTask, Which

_KEPT, _COSINE_FILMS, _COSINE_ENTRIES = 100, 2048, 6_000_000
# A block of this many users by films stays in a core's cache.
_USERS_AT_ONCE, _FILMS_AT_ONCE = 2048, 64
# Each film keeps only its largest weights, which rank as well as all of them.
_TARGETS, _ENTRIES_AT_ONCE = 512, 512
_DROPOUT = 1.5
"""Part of the penalty grows with a film's own ratings, as dropout's does (Steck 2020)."""


class EASE(Model):
    """Sharp where the other models are smooth, which helps the blend on long histories."""

    def __init__(self, width: int, settings: NeighbourSettings) -> None:
        super().__init__()
        head = min(width, settings.films)
        self.biases = Biases(width)
        self.targets = nn.Buffer(torch.empty(head, min(head, _TARGETS), dtype=torch.int16))
        self.weights = nn.Buffer(torch.empty(self.targets.shape, dtype=torch.float16))
        self.nearest = nn.Buffer(torch.empty(width, min(width, _KEPT), dtype=torch.int32))
        self.cosines = nn.Buffer(torch.empty(width, min(width, _KEPT)))

    def fit(self, task: TrainingTask) -> None:
        self.biases.fit(task.rows)
        self._fit_weights(task.rows)
        task.check(TrainingStep(0.8))
        sample = task.rows.thin(_COSINE_ENTRIES)
        self._fit_cosines(sample.keep(sample.stars >= LIKED))

    def fold_in(self, people: CSRInteractions) -> Tensor:
        head = len(self.weights)
        known = people.keep(people.columns < head)
        affinity = _sums(known, _strength(known), self.targets, self.weights, head)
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
        return _sums(liked, liked.stars.sign(), self.nearest, self.cosines, len(self.nearest))

    def _fit_weights(self, rows: CSRInteractions) -> None:
        """EASE: each film as the best linear function of the others."""
        gram = _gram(rows, len(self.weights))
        gram.diagonal().mul_(1 + _DROPOUT).add_(2.5 * len(rows) ** 0.5)
        gram = torch.linalg.cholesky(gram)  # one name, so that only two such matrices are held
        inverse = torch.cholesky_inverse(gram)
        weights = inverse.div_(-inverse.diagonal()).fill_diagonal_(0)
        del gram
        largest = weights.abs().topk(self.targets.shape[1], sorted=False).indices
        self.targets.copy_(largest)
        self.weights.copy_(weights.gather(1, largest))

    def _fit_cosines(self, likes: CSRInteractions) -> None:
        width = len(self.nearest)
        head = min(width, _COSINE_FILMS)
        together, by_film = self.cosines.new_empty(width, head), likes.transpose(width)
        for start in range(0, head, _FILMS_AT_ONCE):
            block = together[:, start : start + _FILMS_AT_ONCE]
            fans = by_film.select(torch.arange(block.shape[1], device=likes.device) + start)
            block.copy_(by_film.weighted_sum(fans.dense(fans.rated, len(likes)).T.contiguous()))
        lengths = likes.column_totals(width).clamp(min=1).sqrt()
        together.div_(lengths[:, None]).div_(lengths[:head]).diagonal().zero_()
        best = together.topk(self.nearest.shape[1])
        self.nearest.copy_(best.indices)
        self.cosines.copy_(best.values)


def _sums(
    rows: CSRInteractions, strengths: Tensor, targets: Tensor, weights: Tensor, width: int
) -> Tensor:
    """The rows times a sparse matrix that has a few `weights` for each column, at `targets`."""
    totals = strengths.new_zeros(len(rows) * width)
    parts = (each.split(_ENTRIES_AT_ONCE) for each in (rows.owners, rows.columns, strengths))
    for owners, columns, shares in zip(*parts, strict=True):
        cells = targets.index_select(0, columns) + width * owners[:, None]
        values = weights.index_select(0, columns) * shares[:, None]
        totals.scatter_add_(0, cells.flatten(), values.flatten())
    return totals.view(len(rows), width)


def _strength(rows: CSRInteractions) -> Tensor:
    """A film that was watched and not rated counts as a like."""
    return rows.stars.where(rows.stars > 0, LIKED) / LIKED * rows.watched


def _gram(rows: CSRInteractions, width: int) -> Tensor:
    """The lower triangle of XᵀX for the first columns, at a cost that follows the entries."""
    is_cpu = rows.device.type == "cpu"
    users, step = (_USERS_AT_ONCE, _FILMS_AT_ONCE) if is_cpu else (8 * _USERS_AT_ONCE, width)
    starts = range(0, width, step)
    blocks = [rows.stars.new_zeros(width - start, min(step, width - start)) for start in starts]
    for batch in rows.batches(users):
        batch = batch.keep(batch.columns < width)
        grid = batch.dense(_strength(batch), width)
        by_film = batch.transpose(width)
        strengths = _strength(by_film)
        for start, block in zip(starts, blocks, strict=True):
            first = int(by_film.offsets[start])
            parts = (by_film.offsets[start:] - first, by_film.columns[first:], strengths[first:])
            later = CSRInteractions.of_ratings(*parts)
            block += later.weighted_sum(grid[:, start : start + step].contiguous(), later.stars)
    gram = rows.stars.new_zeros(width, width)
    for start in reversed(starts):
        gram[start:, start : start + step] = blocks.pop()
    return gram
