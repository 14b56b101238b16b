"""The data sets that a person has, and which one is active."""

from pathlib import Path

from engine.datasets.dataset import SUMMARY_FILE, Dataset
from engine.errors import DatasetError
from engine.home import Home
from engine.progress import OnProgress, ignore_progress
from engine.storage import write_text

STARTER = "starter"
STARTER_ZIP = Path(__file__).with_name("starter.zip")


class DatasetStore:
    def __init__(self, home: Home, on_progress: OnProgress = ignore_progress) -> None:
        self._folder = home.datasets
        self._active_file = home.datasets / ".active"

    @property
    def active_name(self) -> str:
        return self._active_file.read_text("utf-8") if self._active_file.exists() else STARTER

    def active(self) -> Dataset:
        return self.open(self.active_name)

    def open(self, name: str) -> Dataset:
        if (self._folder / name / SUMMARY_FILE).exists():
            return Dataset(self._folder / name)
        if name == STARTER:
            return self.add(STARTER_ZIP, STARTER)
        raise DatasetError(f"There is no data set named {name!r}. `movierec data list` shows all.")

    def add(self, source: Path, name: str, on_progress: OnProgress = ignore_progress) -> Dataset:
        from engine.datasets.reader import read_release  # pandas is slow to import

        return Dataset.write(self._folder / name, *read_release(source))

    def use(self, name: str) -> None:
        write_text(self._active_file, self.open(name).name)
