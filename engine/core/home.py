"""Where state lives."""

import os
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

HOME_VARIABLE = "MOVIEREC_HOME"
_OTHER_ACCOUNTS = stat.S_IRWXG | stat.S_IRWXO


def make_private(path: Path) -> None:
    """Shut other accounts out, unless it is not ours to close, as /tmp is not."""
    with suppress(OSError):
        mode = path.stat().st_mode
        if mode & _OTHER_ACCOUNTS and not mode & stat.S_ISVTX:
            path.chmod(mode & ~_OTHER_ACCOUNTS)


@dataclass(frozen=True)
class Home:
    """The data directory. The library is precious; all that is under `datasets` can be rebuilt."""

    root: Path

    @classmethod
    def locate(cls) -> "Home":
        chosen = os.environ.get(HOME_VARIABLE)
        root = Path(chosen) if chosen else platformdirs.user_data_path("movierec", appauthor=False)
        home = cls(root.expanduser().absolute())
        with suppress(OSError):  # whatever then needs to write says why it cannot
            home.root.mkdir(0o700, parents=True, exist_ok=True)
        make_private(home.root)
        return home

    @property
    def library(self) -> Path:
        return self.root / "library.sqlite3"

    @property
    def datasets(self) -> Path:
        return self.root / "datasets"
