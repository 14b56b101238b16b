"""The schedule of alternating least squares."""

from collections.abc import Iterator

from engine.models.rows import Rows

_WARM_UP_ENTRIES = 2_000_000
_FULL_PASSES = 3


class Passes:
    """Pairs of the matrix by user and by film, one for each pass.

    Only the films' factors carry over from pass to pass, so on large data the early passes can
    see a sample of the users, and the last ones, which see all, start close to the answer.
    """

    def __init__(self, rows: Rows, width: int) -> None:
        sample = rows.thin(_WARM_UP_ENTRIES)
        self.full = rows, rows.transpose(width)
        self.sample = self.full if sample is rows else (sample, sample.transpose(width))

    def __call__(self, count: int) -> Iterator[tuple[Rows, Rows]]:
        for remaining in range(count, 0, -1):
            yield self.full if remaining <= _FULL_PASSES else self.sample
