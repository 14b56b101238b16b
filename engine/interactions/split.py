"""Dividing a data set's users three ways."""

from dataclasses import dataclass

import torch
from torch import Tensor

from engine.core.errors import DatasetError
from engine.interactions.csr import CSRInteractions
from engine.interactions.items import ItemMap
from engine.interactions.ratings import Interactions

_FEWEST_USERS = 5
_MOST_HELD_OUT = 1000


def rows_of(ratings: Interactions, items: ItemMap) -> CSRInteractions:
    """Users by catalogue positions."""
    films = items.positions.astype("i4")[ratings.items]
    return CSRInteractions.of_ratings(
        *map(torch.from_numpy, (ratings.offsets, films, ratings.stars))
    )


@dataclass(frozen=True)
class UserSplit:
    """Row numbers. Validation users choose epochs and weights; test users are only measured."""

    training: Tensor
    validation: Tensor
    test: Tensor

    @classmethod
    def draw(cls, rows: CSRInteractions, seed: int) -> "UserSplit":
        users = len(rows)
        order = torch.randperm(users, generator=torch.Generator().manual_seed(seed))
        # A held-out user needs one rating to show and one to hide.
        measurable = rows.sizes.cpu()[order] >= 2
        if measurable.sum() < _FEWEST_USERS:
            raise DatasetError(
                f"Training needs at least {_FEWEST_USERS} users with two ratings or more, and "
                f"this data set has {int(measurable.sum())}. Add a larger one."
            )
        order = torch.cat([order[measurable], order[~measurable]])
        validation, test = (
            max(1, int(min(share * measurable.sum().item(), 7 * users**0.5, _MOST_HELD_OUT)))
            for share in (0.2, 0.15)
        )
        held_out = order.split([validation, test, users - validation - test])
        return cls(*(held_out[part].sort().values.to(rows.device) for part in (2, 0, 1)))
