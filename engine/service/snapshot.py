"""All that the screens show of the person and the models, read at one moment."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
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

    @classmethod
    def take(cls, workspace: Workspace) -> Snapshot:
        from engine.training.status import ready_models  # brings in numpy

        profile, ready = workspace.profile, ready_models(workspace.dataset)
        return cls(workspace, profile.person(), profile.preferences(), ready)
