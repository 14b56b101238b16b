"""What the networks learn: to rank the hidden films first, and to predict their stars."""

import torch
from torch import Tensor

from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import Holdout
from engine.models.model import EVERY, Scores

# A film that was watched and not liked still tells much about what the person watches.
_UNLIKED_WEIGHT = 0.6
_NEVER = -40.0


class FilmSample:
    """The columns that one step scores: the famous always, the others by lot.

    Weighting each by the inverse of its chance keeps the softmax and its targets unbiased.
    """

    def __init__(self, chances: Tensor) -> None:
        # One random offset serves all, so every sample has the same size and reuses memory.
        marks = (chances.cumsum(0) + torch.rand((), device=chances.device)).floor()
        drawn = (marks.diff(prepend=marks.new_zeros(1)) > 0) & (chances > 0)
        self._is_whole = bool(drawn.all())
        self.columns = EVERY if self._is_whole else drawn.nonzero().squeeze(1)
        self.weights = 1 / chances[self.columns]
        self._places = torch.where(drawn, drawn.cumsum(0) - 1, -1)

    @staticmethod
    def chances(counts: Tensor, size: int) -> Tensor:
        """A chance for each column that grows with its ratings, summing to about `size`."""
        if size >= len(counts):
            return torch.ones_like(counts)
        chances = (counts + 1).sqrt()
        for _ in range(20):
            chances = chances * size / chances.clamp(max=1).sum()
        return chances.clamp(max=1)

    def restrict(self, rows: CSRInteractions) -> CSRInteractions:
        """The entries that fall in the sample, with its own numbering of columns."""
        return rows if self._is_whole else rows.renumber(self._places)


def cells_of(rows: CSRInteractions, grid: Tensor) -> Tensor:
    """The grid's value at each entry."""
    return grid.flatten().index_select(0, rows.owners * grid.shape[1] + rows.columns)


def relevance(rows: CSRInteractions) -> Tensor:
    return (rows.stars >= LIKED).float().clamp_(min=_UNLIKED_WEIGHT).mul_(rows.watched)


def reconstruction_loss(
    scores: Scores, holdout: Holdout, sample: FilmSample, star_weight: float = 1.0
) -> Tensor:
    hidden, excluded = sample.restrict(holdout.hidden), sample.restrict(holdout.excluded)
    shift = sample.weights.log().repeat(len(hidden), 1)
    shift[excluded.owners, excluded.columns] = _NEVER
    log_chances = cells_of(hidden, (scores.affinity + shift).log_softmax(1))

    # A list is judged by its hits, so keen watchers should count more, but not drown the rest.
    totals = holdout.hidden.total(relevance(holdout.hidden)).clamp(min=1)
    # The shift holds each film's weight.
    weights = relevance(hidden) * cells_of(hidden, shift).exp() * hidden.spread(totals.rsqrt())
    ranking = -(log_chances * weights).sum() / totals.sqrt().sum()
    errors = cells_of(hidden, scores.stars) - hidden.stars
    return ranking + star_weight * errors.square().sum() / max(len(errors), 1)
