"""Training a data set's models in stages, each saved as it finishes and never repeated."""

import copy
from typing import NamedTuple

import torch
from filelock import FileLock, Timeout

from engine.datasets.dataset import Dataset
from engine.evaluation.held_out import evaluate_held_out
from engine.models.devices import choose_device, is_out_of_memory
from engine.models.registry import MODEL_TYPES
from engine.models.settings import Settings
from engine.progress import OnProgress, Progress, ignore_progress
from engine.storage import remove_partial_files
from engine.training import checkpoint
from engine.training.history import History
from engine.training.split import rows_of
from engine.training.status import Run, read_metadata, runs_of, served_run
from engine.training.trainer import OnStep, Trainer


class Stage(NamedTuple):
    words: str
    weight: float
    """About its share of the time."""


_STAGES = {
    **{name: Stage(kind.stage, kind.effort) for name, kind in MODEL_TYPES.items()},
    "refit": Stage("Fitting again on every user", 20),
    "report": Stage("Measuring the models", 6),
}


def train(
    dataset: Dataset,
    *,
    device: str = "auto",
    on_progress: OnProgress = ignore_progress,
    force: bool = False,
    settings: Settings | None = None,
) -> None:
    """Train what is missing. Without `settings`, those of the last training stay."""
    chosen = choose_device(device)
    lock = _acquire(dataset, on_progress)
    try:
        run, settings = _choose_run(dataset, settings, force)
        if run.finished:
            return
        remove_partial_files(run.folder)
        if run.damaged:
            on_progress(
                Progress("Starting", 0, "A saved model was damaged, so it is trained again.")
            )
        try:
            _Training(dataset, run, settings, chosen, on_progress).finish()
        except RuntimeError as error:
            if chosen.type == "cpu" or not is_out_of_memory(error):
                raise
            notice = (
                f"The {chosen.type} device ran out of memory, so training goes on with the CPU."
            )
            on_progress(Progress("Starting", 0, notice))
            _Training(dataset, run, settings, torch.device("cpu"), on_progress).finish()
        run.discard_others()
    finally:
        lock.release()


def _acquire(dataset: Dataset, on_progress: OnProgress) -> FileLock:
    dataset.models_folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(dataset.models_folder / "training.lock")
    reported = None
    while True:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            # A new stage tells listeners that the other process has more models to offer.
            run = served_run(dataset)
            ready = run.ready if run else ()
            if ready != reported:
                waiting = f"Waiting for another movierec's training ({len(ready)} lists ready)"
                on_progress(Progress(waiting, 0))
                reported = ready
        else:
            return lock


def _choose_run(dataset: Dataset, settings: Settings | None, force: bool) -> tuple[Run, Settings]:
    """The run to go on with, if there is one with these settings, or else a new one."""
    served = served_run(dataset)
    settings = settings or (served and served.settings) or Settings()
    matching = (run for run in runs_of(dataset) if run.settings in (None, settings))
    resumed = None if force else max(matching, key=lambda run: run.finished, default=None)
    return resumed or Run.new(dataset), settings


class _Training:
    def __init__(
        self,
        dataset: Dataset,
        run: Run,
        settings: Settings,
        device: torch.device,
        on_progress: OnProgress,
    ) -> None:
        self._run, self._device, self._on_progress = run, device, on_progress
        self._stages = [name for name in _STAGES if name != "refit" or run.refits]
        on_progress(Progress("Reading the ratings", 0))
        rows = rows_of(dataset.read_ratings()).to(device)
        self._trainer = Trainer(dataset.catalogue, rows, settings, History.read(run.history))

    def finish(self) -> None:
        run, trainer = self._run, self._trainer
        ensemble = (
            checkpoint.load(run.held_out, self._device) if read_metadata(run.held_out) else None
        )
        for name in MODEL_TYPES:
            if not ensemble or name not in ensemble.models:
                ensemble = trainer.add(name, ensemble, self._begin(name))
                trainer.history.write(run.history)
                checkpoint.save(ensemble, run.held_out)
        assert ensemble
        if run.refits and not read_metadata(run.refitted):
            refitted = copy.deepcopy(ensemble)
            trainer.refit(refitted, self._begin("refit"))
            trainer.history.write(run.history)
            checkpoint.save(refitted, run.refitted)
        evaluate_held_out(trainer, ensemble, self._begin("report")).write(run.report)
        self._on_progress(Progress("Trained", 1))

    def _begin(self, name: str) -> OnStep:
        weights = [_STAGES[stage].weight for stage in self._stages]
        before, stage = sum(weights[: self._stages.index(name)]), _STAGES[name]

        def on_step(done: float) -> None:
            self._trainer.history.write(self._run.history)
            self._on_progress(Progress(stage.words, (before + done * stage.weight) / sum(weights)))

        on_step(0)
        return on_step
