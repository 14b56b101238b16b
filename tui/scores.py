"""How a report's figures are written, by the commands and by the app alike."""

from collections.abc import Sequence

from engine.evaluation.figures import Figure
from engine.evaluation.report import EvaluationReport

MARKS = "✓ best beyond noise · ≈ best within noise · ± half of the 95% interval"
WINS, TIES = "✓", "≈"


def mark(name: str, leaders: Sequence[str]) -> str:
    return " " if name not in leaders else WINS if len(leaders) == 1 else TIES


def with_error(value: float, interval: Sequence[float] | None, as_percentage: bool = False) -> str:
    error = (interval[1] - interval[0]) / 2 if interval else None
    if as_percentage:
        return f"{value * 100:.1f}{'' if error is None else f'±{error * 100:.1f}'}%"
    return f"{value:.3f}{'' if error is None else '±' + f'{error:.3f}'.removeprefix('0')}"


def score(report: EvaluationReport, name: str, figure: Figure) -> str:
    """Such as `≈0.873±.021`, or nothing where the figure does not apply."""
    if (value := report.models[name].get(figure.name)) is None:
        return ""
    written = with_error(value, report.intervals[name].get(figure.name), figure.is_percentage)
    return mark(name, report.leaders.get(figure.name, ())) + written


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 90 else f"{seconds / 60:.1f} min"


def training(report: EvaluationReport, name: str) -> str:
    if (seconds := report.models[name].get("training_seconds")) is None:
        return ""
    took = duration(seconds)
    return f"{took} on {report.devices[name]}" if name in report.devices else took
