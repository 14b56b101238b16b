"""The normal equations of many sparse rows at once, as dense batched products."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import embedding

from engine.interactions.csr import CSRInteractions

# On the CPU a block should stay in cache; a GPU wants few, large kernels.
_CPU_BLOCK_ENTRIES, _GPU_BLOCK_ENTRIES = 1 << 15, 1 << 21
_MOST_PADDING = 1.25
# A row's own matrix costs about as much memory as this many entries.
_ROW_OVERHEAD = 48
# Of a residual against its right side.
_TOLERANCE = 0.005
_TINY = 1e-30


@dataclass(frozen=True)
class Block:
    """Rows of about one length, padded to the longest with entries whose `present` is 0."""

    rows: Tensor
    columns: Tensor
    stars: Tensor
    watched: Tensor
    present: Tensor

    def gather(self, table: Tensor) -> Tensor:
        return embedding(self.columns, table)


def blocks_of(rows: CSRInteractions) -> Iterator[Block]:
    """Every row that has entries, once."""
    budget = _CPU_BLOCK_ENTRIES if rows.device.type == "cpu" else _GPU_BLOCK_ENTRIES
    sizes, order = rows.sizes.sort(descending=True, stable=True)
    falling = -sizes.cpu()
    start, filled = 0, int(sizes.count_nonzero())
    while start < filled:
        longest = -int(falling[start])
        alike = int(torch.searchsorted(falling, -int(longest / _MOST_PADDING) + 4, right=True))
        end = min(alike, filled, start + max(1, budget // (longest + _ROW_OVERHEAD)))
        places = torch.arange(longest, device=rows.device)
        present = places < sizes[start:end, None]
        entries = (rows.offsets[order[start:end], None] + places) * present
        yield Block(
            order[start:end],
            rows.columns.take(entries),
            rows.stars.take(entries) * present,
            rows.watched.take(entries) * present,
            present.float(),
        )
        start = end


def solve(matrices: Tensor, right_sides: Tensor) -> Tensor:
    """Solve a batch of positive definite systems exactly."""
    lower = torch.linalg.cholesky_ex(matrices).L
    half = torch.linalg.solve_triangular(lower, right_sides[..., None], upper=False)
    whole: Tensor = torch.linalg.solve_triangular(lower.mT, half, upper=True)
    return whole[..., 0]


def conjugate_gradient(vectors: Tensor, weights: Tensor, right_sides: Tensor) -> Tensor:
    """Conjugate gradients on a batch of systems (I + VᵀWV) x = b, where W is diagonal."""
    residual = direction = right_sides[:, None]
    solution, size = torch.zeros_like(residual), _dots(residual, residual)
    small_enough = size * _TOLERANCE**2 + 2 * _TINY
    for _ in range(right_sides.shape[1]):
        image = direction.baddbmm(direction @ vectors.mT * weights[:, None], vectors)
        length = size / _dots(direction, image)
        solution.addcmul_(length, direction)
        residual = residual.addcmul(length, image, value=-1)
        last_size, size = size, _dots(residual, residual)
        if (size <= small_enough).all():
            break
        direction = residual.addcmul(size / last_size, direction)
    return solution[:, 0]


def _dots(first: Tensor, second: Tensor) -> Tensor:
    """Never 0, which a system that is already solved would divide by."""
    return (first * second).sum(2, keepdim=True).add_(_TINY)


def ridge(features: Tensor, targets: Tensor, penalty: float) -> Tensor:
    """The weights that map features to targets with the least penalised squared error."""
    eye = torch.eye(features.shape[1], device=features.device)
    weights: Tensor = torch.linalg.solve(
        features.T @ features + penalty * eye, features.T @ targets
    )
    return weights


def principal_components(vectors: Tensor, shares: Tensor) -> Tensor:
    """Each vector along the main directions, strongest first. `shares` weigh them, and sum to 1."""
    centred = vectors - shares @ vectors
    moments = centred.T @ (centred * shares[:, None])
    # MPS has no eigh, and the matrix is small.
    directions: Tensor = torch.linalg.eigh(moments.cpu()).eigenvectors
    return centred @ directions.flip(1).to(centred.device)
