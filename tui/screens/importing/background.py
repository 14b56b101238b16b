"""Working on the library off the event loop."""

import asyncio
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from engine.imports import journal
from engine.library.profile import Profile
from engine.service.session import Session
from engine.workspace import Workspace

T = TypeVar("T")


async def in_background(session: Session, work: Callable[[Profile], T]) -> T:
    """The work has a connection of its own, so the app's never waits on a lock meanwhile."""
    name, dataset = session.profile.name, session.dataset

    def run() -> T:
        with closing(Workspace(name)) as workspace:
            workspace.dataset = dataset
            return work(workspace.profile)

    return await asyncio.to_thread(run)


async def undo_import(session: Session) -> str:
    undone = await in_background(session, journal.undo)
    await session.reopen()
    return str(undone)
