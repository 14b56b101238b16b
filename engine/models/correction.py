"""A small network for what a weighted sum of models misses.

One example is that EASE deserves more belief about a rare film, and a network about a famous one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

_UNITS, _STEPS, _PEOPLE_A_STEP, _RATE = 16, 250, 192, 0.02
_DECAY = 0.1
"""For one user. It falls with their number."""


class Case(NamedTuple):
    """People's contenders, which are the last dimension of each."""

    signs: Tensor
    """People by the network's inputs."""
    says: Tensor
    """How much of the correction each film gets."""
    scores: Tensor
    """People by rounds: the weighted sum, far down for a film that is not in the round."""
    targets: Tensor


def correction(layers: Tensor, signs: Tensor) -> Tensor:
    """Through tanh, it stays bounded for a person or a film unlike any that taught it."""
    hidden, bias, output = layers[:-2], layers[-2], layers[-1]
    units = torch.baddbmm(bias[:, None], hidden.T.expand(len(signs), -1, -1), signs).tanh_()
    return output.expand(len(signs), 1, -1).bmm(units)[:, 0]


def learn_correction(cases: Sequence[Case], users: int) -> Tensor:
    """Its layers, by a softmax over each round."""
    signs, says, scores, targets = map(torch.cat, zip(*cases, strict=True))
    spread, mean = torch.std_mean(signs, (0, 2), correction=0)
    signs.sub_(mean[:, None]).div_(spread.clamp_(min=1e-3)[:, None])
    start = (torch.rand(len(mean) + 1, _UNITS) * 2 - 1) * len(mean) ** -0.5
    layers = pad(start, (0, 0, 0, 1)).to(signs.device).requires_grad_()
    optimiser = torch.optim.Adam([layers], weight_decay=_DECAY / users, fused=True)
    for step in range(_STEPS):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - step / _STEPS)
        some = torch.randint(len(signs), (_PEOPLE_A_STEP,)).to(signs.device)
        sign, say, score, wanted = (
            each.index_select(0, some) for each in (signs, says, scores, targets)
        )
        log_chances = (score + (say * correction(layers, sign))[:, None]).log_softmax(2)
        optimiser.zero_grad()
        (-(log_chances * wanted).sum() / wanted.sum().clamp(min=1)).backward()
        optimiser.step()
    # The scaling goes into the first layer, so that it takes signs as they come.
    hidden, bias, output = layers.detach().tensor_split([-2, -1])
    hidden = hidden / spread[:, None]
    return torch.cat([hidden, bias - mean @ hidden, output])
