"""The state of an open app: whose library, which data set, and what is being prepared."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from engine.core.progress import OnProgress, Progress
from engine.person import Person
from engine.service import steps
from engine.service.failures import EXPECTED, describe
from engine.service.history import History
from engine.service.jobs import Jobs
from engine.service.models import ModelService
from engine.service.snapshot import Snapshot

if TYPE_CHECKING:
    from engine.datasets.dataset import Dataset
    from engine.library.profile import Profile
    from engine.workspace import Workspace

T = TypeVar("T")

_GLANCE_SECONDS = 0.25


class Listener(Protocol):
    def session_changed(self) -> None:
        """The library, the profile, the data set or the models are no longer what was shown."""

    def session_progressed(self) -> None: ...

    def session_noticed(self, notice: str) -> None: ...

    def job_failed(self, error: str) -> None: ...

    def is_mid_dialogue(self) -> bool:
        """The person is choosing among films of this data set, so it must not change now."""


class Session:
    """`snapshot`, `history` and what comes from them exist once `opened` is set.

    Screens read the snapshot, and change the library through `history` or `write`.
    """

    snapshot: Snapshot
    history: History

    def __init__(self, listener: Listener) -> None:
        self.opened = asyncio.Event()
        self.models = ModelService()
        self.jobs = Jobs(listener.session_progressed, self._job_ended)
        self._listener = listener
        self._stage = ""
        self._lasting_problem = ""
        self._turn = asyncio.Lock()

    @property
    def workspace(self) -> Workspace:
        return self.snapshot.workspace

    @property
    def profile(self) -> Profile:
        return self.workspace.profile

    @property
    def dataset(self) -> Dataset:
        return self.workspace.dataset

    @property
    def person(self) -> Person:
        return self.snapshot.person

    @property
    def ready(self) -> tuple[str, ...]:
        return self.snapshot.ready

    async def open(self, profile_name: str | None) -> None:
        """Open the active data set and a profile, and start on any models that are missing."""
        if await asyncio.to_thread(_needs_parsing):
            await self.jobs.in_child("Reading the films", steps.parse_active, self._pass_on_notice)
        await self._switch(profile_name)
        self.train()

    async def close(self) -> None:
        await asyncio.gather(self.jobs.cancel(), self.models.close())
        if self.opened.is_set():
            async with self._turn:
                await asyncio.to_thread(self.workspace.close)  # which may write a backup

    async def write(self, work: Callable[[Profile], T]) -> T:
        """Run work in a thread, after all earlier writes, and then bring the screens up to date."""

        def run() -> tuple[T, Snapshot]:
            self.profile.refresh()
            return work(self.profile), Snapshot.take(self.workspace)

        async with self._turn:
            result, snapshot = await asyncio.to_thread(run)
            self._publish(snapshot)
        return result

    def preference(self, name: str, default: Any = None) -> Any:
        return self.snapshot.preferences.get(name, default)

    async def set_preference(self, name: str, value: Any) -> None:
        await self.write(methodcaller("set_preference", name, value))

    async def poll(self) -> None:
        """Take in what other processes did: a rating from a command, or a model they trained."""
        problem = ""
        try:
            async with self._turn:
                if await asyncio.to_thread(self.profile.refresh):
                    self._publish(await asyncio.to_thread(Snapshot.take, self.workspace))
            if self.jobs.busy and _ready_models(self.dataset) != self.ready:
                self._reopen_models()
        except EXPECTED as error:
            problem = describe(error)
        if problem not in ("", self._lasting_problem):
            self._listener.session_noticed(problem)
        self._lasting_problem = problem

    async def reopen(self) -> None:
        """Start afresh from what is on disk, as after an import. The undo history ends."""
        await self._switch(self.profile.name)

    async def restore_backup(self) -> None:
        from engine.library.backups import restore

        await asyncio.to_thread(restore, self.workspace.home.library)
        await self._switch(None)

    async def use_profile(self, name: str) -> None:
        await asyncio.to_thread(self.workspace.library.use_profile, name)
        await self._switch(name)

    async def profile_names(self) -> list[str]:
        return await asyncio.to_thread(self.workspace.library.profile_names)

    async def add_profile(self, name: str) -> None:
        await self.write(lambda _: self.workspace.library.add_profile(name))

    async def remove_profile(self, name: str) -> None:
        await self.write(lambda _: self.workspace.library.remove_profile(name))

    async def people(self, profile_names: list[str]) -> list[Person]:
        """The others are read anew, since nothing tells this app of their changes."""
        read = partial(self.apart, methodcaller("person"))
        return [
            self.person if name == self.profile.name else await read(name) for name in profile_names
        ]

    async def apart(self, work: Callable[[Profile], T], profile_name: str | None = None) -> T:
        """Work in a thread, with a connection of its own, so the app's never waits on its lock."""
        from engine.workspace import Workspace

        name, dataset = profile_name or self.profile.name, self.dataset

        def run() -> T:
            with closing(Workspace(name)) as workspace:
                workspace.dataset = dataset
                return work(workspace.profile)

        return await asyncio.to_thread(run)

    async def undo_import(self) -> str:
        from engine.library import journal

        undone = await self.apart(journal.undo)
        await self.reopen()
        return str(undone)

    def train(self) -> None:
        """Train whatever the active data set lacks."""
        from engine.training.status import is_trained

        if not is_trained(self.dataset):
            self.jobs.start(partial(self._train, self.dataset.name))

    def retry(self) -> None:
        if not self.jobs.busy:
            self.train()
        self._reopen_models()

    def use_dataset(self, name: str) -> None:
        """Switch as soon as the data set has a model. Until then the current one serves."""
        self.jobs.start(partial(self._adopt, name))

    def download(self, release: str) -> None:
        self.jobs.start(partial(self._add, f"Getting {release}", partial(steps.download, release)))

    def add_dataset(self, source: Path) -> None:
        self.jobs.start(partial(self._add, f"Reading {source.name}", partial(steps.add, source)))

    def remove_dataset(self, name: str) -> None:
        self.jobs.start(partial(asyncio.to_thread, self.workspace.datasets.remove, name))

    async def _add(self, title: str, step: Callable[..., str]) -> None:
        await self._adopt(await self.jobs.in_child(title, step, self._pass_on_notice))

    async def _adopt(self, name: str) -> None:
        from engine.training.status import is_trained

        dataset = self.workspace.datasets.open(name)
        training = asyncio.create_task(
            asyncio.sleep(0) if is_trained(dataset) else self._train(name)
        )
        try:
            while not training.done() and not _ready_models(dataset):
                await asyncio.wait([training], timeout=_GLANCE_SECONDS)
            if _ready_models(dataset):
                while self._listener.is_mid_dialogue():
                    await asyncio.sleep(_GLANCE_SECONDS)
                self.workspace.datasets.use(name)
                await asyncio.shield(self.reopen())
                self._listener.session_noticed(f"Now using {name}.")
            await training
        finally:
            training.cancel()
            await asyncio.wait([training])

    async def _train(self, name: str) -> None:
        def follow(progress: Progress) -> None:
            self._pass_on_notice(progress)
            if progress.stage != self._stage and name == self.dataset.name:
                self._stage = progress.stage
                self._reopen_models()

        await self.jobs.in_child(f"Training on {name}", partial(steps.train, name), follow)

    async def _switch(self, profile_name: str | None) -> None:
        async with self._turn:
            notices: list[Progress] = []
            snapshot = await asyncio.to_thread(_open_workspace, profile_name, notices.append)
            old = self.workspace if self.opened.is_set() else None
            self.history = History(snapshot.workspace.profile, self.write)
            self.models.serve(snapshot.workspace.dataset.name)
            self.opened.set()
            self._publish(snapshot)
            for progress in notices:
                self._pass_on_notice(progress)
            if old:
                await asyncio.to_thread(old.close)

    def _reopen_models(self) -> None:
        self.models.serve(self.dataset.name)
        self._publish(replace(self.snapshot, ready=_ready_models(self.dataset)))

    def _publish(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._listener.session_changed()

    def _pass_on_notice(self, progress: Progress) -> None:
        if progress.notice:
            self._listener.session_noticed(progress.notice)

    def _job_ended(self, error: str) -> None:
        self._reopen_models()
        if error:
            self._listener.job_failed(error)


# The imports below bring in numpy, which the app's first paint must not wait for.


def _ready_models(dataset: Dataset) -> tuple[str, ...]:
    from engine.training.status import ready_models

    return ready_models(dataset)


def _needs_parsing() -> bool:
    from engine.workspace import Workspace

    store = Workspace().datasets
    return not store.is_ready(store.active_name)


def _open_workspace(profile_name: str | None, on_progress: OnProgress) -> Snapshot:
    """Do all the slow first reads, so that no keystroke has to."""
    from engine.workspace import Workspace

    workspace = Workspace(profile_name, on_progress)
    catalogue = workspace.dataset.catalogue
    catalogue.film(catalogue.film_at(0).movie_id)
    workspace.search.find("warm up")
    return Snapshot.take(workspace)
