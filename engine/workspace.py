"""What the app and the commands start from: the active data set and a person's profile."""

from functools import cached_property

from engine.core.home import Home
from engine.core.progress import OnProgress, ignore_progress
from engine.datasets.dataset import Dataset
from engine.datasets.store import DatasetStore
from engine.library.library import Library
from engine.library.profile import Profile
from engine.library.search import LibrarySearch


class Workspace:
    """Opens each part when it is first needed. Open a new one after a change of data or profile."""

    def __init__(
        self, profile_name: str | None = None, on_progress: OnProgress = ignore_progress
    ) -> None:
        """`on_progress` hears of any parsing or matching that is needed to open a part."""
        self.home = Home.locate()
        self.datasets = DatasetStore(self.home, on_progress)
        self._profile_name = profile_name
        self._on_progress = on_progress

    @cached_property
    def dataset(self) -> Dataset:
        return self.datasets.active()

    @cached_property
    def library(self) -> Library:
        return Library(self.home.library, self._on_progress)

    @cached_property
    def profile(self) -> Profile:
        return self.open_profile(self._profile_name or self.library.active_profile())

    @cached_property
    def search(self) -> LibrarySearch:
        return LibrarySearch(self.profile)

    def open_profile(self, name: str) -> Profile:
        return Profile(self.library, name, self.dataset, self._on_progress)

    def close(self) -> None:
        if "library" in vars(self):
            self.library.close()
