"""Where state lives."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

HOME_VARIABLE = "MOVIEREC_HOME"


@dataclass(frozen=True)
class Home:
    """The data directory. The library is precious; all that is under `datasets` can be rebuilt."""

    root: Path

    @classmethod
    def locate(cls) -> "Home":
        chosen = os.environ.get(HOME_VARIABLE)
        root = Path(chosen) if chosen else platformdirs.user_data_path("movierec", appauthor=False)
        return cls(root.expanduser().absolute())

    @property
    def library(self) -> Path:
        return self.root / "library.sqlite3"

    @property
    def datasets(self) -> Path:
        return self.root / "datasets"
