"""What the stacker learns to win: each validation user's likeliest films, and their verdicts."""

from dataclasses import dataclass

import torch
from torch import Tensor

from engine.core.stars import DISLIKED, LIKED
from engine.interactions.holdout import Holdout

# The best of the most rated films contend, and the best of the rest, since lists draw on both.
_HEAD, _CONTENDERS = 500, 100
# Only the top of a list is read, so the best of either also meet in a final, which counts double.
_FINALISTS, _FINAL_WEIGHT = 30, 2
# A dislike weighs this much against a like.
_DISLIKE = 0.5
_OUT = -1e4


@dataclass(frozen=True)
class Contest:
    """Each is people by contenders."""

    columns: Tensor
    barred: Tensor
    worth: Tensor
    """A like draws a film up, and a dislike down."""

    @classmethod
    def of(cls, holdout: Holdout, guess: Tensor) -> "Contest":
        width = guess.shape[1]
        excluded = holdout.excluded.dense(holdout.excluded.watched, width) > 0
        parts = guess.masked_fill(excluded, _OUT).tensor_split([_HEAD], 1)
        head, tail = (part.topk(min(_CONTENDERS, part.shape[1])).indices for part in parts)
        columns = torch.cat([head, _HEAD + tail], 1)
        stars = holdout.hidden.dense(holdout.hidden.stars, width).gather(1, columns)
        worth = (stars >= LIKED).float() - _DISLIKE * ((stars > 0) & (stars <= DISLIKED))
        return cls(columns, excluded.gather(1, columns), worth)

    def targets(self, barred: Tensor) -> Tensor:
        """Keen watchers count more, but drown nobody. Those with more dislikes teach no order."""
        worth = self.worth * ~barred
        totals = worth.sum(1, keepdim=True)
        return worth * (totals > 0) / totals.clamp(min=1).sqrt()

    def rounds(self, scores: Tensor) -> tuple[Tensor, Tensor]:
        """Scores and targets, as people by the whole field and the two finals by contenders."""
        fields, targets = [self.barred], [self.targets(self.barred)]
        for others in (self.columns >= _HEAD, self.columns < _HEAD):
            entered = scores.masked_fill(self.barred | others, _OUT)
            last = entered.topk(min(_FINALISTS, scores.shape[1])).values[:, -1:]
            fields.append(self.barred | others | (entered < last))
            targets.append(_FINAL_WEIGHT * self.targets(fields[-1]))
        return scores[:, None].masked_fill(torch.stack(fields, 1), _OUT), torch.stack(targets, 1)
