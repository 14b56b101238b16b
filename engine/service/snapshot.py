"""All that the screens show of the person and the models, read at one moment."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.person import Person

if TYPE_CHECKING:
    from engine.library.profile import Profile
    from engine.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Snapshot:
    """It is taken in a thread, so that drawing a screen never waits for the library's lock."""

    workspace: Workspace
    person: Person
    rating_count: int
    """Of films in this catalogue or not, as the library counts them."""
    preferences: Mapping[str, Any]
    ready: tuple[str, ...]
    """The models that can answer."""
    models_version: Hashable
    """Changes whenever a process saves a model, or the catalogue is replaced."""
    others: Hashable
    """Changes with the other profiles and data sets."""

    @classmethod
    def take(cls, workspace: Workspace, same: Snapshot | None = None) -> Snapshot:
        """`same` is an earlier one whose entries are known not to have changed."""
        from engine.training.status import served_run  # brings in numpy

        profile, dataset = workspace.profile, workspace.dataset
        run = served_run(dataset)
        saved = run and (run.folder, run.finished, _time_of(run.served))
        return cls(
            workspace,
            same.person if same else profile.person(),
            same.rating_count if same else _rating_count(profile),
            {name: value for name, value in profile.preferences().items() if value is not None},
            run.ready if run else (),
            (dataset.summary.fingerprint, dataset.catalogue.version, saved),
            (*workspace.library.profile_names(), *workspace.datasets.names()),
        )

    def is_outdated(self) -> bool:
        has_news = self.workspace.profile.refresh()
        return has_news or vars(self.take(self.workspace, self)) != vars(self)


def _rating_count(profile: Profile) -> int:
    return sum(entry.marks.stars is not None for entry in profile.entries())


def _time_of(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return 0
