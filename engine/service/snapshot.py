"""All that the screens show of the person and the models, read at one moment."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.person import Person

if TYPE_CHECKING:
    from engine.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Snapshot:
    """It is taken in a thread, so that drawing a screen never waits for the library's lock."""

    workspace: Workspace
    person: Person
    preferences: Mapping[str, Any]
    ready: tuple[str, ...]
    """The models that can answer."""
    models_version: Hashable
    """Changes whenever a process saves a model, or the catalogue is replaced."""
    others: Hashable
    """Changes with the other profiles and data sets."""

    @classmethod
    def take(cls, workspace: Workspace, person: Person | None = None) -> Snapshot:
        from engine.training.status import served_run  # brings in numpy

        profile, dataset = workspace.profile, workspace.dataset
        run = served_run(dataset)
        saved = run and (run.folder, run.finished, _time_of(run.served))
        return cls(
            workspace,
            person or profile.person(),
            {name: value for name, value in profile.preferences().items() if value is not None},
            run.ready if run else (),
            (dataset.summary.fingerprint, dataset.catalogue.version, saved),
            (*workspace.library.profile_names(), *workspace.datasets.names()),
        )

    def is_outdated(self) -> bool:
        has_news = self.workspace.profile.refresh()
        return has_news or vars(self.take(self.workspace, self.person)) != vars(self)


def _time_of(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return 0
