"""A data set's reports, each made when it is first asked for. Only making one loads torch."""

import hashlib
from collections.abc import Mapping
from typing import TYPE_CHECKING

from engine.core.errors import MovierecError
from engine.core.progress import OnProgress, Progress, ignore_progress
from engine.datasets.dataset import Dataset
from engine.evaluation.report import EvaluationReport, discard_damaged_report, read_report
from engine.models.settings import Settings
from engine.training.options import current_settings
from engine.training.status import basis_of, is_trained

if TYPE_CHECKING:
    import torch

_DAMAGED = "The saved report was damaged, so the models are measured again."
_TRAINS_AGAIN = (
    "A random split of ratings trains every model again, which takes as long as `movierec train`. "
    "The models that recommend stay as they are."
)


def report_on_users(
    dataset: Dataset, device: str = "auto", on_progress: OnProgress = ignore_progress
) -> EvaluationReport:
    """The served models' report on held-out users. Whatever is missing is trained first."""
    if discard_damaged_report(dataset):
        on_progress(Progress("Starting", 0, _DAMAGED))
    if not is_trained(dataset):
        from engine import pipeline

        pipeline.train(dataset, device=device, on_progress=on_progress)
    if report := read_report(dataset):
        return report
    raise MovierecError("The models were replaced while they were measured. Try again.")


def report_on_ratings(
    dataset: Dataset, device: str = "auto", on_progress: OnProgress = ignore_progress
) -> EvaluationReport:
    """A report on a random split of ratings, by models with the served models' settings."""
    settings = current_settings(dataset)
    inputs = repr((basis_of(dataset), settings))
    path = dataset.models_folder / f"split-{hashlib.sha256(inputs.encode()).hexdigest()[:16]}.json"
    if report := EvaluationReport.read(path):
        return report
    on_progress(Progress("Reading the ratings", 0, _TRAINS_AGAIN))
    from engine.evaluation.hidden_ratings import evaluate_hidden_ratings, split_ratings
    from engine.interactions.split import rows_of
    from engine.models.devices import run_on

    def measure(on: "torch.device") -> EvaluationReport:
        training, hidden = split_ratings(
            rows_of(dataset.read_ratings(), dataset.items).to(on), settings.seed
        )
        return evaluate_hidden_ratings(dataset.catalogue, training, hidden, settings, on_progress)

    report = run_on(device, measure, on_progress)
    report.write(path)
    return report


def report_on_settings(
    dataset: Dataset,
    model: str,
    candidates: Mapping[str, Settings],
    device: str = "auto",
    on_progress: OnProgress = ignore_progress,
) -> EvaluationReport:
    """One model's candidates on the validation users. Nothing is kept."""
    from engine.evaluation.tuning import compare_settings
    from engine.interactions.split import rows_of
    from engine.models.devices import run_on

    def measure(on: "torch.device") -> EvaluationReport:
        rows = rows_of(dataset.read_ratings(), dataset.items).to(on)
        return compare_settings(dataset.catalogue, rows, model, candidates, on_progress)

    return run_on(device, measure, on_progress)
