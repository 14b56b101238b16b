"""Grouping vectors by direction."""

import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot

_ROUNDS = 12


def spherical_kmeans(vectors: Tensor, count: int, seed: int = 0) -> tuple[Tensor, Tensor]:
    """Spherical k-means: each vector's group, numbered without gaps, and its fit to it."""
    unit = normalize(vectors, dim=1)
    order = torch.randperm(len(unit), generator=torch.Generator().manual_seed(seed))
    centres = unit[order[:count]]
    for _ in range(_ROUNDS):
        fit, groups = (unit @ centres.T).max(1)
        centres = normalize(one_hot(groups, len(centres)).T.float() @ unit, dim=1)
    return groups.unique(return_inverse=True)[1], fit
