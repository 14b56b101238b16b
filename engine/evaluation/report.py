"""What the Models screen and `movierec evaluate` both show. Reading it never loads torch."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from engine.datasets.dataset import Dataset
from engine.storage import write_text
from engine.training.history import History
from engine.training.status import runs_of, served_run

K = 10
METRICS = {
    "rmse": "RMSE",
    "mae": "MAE",
    "auc": "AUC",
    "average_precision": "Avg precision",
    "accuracy": "Accuracy",
    "ndcg_at_10": "NDCG@10",
    "precision_at_10": "Precision@10",
    "recall_at_10": "Recall@10",
    "hit_rate_at_10": "Hit rate@10",
    "disliked": "Disliked",
    "coverage": "Coverage",
}
LOWER_IS_BETTER = frozenset({"rmse", "mae", "disliked"})

Series = dict[str, list[float | None]]


@dataclass(frozen=True)
class Report:
    """All is by the name of a model or baseline. What does not apply to one is absent."""

    split: str
    """A sentence on what was held out."""
    models: dict[str, dict[str, float]]
    """The `METRICS`, and `training_seconds`."""
    intervals: dict[str, dict[str, list[float]]]
    """The ends of each figure's 95% interval, from resampling the users."""
    devices: dict[str, str]
    precision_recall: dict[str, Series]
    """`recall` and `precision` for telling likes from the rest by predicted stars."""
    score_distributions: dict[str, Series]
    """For each bin of predicted `stars`, the share of the `liked` and of the `disliked` in it."""
    cold_start: dict[str, Series]
    """`ndcg_at_10` and `rmse` by the mean number of ratings `shown`."""
    auc_by_ratings: dict[str, dict[str, float]]
    """For people who showed 1-10, 11-50, 51-100 and over 100 ratings."""

    @classmethod
    def read(cls, path: Path) -> "Report | None":
        try:
            return cls(**json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def write(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self), allow_nan=False))


def read_report(dataset: Dataset) -> Report | None:
    """The report on held-out users for the served models, once training has made it."""
    run = served_run(dataset)
    return Report.read(run.report) if run else None


def read_history(dataset: Dataset) -> History:
    """The curves of the latest training, which may still be going on."""
    return next((History.read(run.history) for run in runs_of(dataset)), History())
