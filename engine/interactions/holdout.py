"""Making a data set's users look like the people who are served: new, with few answers."""

from dataclasses import dataclass

import torch
from torch import Tensor

from engine.interactions.csr import CSRInteractions, offsets_of

ASKABLE = 384
"""The interview asks about this many of the most rated films."""
_MOST_SHOWN = 0.8
_INTERVIEWED, _MOST_QUESTIONS = 0.25, 36
_WITH_UNRATED = 0.1


@dataclass(frozen=True)
class Holdout:
    shown: CSRInteractions
    """What the model is told."""
    hidden: CSRInteractions
    """What it should predict."""
    excluded: CSRInteractions
    """Films that are neither right nor wrong in a list."""


def _chance(rows: CSRInteractions, probability: Tensor | float) -> Tensor:
    return torch.rand(len(rows), device=rows.device) < probability


def _entry_chance(rows: CSRInteractions, probability: Tensor) -> Tensor:
    return torch.rand(len(rows.columns), device=rows.device) < rows.spread(probability)


def hide_half(rows: CSRInteractions, most_shown: int | None = None, seed: int = 0) -> Holdout:
    """Hide a random half of each row, and show up to `most_shown` of the other half."""
    draws = torch.randperm(len(rows.columns), generator=torch.Generator().manual_seed(seed))
    order = (rows.owners * len(draws) + draws.to(rows.device)).argsort()
    places = order.argsort() - rows.offsets[rows.owners] - rows.sizes[rows.owners] // 2
    known = places >= 0
    shown = known if most_shown is None else known & (places < most_shown)
    return Holdout(rows.keep(shown), rows.keep(~known), rows.keep(known))


def simulate_newcomers(rows: CSRInteractions, width: int, fewest: float = 1.5) -> Holdout:
    """A random holdout for each row: some ratings, an interview, or films marked seen."""
    sizes = rows.sizes.clamp(min=1)
    most = _MOST_SHOWN * sizes
    count = most * (fewest / most).clamp(max=1) ** torch.rand(len(rows), device=rows.device)
    interviewed = _chance(rows, _INTERVIEWED)
    named = count / sizes * ~(interviewed & _chance(rows, 0.6))

    # Half of an interviewed user's films stand for those they have yet to see.
    draws = torch.rand(len(rows.columns), device=rows.device)
    past = draws < rows.spread(interviewed / 2)
    shown = draws < rows.spread(torch.where(interviewed, named / 2, named))
    asked = _questions(interviewed, min(width, ASKABLE))
    askable = past & (rows.columns < asked.shape[1])
    known = rows.keep(askable)
    shown[askable] |= asked[known.owners, known.columns]
    unseen = asked & (known.dense(known.watched, asked.shape[1]) == 0)
    columns = unseen.nonzero()[:, 1].to(rows.columns.dtype)
    nothing = torch.zeros(len(columns), device=rows.device)
    not_seen = CSRInteractions(offsets_of(unseen.sum(1)), columns, nothing, nothing)

    told = _drop_some_stars(rows.keep(shown)).join(not_seen)
    return Holdout(told, rows.keep(~(shown | past)), rows.keep(shown | past))


def _questions(interviewed: Tensor, askable: int) -> Tensor:
    """People by films. What was asked tells nothing, so random questions teach as well as any."""
    odds = 1 / (torch.arange(askable, device=interviewed.device) + 25) ** 1.5
    lengths = interviewed * _MOST_QUESTIONS * torch.rand(len(interviewed), device=odds.device)
    chances = lengths[:, None] * odds / odds.sum()
    return torch.rand_like(chances) < chances


def _drop_some_stars(rows: CSRInteractions) -> CSRInteractions:
    share = _chance(rows, _WITH_UNRATED) * 1.2 * torch.rand(len(rows), device=rows.device)
    return CSRInteractions(
        rows.offsets, rows.columns, rows.stars * ~_entry_chance(rows, share), rows.watched
    )
