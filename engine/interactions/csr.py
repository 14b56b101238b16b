"""The interaction matrix in compressed sparse rows (CSR), for one person or all, on any device."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, pad


def offsets_of(sizes: Tensor) -> Tensor:
    return pad(sizes.cumsum(0), (1, 0))


@dataclass(frozen=True)
class CSRInteractions:
    """Row `r` owns the entries from `offsets[r]` to `offsets[r + 1]`. A column may repeat."""

    offsets: Tensor
    columns: Tensor
    stars: Tensor
    """0 where the entry has no rating."""
    watched: Tensor
    """1 for a watched film, 0 for one said not to be seen, between for a leaning or a proxy."""

    @classmethod
    def of_ratings(cls, offsets: Tensor, columns: Tensor, stars: Tensor) -> "CSRInteractions":
        return cls(offsets, columns, stars, stars.new_ones(1).expand(len(stars)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def device(self) -> torch.device:
        return self.offsets.device

    @cached_property
    def sizes(self) -> Tensor:
        return self.offsets.diff()

    @cached_property
    def owners(self) -> Tensor:
        """The row of each entry."""
        return torch.repeat_interleave(self.sizes, output_size=len(self.columns))

    @cached_property
    def rated(self) -> Tensor:
        """How much each entry counts as a rating."""
        return self.stars.sign() * self.watched

    @cached_property
    def rating_counts(self) -> Tensor:
        return self.total(self.rated)

    def to(self, device: torch.device) -> "CSRInteractions":
        parts = (self.offsets, self.columns, self.stars, self.watched)
        return CSRInteractions(*(part.to(device) for part in parts))

    def select(self, rows: Tensor) -> "CSRInteractions":
        sizes = self.sizes[rows]
        offsets = offsets_of(sizes)
        entries = torch.repeat_interleave(self.offsets[rows] - offsets[:-1], sizes)
        return self._take(offsets, entries.add_(torch.arange(len(entries), device=self.device)))

    def thin(self, most_entries: int) -> "CSRInteractions":
        """Evenly spaced rows that hold about this many entries at most."""
        step = -(-len(self.columns) // most_entries)
        return (
            self.select(torch.arange(0, len(self), step, device=self.device)) if step > 1 else self
        )

    def batches(self, size: int) -> Iterator["CSRInteractions"]:
        return map(self.select, torch.arange(len(self), device=self.device).split(size))

    def keep(self, mask: Tensor) -> "CSRInteractions":
        entries = mask.nonzero().squeeze(1)
        return self._take(torch.searchsorted(entries, self.offsets), entries)

    def renumber(self, numbers: Tensor) -> "CSRInteractions":
        """Each column under its new number. Those whose number is negative are left out."""
        columns = numbers.index_select(0, self.columns)
        return replace(self, columns=columns).keep(columns >= 0)

    def join(self, other: "CSRInteractions") -> "CSRInteractions":
        """Each row with the entries of the same row of `other` after its own."""
        order = torch.cat([self.owners, other.owners]).argsort(stable=True)
        return CSRInteractions(
            self.offsets + other.offsets,
            torch.cat([self.columns, other.columns])[order],
            torch.cat([self.stars, other.stars])[order],
            torch.cat([self.watched, other.watched])[order],
        )

    def transpose(self, width: int) -> "CSRInteractions":
        """A row for each column, of the rows that rated it."""
        order = self.columns.argsort(stable=True)
        owners = torch.repeat_interleave(self.sizes.int())[order]
        sizes = torch.bincount(self.columns, minlength=width)
        return CSRInteractions.of_ratings(offsets_of(sizes), owners, self.stars[order])

    def spread(self, values: Tensor) -> Tensor:
        """For every entry, the value that is given for its row."""
        return values.index_select(0, self.owners)

    def total(self, values: Tensor) -> Tensor:
        """Each row's sum of a value given for every entry."""
        return values.new_zeros(len(self)).index_add_(0, self.owners, values)

    def column_totals(self, width: int, values: Tensor | None = None) -> Tensor:
        """Each column's sum of a value given for every entry, or its number of entries."""
        return torch.bincount(self.columns, values, minlength=width).float()

    def weighted_sum(self, table: Tensor, weights: Tensor | None = None) -> Tensor:
        """Each row's sum of its columns' rows of `table`."""
        starts = self.offsets[:-1].to(self.columns.dtype)
        weights = None if weights is None else weights.contiguous()
        return embedding_bag(self.columns, table, starts, mode="sum", per_sample_weights=weights)

    def dense(self, values: Tensor, width: int) -> Tensor:
        """Rows by the first `width` columns, with `values` summed into their cells."""
        cells = self.owners * (width + 1) + self.columns.clamp(max=width)
        grid = values.new_zeros(len(self) * (width + 1)).index_add_(0, cells, values)
        return grid.view(len(self), width + 1)[:, :width]

    def _take(self, offsets: Tensor, entries: Tensor) -> "CSRInteractions":
        columns, stars = self.columns.index_select(0, entries), self.stars.index_select(0, entries)
        if self.watched.stride(0) == 0:  # all ones, which need no memory
            return CSRInteractions.of_ratings(offsets, columns, stars)
        return CSRInteractions(offsets, columns, stars, self.watched.index_select(0, entries))
