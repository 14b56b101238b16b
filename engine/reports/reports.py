"""A data set's reports, each made when it is first asked for. Only making one loads torch."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from engine.core.errors import MovierecError
from engine.core.progress import OnProgress, Progress, ignore_progress, within
from engine.datasets.dataset import Dataset
from engine.evaluation.report import EvaluationReport, discard_damaged_report, read_report
from engine.models.settings import Settings
from engine.training.options import current_settings
from engine.training.status import TrainingRun, basis_of, is_trained, served_run

if TYPE_CHECKING:
    import torch

_DAMAGED = "The saved report was damaged, so the models are measured again."
_TRAINS_AGAIN = (
    "trains every model again, which takes as long as `movierec train`. "
    "The models that recommend stay as they are."
)


class FurtherReports(NamedTuple):
    """On the same models and held-out users as `report_on_users`."""

    discovery: EvaluationReport
    new_films: EvaluationReport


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


def further_reports(dataset: Dataset, on_progress: OnProgress = ignore_progress) -> FurtherReports:
    """These would slow every training, and few people ask for them. It needs trained models."""
    if kept := read_further_reports(dataset):
        return kept
    on_progress(Progress("Measuring discovery", 0))
    from engine.evaluation.new_films import evaluate_new_films
    from engine.interactions.split import UserSplit, rows_of
    from engine.models.devices import CPU
    from engine.recommender import Recommender
    from engine.reports.lists import evaluate_discovery
    from engine.training import checkpoint

    run, catalogue = served_run(dataset), dataset.catalogue
    if not run or not run.finished:
        raise MovierecError(f"{dataset.name} is not fully trained yet. Run `movierec train`.")
    ensemble = checkpoint.load(run.held_out, CPU)
    rows = rows_of(dataset.read_ratings(), dataset.items)
    test = rows.select(UserSplit.draw(rows, ensemble.settings.seed).test)
    del rows  # the largest thing in memory
    placement = checkpoint.placement_for(run.held_out, ensemble, catalogue)
    recommender = Recommender(dataset, ensemble, placement)
    discovery = evaluate_discovery(recommender, ensemble, test, within(on_progress, 0.1, 0.5))
    on_progress(Progress("Measuring films without ratings", 0.5))
    reports = FurtherReports(discovery, evaluate_new_films(catalogue, ensemble, test))
    with suppress(OSError):  # keeping them only saves time, and the home may be read-only
        for report, path in zip(reports, _further_paths(dataset, run), strict=True):
            report.write(path)
    return reports


def read_further_reports(dataset: Dataset) -> FurtherReports | None:
    if not (run := served_run(dataset)):
        return None
    discovery, new_films = map(EvaluationReport.read, _further_paths(dataset, run))
    return FurtherReports(discovery, new_films) if discovery and new_films else None


def report_on_ratings(
    dataset: Dataset, device: str = "auto", on_progress: OnProgress = ignore_progress
) -> EvaluationReport:
    """A report on a random split of ratings, by models with the served models' settings."""
    settings, path = current_settings(dataset), _split_path(dataset, "ratings")
    if report := EvaluationReport.read(path):
        return report
    on_progress(Progress("Reading the ratings", 0, f"A random split of ratings {_TRAINS_AGAIN}"))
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


def report_on_time(
    dataset: Dataset, device: str = "auto", on_progress: OnProgress = ignore_progress
) -> EvaluationReport:
    """A report on the latest ratings, by models that trained on the earlier ones alone."""
    settings, path = current_settings(dataset), _split_path(dataset, "time")
    if report := EvaluationReport.read(path):
        return report
    from engine.models.devices import run_on
    from engine.recommender import Recommender
    from engine.reports.later_ratings import TimeSplit, evaluate_later_ratings

    split = TimeSplit.of(dataset.read_ratings(with_days=True), dataset.items, settings.seed)
    on_progress(Progress("Reading the ratings", 0, f"A split by time {_TRAINS_AGAIN}"))

    def measure(on: "torch.device") -> EvaluationReport:
        serve = partial(Recommender, dataset)
        return evaluate_later_ratings(dataset.catalogue, split.to(on), settings, serve, on_progress)

    report = run_on(device, measure, on_progress)
    report.write(path)
    return report


def read_time_report(dataset: Dataset) -> EvaluationReport | None:
    return EvaluationReport.read(_split_path(dataset, "time"))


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


def _further_paths(dataset: Dataset, run: TrainingRun) -> list[Path]:
    """They go with the run, and a refresh of the facts outdates them."""
    version = dataset.catalogue.version
    return [run.folder / f"report-{name}-{version}.json" for name in FurtherReports._fields]


def _split_path(dataset: Dataset, split: str) -> Path:
    inputs = repr((basis_of(dataset), dataset.catalogue.version, current_settings(dataset), split))
    return dataset.models_folder / f"split-{hashlib.sha256(inputs.encode()).hexdigest()[:16]}.json"
