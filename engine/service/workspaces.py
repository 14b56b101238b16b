"""The slow parts of opening and leaving a workspace, each to be run in a thread.

`Workspace` brings in numpy, which the app's first paint must not wait for.
"""

from __future__ import annotations

from contextlib import suppress
from threading import Event
from typing import TYPE_CHECKING

from engine.core.errors import EXPECTED
from engine.core.progress import OnProgress
from engine.service import saved_list
from engine.service.saved_list import SavedList
from engine.service.snapshot import Snapshot

if TYPE_CHECKING:
    from engine.workspace import Workspace


def needs_parsing() -> bool:
    from engine.workspace import Workspace

    store = Workspace().datasets
    return not store.is_ready(store.active_name)


def has_other_data(workspace: Workspace) -> bool:
    """One that another process is still writing is left until it is whole."""
    store, dataset = workspace.datasets, workspace.dataset
    name = store.active_name
    if name != dataset.name:
        return True
    return dataset.has_changed() and store.is_ready(name)


def open_workspace(
    profile_name: str | None, on_progress: OnProgress, old: Workspace | None, leaving: Event
) -> Snapshot:
    """Do all the slow first reads, so that no keystroke has to."""
    from engine.library.library import Library
    from engine.workspace import Workspace

    workspace = Workspace(profile_name, on_progress)
    workspace.library = (
        old.library if old else Library(workspace.home.library, on_progress, leaving)
    )
    if old and not has_other_data(old):
        workspace.dataset = old.dataset
    catalogue = workspace.dataset.catalogue
    catalogue.film(catalogue.film_at(0).movie_id)
    if old:  # at launch, the first list goes ahead of this
        warm_up_search(workspace)
    return Snapshot.take(workspace)


def warm_up_search(workspace: Workspace) -> None:
    workspace.search.hits("warmingup")


def save_list(saved: SavedList, snapshot: Snapshot) -> None:
    workspace = snapshot.workspace
    with suppress(*EXPECTED):  # it only saves a second
        name, state = workspace.profile.name, saved_list.state_of(workspace.home)
        if not (snapshot.is_outdated() or has_other_data(workspace)):
            is_active = workspace.library.active_profile() == name
            saved_list.write(workspace.home, saved, state, [name, None] if is_active else [name])
