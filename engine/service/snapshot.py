"""All that the screens show of the person and the models, read at one moment."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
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
    def take(cls, workspace: Workspace) -> Snapshot:
        return cls(workspace, **_of_profile(workspace.profile), **_of_home(workspace))

    def after_write(self) -> Snapshot:
        return replace(self, **_of_profile(self.workspace.profile))

    def is_outdated(self) -> bool:
        has_news = self.workspace.profile.refresh()
        return has_news or vars(replace(self, **_of_home(self.workspace))) != vars(self)


def _of_profile(profile: Profile) -> dict[str, Any]:
    return {
        "person": profile.person(),
        "rating_count": profile.rating_count(),
        "preferences": {name: it for name, it in profile.preferences().items() if it is not None},
    }


def _of_home(workspace: Workspace) -> dict[str, Any]:
    from engine.training.status import served_run  # brings in numpy

    dataset = workspace.dataset
    run = served_run(dataset)
    saved = run and (run.folder, run.finished, _time_of(run.served))
    return {
        "ready": run.ready if run else (),
        "models_version": (dataset.summary.fingerprint, dataset.catalogue.version, saved),
        "others": (*workspace.library.profile_names(), *workspace.datasets.names()),
    }


def _time_of(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return 0
