"""How training went, epoch by epoch. Reading it never loads torch."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from engine.storage import write_text


@dataclass(frozen=True)
class Check:
    """One look at the validation users. The losses of different models do not compare."""

    epoch: float
    training_loss: float
    validation_loss: float
    rmse: float
    ndcg_at_10: float


@dataclass
class History:
    curves: dict[str, list[Check]] = field(default_factory=dict)
    baseline_rmse: dict[str, float] = field(default_factory=dict)
    """On the same validation ratings as the curves."""
    seconds: dict[str, float] = field(default_factory=dict)
    devices: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "History":
        try:
            parts = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            return cls()
        curves = {
            name: [Check(**check) for check in checks] for name, checks in parts["curves"].items()
        }
        return cls(**parts | {"curves": curves})

    def write(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self)))
