"""Which models are on disk. Asking never loads torch.

Each training run has a folder, so that the last finished run serves until a new one finishes.
"""

import json
import shutil
import time
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from engine.catalogue.catalogue import Catalogue
from engine.datasets.dataset import Dataset
from engine.models.names import BLEND, MODELS
from engine.models.registry import REGISTRY
from engine.models.settings import Settings

# Raise this whenever saved models would no longer load, or would score differently.
MODEL_FORMAT = 5
# Up to this many ratings, the served models are fitted again on the held-out users too.
_SMALL_DATA = 2_500_000


def read_metadata(path: Path) -> dict[str, Any]:
    """What a checkpoint says of itself, or nothing if it is missing or cut short."""
    try:
        with safe_open(path, "np") as file:
            return {name: json.loads(text) for name, text in file.metadata().items()}
    except (FileNotFoundError, SafetensorError):
        return {}


def placement_path(checkpoint: Path, catalogue: Catalogue) -> Path:
    return checkpoint.with_stem(f"{checkpoint.stem}-placed-{catalogue.version}")


@dataclass(frozen=True)
class TrainingRun:
    folder: Path
    refits: bool

    @classmethod
    def new(cls, dataset: Dataset) -> "TrainingRun":
        return cls.at(dataset, dataset.models_folder / f"{basis_of(dataset)}-{time.time_ns()}")

    @classmethod
    def at(cls, dataset: Dataset, folder: Path) -> "TrainingRun":
        return cls(folder, refits=dataset.summary.ratings <= _SMALL_DATA)

    @property
    def held_out(self) -> Path:
        """The models that never saw the validation and test users."""
        return self.folder / "held-out.safetensors"

    @property
    def refitted(self) -> Path:
        return self.folder / "refitted.safetensors"

    @property
    def report(self) -> Path:
        return self.folder / "report.json"

    @property
    def history(self) -> Path:
        return self.folder / "history.json"

    @property
    def served(self) -> Path:
        return self.refitted if read_metadata(self.refitted) else self.held_out

    @property
    def settings(self) -> Settings | None:
        saved = read_metadata(self.served).get("settings")
        return Settings.from_dict(saved) if saved else None

    @property
    def ready(self) -> tuple[str, ...]:
        done = read_metadata(self.served).get("stackers", ())
        return tuple(name for name in MODELS if name in done or (name == BLEND and done))

    @property
    def finished(self) -> bool:
        blended = BLEND in read_metadata(self.held_out).get("stackers", ())
        refitted = not self.refits or bool(read_metadata(self.refitted))
        return blended and refitted and self.report.exists()

    @property
    def damaged(self) -> bool:
        return any(
            path.exists() and not read_metadata(path) for path in (self.held_out, self.refitted)
        )

    def discard_others(self) -> None:
        for folder in self.folder.parent.iterdir():
            if folder.is_dir() and folder != self.folder:
                shutil.rmtree(folder, ignore_errors=True)


def basis_of(dataset: Dataset) -> str:
    """Changes with the data, the format and the set of models, which outdates what is saved."""
    models = zlib.crc32(" ".join(REGISTRY).encode())
    return f"v{MODEL_FORMAT}-{models:x}-{dataset.summary.fingerprint}"


def runs_of(dataset: Dataset) -> list[TrainingRun]:
    """The runs on today's basis, newest first."""
    folders = sorted(dataset.models_folder.glob(f"{basis_of(dataset)}-*"), reverse=True)
    return [TrainingRun.at(dataset, folder) for folder in folders]


def served_run(dataset: Dataset) -> TrainingRun | None:
    return max(runs_of(dataset), key=lambda run: (run.finished, len(run.ready)), default=None)


def ready_models(dataset: Dataset) -> tuple[str, ...]:
    run = served_run(dataset)
    return run.ready if run else ()


def is_trained(dataset: Dataset) -> bool:
    return any(run.finished for run in runs_of(dataset))
