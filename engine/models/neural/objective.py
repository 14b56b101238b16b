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


@torch.no_grad()
def differentiate_loss(
    scores: Scores, holdout: Holdout, sample: FilmSample, star_weight: float = 1.0
) -> Tensor:
    """Give the loss, and overwrite each score with the loss's derivative by it.

    Autograd would allocate seven more grids of this size, which takes longer than the products.
    """
    hidden, excluded = sample.restrict(holdout.hidden), sample.restrict(holdout.excluded)
    logits, stars = (grid.detach() for grid in scores)
    cells = hidden.owners * logits.shape[1] + hidden.columns
    # A list is judged by its hits, so keen watchers should count more, but not drown the rest.
    totals = holdout.hidden.total(relevance(holdout.hidden)).clamp(min=1)
    weights = relevance(hidden) * sample.weights.index_select(0, hidden.columns)
    weights *= hidden.spread(totals.rsqrt() / totals.sqrt().sum())

    logits.add_(sample.weights.log())[excluded.owners, excluded.columns] = _NEVER
    chances = torch.softmax(logits, 1, out=logits)
    ranking = -weights @ cells_of(hidden, chances).clamp_(min=1e-30).log_()
    chances.mul_(hidden.total(weights)[:, None]).view(-1).index_add_(0, cells, weights, alpha=-1)

    errors, share = cells_of(hidden, stars) - hidden.stars, star_weight / max(len(cells), 1)
    stars.zero_().view(-1).index_add_(0, cells, errors, alpha=2 * share)
    return ranking + share * errors.square().sum()
