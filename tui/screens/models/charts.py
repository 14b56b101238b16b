"""What each plot draws, and the sentence that says what it means."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle

from engine.core.text import count
from engine.evaluation.report import EvaluationReport
from engine.models.names import BASELINES, BLEND, MODELS
from engine.training.history import EpochRecord, TrainingHistory
from tui.screens.models.view import name_of

_COLOURS = ("primary", "secondary", "success", "error", "foreground")
# A letter on each line tells it from the others without colour.
_LOOKS = {
    **{name: (name[0].upper(), colour) for name, colour in zip(MODELS, cycle(_COLOURS))},
    **{name: (name[0], "quiet") for name in BASELINES},
}
_VALIDATION = "Validation users, who choose the epoch; never trained on, and not in the scores."


@dataclass(frozen=True)
class Trace:
    label: str
    letter: str
    colour: str
    """The name of a variable of the theme."""
    x: Sequence[float]
    y: Sequence[float]


@dataclass(frozen=True)
class Chart:
    title: str
    sentence: str
    split: str
    traces: Sequence[Trace]
    ticks: Mapping[float, str] = field(default_factory=dict)
    """Labels for the horizontal axis, where plain numbers will not do."""
    here: float | None = None
    """Where the person is on the horizontal axis."""
    stems_from: float | None = None
    """If given, each point stands on a stem from this height, and is not joined to the next."""
    is_loss: bool = False


def _trace(name: str, x: Sequence[float], y: Sequence[float]) -> Trace:
    return Trace(name_of(name, short=True), *_LOOKS[name], x, y)


def training_charts(history: TrainingHistory) -> Iterator[Chart]:
    for model, curve in history.curves.items():
        if curve and model in MODELS:
            yield from _curves(model, curve, history.baseline_rmse)


def _curves(
    model: str, curve: list[EpochRecord], baselines: Mapping[str, float]
) -> Iterator[Chart]:
    name, epochs = name_of(model), [check.epoch for check in curve]
    floors = [_trace(other, [0, epochs[-1]], [rmse] * 2) for other, rmse in baselines.items()]
    yield Chart(
        f"{name}: RMSE by epoch",
        "The error in stars for new people. It should be below the baselines' flat lines.",
        _VALIDATION,
        [*floors, _trace(model, epochs, [check.rmse for check in curve])],
    )
    yield Chart(
        f"{name}: loss by epoch",
        "What training drives down. Compare the slopes, not the heights: where only the training "
        "loss falls, the model is learning by heart.",
        _VALIDATION,
        [
            Trace("Training", "t", "secondary", epochs, [c.training_loss for c in curve]),
            Trace("Validation", "v", "primary", epochs, [c.validation_loss for c in curve]),
        ],
        is_loss=True,
    )
    # MF's epochs are those of its star factors, which leave its ranking as it was.
    if model != "mf":
        yield Chart(
            f"{name}: NDCG@10 by epoch",
            "How well its top ten finds what new people like. Higher is better.",
            _VALIDATION,
            [_trace(model, epochs, [check.ndcg_at_10 for check in curve])],
        )


def like_charts(report: EvaluationReport) -> Iterator[Chart]:
    yield Chart(
        "Precision by recall",
        "Going down the films by predicted stars: the share that were likes (up), against the "
        "share of all likes found (across). Higher is better.",
        report.split,
        [
            _trace(name, curve["recall"], curve["precision"])
            for name, curve in reversed(report.precision_recall.items())
            if len(curve["recall"]) > 1
        ],
    )
    for model in MODELS:
        shares = report.score_distributions[model]
        yield Chart(
            f"{name_of(model)}: share of films by predicted stars",
            "For films that people liked (4★ or more) and films that they did not. The less the "
            "two hills overlap, the better the model tells them apart.",
            report.split,
            [
                Trace("Disliked", "D", "secondary", shares["stars"], shares["disliked"]),
                Trace("Liked", "L", "primary", shares["stars"], shares["liked"]),
            ],
        )


def cold_start_charts(report: EvaluationReport, rating_count: int) -> Iterator[Chart]:
    shown = report.cold_start[BLEND]["shown"]
    # The first few ratings matter most, so each step along the axis multiplies their number.
    places = [math.log(number) for number in shown]
    ticks = {place: f"{number:.0f}" for place, number in zip(places, shown, strict=True)}
    here = min(math.log(max(rating_count, 1)), places[-1])
    you = f"You are here, at the upright line, with {count(rating_count, 'rating')}"
    you += ", which is past the last point." if rating_count > shown[-1] else "."
    split = f"{report.split} Fewer are shown for the earlier points."
    meanings = {
        "ndcg_at_10": ("NDCG@10", "How much better lists get as a person rates more films."),
        "rmse": ("RMSE", "How the error in stars falls as a person rates more films."),
    }
    for figure, (label, sentence) in meanings.items():
        traces = [
            _trace(name, places, series[figure])
            for name, series in reversed(report.cold_start.items())
            if figure in series and name != "global_mean"
        ]
        yield Chart(f"{label} by ratings given", f"{sentence} {you}", split, traces, ticks, here)
    yield _auc_by_ratings(report)


def _auc_by_ratings(report: EvaluationReport) -> Chart:
    areas = {name: own for name, own in report.auc_by_ratings.items() if name != "global_mean"}
    groups = list(areas[BLEND])
    # The models stand side by side within each group.
    traces = [
        _trace(
            name, [at + (rank + 1) / (len(areas) + 3) for at in range(len(own))], [*own.values()]
        )
        for rank, (name, own) in enumerate(areas.items(), 1)
    ]
    return Chart(
        "AUC by ratings shown",
        "How well likes are told from dislikes, where 0.5 is chance. Each group is other people, "
        "and a small group is noisy.",
        report.split,
        traces[::-1],
        {at + 0.5: group for at, group in enumerate(groups)},
        stems_from=0.5,
    )
