"""How long work reports on itself."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Progress:
    stage: str
    """What is going on, in words for the person."""
    fraction: float
    """How much of the whole job is done, from 0 to 1."""
    notice: str = ""
    """Something that the person should be told once, such as a fall-back to the CPU."""


OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """The listener for callers that do not care."""


def within(on_progress: OnProgress, start: float, end: float) -> OnProgress:
    """The listener for a part of a job, which runs from `start` to `end` of the whole."""
    return lambda event: on_progress(
        replace(event, fraction=start + (end - start) * event.fraction)
    )
