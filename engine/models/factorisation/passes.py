"""The schedule of alternating least squares."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.interactions.csr import CSRInteractions

_WARM_UP_ENTRIES = 2_000_000
_FULL_PASSES = 2


class BothWays(NamedTuple):
    by_user: CSRInteractions
    by_film: CSRInteractions
    share: float = 1.0
    """Of all the users."""


class Passes:
    """The matrix that each pass sees.

    Only the films' factors carry over from pass to pass, so on large data the early passes can
    see a sample of the users, and the last ones, which see all, start close to the answer.
    """

    def __init__(self, rows: CSRInteractions, width: int) -> None:
        sample = rows.thin(_WARM_UP_ENTRIES)
        self.full = self.sample = BothWays(rows, rows.transpose(width))
        if sample is not rows:
            self.sample = BothWays(sample, sample.transpose(width), len(sample) / len(rows))

    def __call__(self, count: int) -> Iterator[BothWays]:
        for remaining in range(count, 0, -1):
            yield self.full if remaining <= _FULL_PASSES else self.sample
