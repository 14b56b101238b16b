"""What the Models screen and `movierec evaluate` both show. Reading it never loads torch."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from engine.core.storage import write_text
from engine.datasets.dataset import Dataset
from engine.evaluation.figures import EVERY_FIGURE
from engine.training.history import TrainingHistory
from engine.training.status import runs_of, served_run

Curve = dict[str, list[float]]


@dataclass(frozen=True)
class EvaluationReport:
    """All is by the name of a model or baseline. What does not apply to one is absent."""

    split: str
    """A sentence on what was held out, or on why nothing could be."""
    models: dict[str, dict[str, float]]
    """The figures that `engine.evaluation.figures` names, and `training_seconds`."""
    intervals: dict[str, dict[str, list[float]]]
    """The ends of each figure's 95% interval, from resampling the users."""
    leaders: dict[str, list[str]]
    """By figure: the best, then every other whose gap to it could be noise."""
    devices: dict[str, str] = field(default_factory=dict)
    precision_recall: dict[str, Curve] = field(default_factory=dict)
    """`recall` and `precision` for telling likes from the rest by predicted stars."""
    score_distributions: dict[str, Curve] = field(default_factory=dict)
    """For each bin of predicted `stars`, the share of the `liked` and of the `disliked` in it."""
    cold_start: dict[str, Curve] = field(default_factory=dict)
    """`ndcg_at_10` and `rmse` by the mean number of ratings `shown`."""
    auc_by_ratings: dict[str, dict[str, float]] = field(default_factory=dict)
    """For people who showed 1-10, 11-50, 51-100 and over 100 ratings."""

    @classmethod
    def empty(cls, why: str) -> "EvaluationReport":
        return cls(why, {}, {}, {})

    @classmethod
    def read(cls, path: Path) -> "EvaluationReport | None":
        try:
            return cls(**json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def best(self, figure: str) -> str | None:
        """By the figure alone, whether or not the lead could be noise."""
        values = {name: own[figure] for name, own in self.models.items() if figure in own}
        pick = min if EVERY_FIGURE[figure].lower_is_better else max
        return pick(values, key=values.__getitem__, default=None)

    def write(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self), allow_nan=False))


def read_report(dataset: Dataset) -> EvaluationReport | None:
    """The report on held-out users for the served models, once training has made it."""
    run = served_run(dataset)
    return EvaluationReport.read(run.report) if run else None


def discard_damaged_report(dataset: Dataset) -> bool:
    """Says whether there was one. The next training then measures again, and does no more."""
    run = served_run(dataset)
    if run is None or not run.report.exists() or EvaluationReport.read(run.report):
        return False
    run.report.unlink(missing_ok=True)
    return True


def read_history(dataset: Dataset) -> TrainingHistory:
    """The curves of the latest training, which may still be going on."""
    return next((TrainingHistory.read(run.history) for run in runs_of(dataset)), TrainingHistory())
