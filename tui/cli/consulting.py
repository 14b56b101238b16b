"""Opening the models for a command."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from engine.workspace import Workspace
from tui.cli.output import showing_progress

if TYPE_CHECKING:
    from engine.recommender import Recommender


@contextmanager
def consulting(workspace: Workspace, device: str = "auto") -> Iterator["Recommender"]:
    """The bar stays until the answer is there, so print nothing inside."""
    with showing_progress() as on_progress:
        from engine.recommender import Recommender

        yield Recommender.open(workspace.dataset, device=device, on_progress=on_progress)
