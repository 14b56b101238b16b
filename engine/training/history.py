"""How training went, epoch by epoch. Reading it never loads torch."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from engine.core.storage import write_text


@dataclass(frozen=True)
class EpochRecord:
    """One look at the validation users. The losses of different models do not compare."""

    epoch: float
    training_loss: float
    validation_loss: float
    rmse: float
    ndcg_at_10: float


@dataclass
class TrainingHistory:
    curves: dict[str, list[EpochRecord]] = field(default_factory=dict)
    baseline_rmse: dict[str, float] = field(default_factory=dict)
    """On the same validation ratings as the curves."""
    seconds: dict[str, float] = field(default_factory=dict)
    devices: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "TrainingHistory":
        """An empty one if the file is missing or damaged: the models do not depend on it."""
        try:
            parts = json.loads(path.read_bytes())
            curves = {
                name: [EpochRecord(**at) for at in curve] for name, curve in parts["curves"].items()
            }
            return cls(**parts | {"curves": curves})
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return cls()

    def write(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self)))
