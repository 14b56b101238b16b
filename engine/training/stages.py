"""One progress bar over the stages of a training."""

from collections.abc import Callable

from engine.core.progress import OnProgress, Progress
from engine.models.registry import REGISTRY

OnStep = Callable[[float], None]
"""Hears what share of the present stage is done."""

REFIT, REPORT = "refit", "report"


def _in_a_sentence(label: str) -> str:
    return label if label[1:2].isupper() else label[0].lower() + label[1:]


# What the bar says, and about what percentage of the time the stage takes.
_STAGES = {
    **{
        name: (f"Training {_in_a_sentence(kind.label)}", kind.effort)
        for name, kind in REGISTRY.items()
    },
    REFIT: ("Fitting again on every user", 20),
    REPORT: ("Measuring the models", 8),
}


class Stages:
    def __init__(self, on_progress: OnProgress, refits: bool = True) -> None:
        self._on_progress = on_progress
        self._efforts = {
            name: effort for name, (_, effort) in _STAGES.items() if refits or name != REFIT
        }

    def begin(self, name: str) -> OnStep:
        efforts = list(self._efforts.values())
        before = sum(efforts[: list(self._efforts).index(name)])

        def on_step(done: float) -> None:
            share = (before + done * self._efforts[name]) / sum(efforts)
            self._on_progress(Progress(_STAGES[name][0], share))

        on_step(0)
        return on_step
