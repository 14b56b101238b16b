"""Training a data set's models in stages, each saved as it finishes and never repeated."""

import copy
from pathlib import Path

import torch

from engine.core.progress import OnProgress, Progress, ignore_progress
from engine.core.storage import locked, remove_partial_files
from engine.datasets.dataset import Dataset
from engine.evaluation.held_out import evaluate_held_out
from engine.interactions.split import rows_of
from engine.models.devices import CPU, choose_device, run_on
from engine.models.ensemble import Ensemble
from engine.models.settings import Settings
from engine.training import checkpoint
from engine.training.history import TrainingHistory
from engine.training.stages import REFIT, REPORT, Stages
from engine.training.status import TrainingRun, read_metadata, ready_models, runs_of, served_run
from engine.training.trainer import Trainer


def train(
    dataset: Dataset,
    *,
    device: str = "auto",
    on_progress: OnProgress = ignore_progress,
    force: bool = False,
    settings: Settings | None = None,
) -> None:
    """Train what is missing. Without `settings`, those of the last training stay."""
    choose_device(device)  # a wrong name fails before any wait
    dataset.models_folder.mkdir(parents=True, exist_ok=True)
    # Beside the data set, since Windows cannot remove a folder that holds an open file.
    lock = dataset.folder.with_name(f".{dataset.name}.training-lock")
    with locked(lock, lambda: on_progress(_waiting(dataset))):
        run, settings = _choose_run(dataset, settings, force)
        if run.finished:
            return
        remove_partial_files(run.folder)
        if run.damaged:
            on_progress(
                Progress("Starting", 0, "A saved model was damaged, so it is trained again.")
            )
        run_on(device, lambda on: _finish(dataset, run, settings, on, on_progress), on_progress)
        run.discard_others()


def place_films(dataset: Dataset) -> None:
    """Give a refreshed catalogue's films their places in the served models, if there are any."""
    run = served_run(dataset)
    if run and run.ready:
        checkpoint.placement_for(run.served, checkpoint.load(run.served, CPU), dataset.catalogue)


def _waiting(dataset: Dataset) -> Progress:
    """A new stage tells listeners that the other process has more models to offer."""
    ready = len(ready_models(dataset))
    return Progress(f"Waiting for another movierec's training ({ready} lists ready)", 0)


def _choose_run(
    dataset: Dataset, settings: Settings | None, force: bool
) -> tuple[TrainingRun, Settings]:
    """The run to go on with, if there is one with these settings, or else a new one."""
    served = served_run(dataset)
    settings = settings or (served and served.settings) or Settings()
    matching = (run for run in runs_of(dataset) if run.settings in (None, settings))
    resumed = None if force else max(matching, key=lambda run: run.finished, default=None)
    return resumed or TrainingRun.new(dataset), settings


def _finish(
    dataset: Dataset,
    run: TrainingRun,
    settings: Settings,
    device: torch.device,
    on_progress: OnProgress,
) -> None:
    on_progress(Progress("Reading the ratings", 0))
    rows = rows_of(dataset.read_ratings(), dataset.items).to(device)
    trainer = Trainer(dataset.catalogue, rows, settings, TrainingHistory.read(run.history))

    def report(progress: Progress) -> None:
        trainer.history.write(run.history)  # the app draws the curves as they grow
        on_progress(progress)

    def save(ensemble: Ensemble, path: Path = run.held_out) -> None:
        trainer.history.write(run.history)
        # First, so that whoever sees the checkpoint need not wait for this.
        checkpoint.placement_for(path, ensemble, dataset.catalogue)
        checkpoint.save(ensemble, path)

    stages = Stages(report, run.refits)
    begun = checkpoint.load(run.held_out, device) if read_metadata(run.held_out) else None
    ensemble = trainer.train_all(begun, stages, on_added=save)
    if run.refits and not read_metadata(run.refitted):
        refitted = copy.deepcopy(ensemble)
        trainer.refit(refitted, stages.begin(REFIT))
        save(refitted, run.refitted)
    placement = checkpoint.placement_for(run.held_out, ensemble, dataset.catalogue)
    evaluate_held_out(trainer, ensemble, placement, stages.begin(REPORT)).write(run.report)
    on_progress(Progress("Trained", 1))
