"""The state of an open app: whose library, which data set, and what is being prepared."""

from __future__ import annotations

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from operator import methodcaller
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from engine.core.errors import EXPECTED, InputError, LibraryError, describe
from engine.core.progress import Progress
from engine.person import Person
from engine.service import answers, onboarding, steps, workspaces
from engine.service.history import RECENT, History
from engine.service.jobs import Jobs
from engine.service.models import ModelService
from engine.service.preferences import WIKIPEDIA_CONSENT
from engine.service.saved_list import SavedList
from engine.service.snapshot import Snapshot
from engine.service.turns import Turns

if TYPE_CHECKING:
    from engine.datasets.dataset import Dataset
    from engine.library.profile import Profile
    from engine.service.leads import LeadService
    from engine.workspace import Workspace

T = TypeVar("T")

_POLL_SECONDS = 1.0
_GLANCE_SECONDS = 0.25
_LAST_LIST_SECONDS = 0.3
_UNSAVED = "Another program was keeping the library busy, so your last change was not saved."
_log = logging.getLogger(__name__)


class Listener(Protocol):
    def session_changed(self) -> None:
        """There is a new snapshot."""

    def session_progressed(self) -> None: ...

    def session_noticed(self, notice: str) -> None: ...

    def job_failed(self, error: str) -> None: ...

    def is_mid_dialogue(self) -> bool:
        """The person is choosing among films of this data set, so it must not change now."""


class Session:
    """`snapshot` and what comes from it exist once `opened` is set.

    Screens read the snapshot, and change the library through `history` or `write`.
    """

    snapshot: Snapshot

    def __init__(self, listener: Listener) -> None:
        self.opened = asyncio.Event()
        self.history = History(self.write)
        self.models = ModelService()
        self.jobs = Jobs(listener.session_progressed, self._job_ended)
        self.saved_list: SavedList | None = None
        """For you, for as long as nothing that it was made from has changed."""
        self._listener = listener
        self._turns = Turns()
        self._leaving = threading.Event()
        self._may_have_news = asyncio.Event()
        self._lasting_problem = ""
        self._failed_writes = 0
        self._last_write = 0.0
        self._before_writes: deque[tuple[float, Mapping[str, Any], Collection[int]]] = deque(
            maxlen=RECENT
        )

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

    @cached_property
    def leads(self) -> LeadService:
        from engine.service.leads import LeadService  # brings in numpy

        return LeadService(self.workspace.home, partial(self.preference, WIKIPEDIA_CONSENT))

    @property
    def is_held_up(self) -> bool:
        return self._turns.is_held_up

    def holds_up(self, caller: asyncio.Task[Any]) -> bool:
        return self._turns.holds_up(caller)

    def preference(self, name: str, default: Any = None) -> Any:
        return self.snapshot.preferences.get(name, default)

    async def open(self, profile_name: str | None) -> None:
        """Open the active data set and a profile, and start on any models that are missing."""
        if await asyncio.to_thread(workspaces.needs_parsing):
            await self.jobs.in_child("Reading the films", steps.parse_active, self._pass_on_notice)
        await self._switch(profile_name)
        self.train()

    async def close(self) -> str:
        """Gives a warning if a change had to be given up."""
        failed_earlier = self._failed_writes
        await self._turns.finish(or_until_held_up=True)
        if self.models.has_answered and not (self.saved_list or self.jobs.busy):
            with suppress(TimeoutError, *EXPECTED):
                asking = self.models.ask(
                    answers.first_screen, self.person, self.snapshot.preferences
                )
                self.saved_list = await asyncio.wait_for(asking, _LAST_LIST_SECONDS)
        await asyncio.gather(self.jobs.cancel(), self.models.close())
        self._leaving.set()
        await self._turns.finish()
        if self.opened.is_set():
            await asyncio.to_thread(self.workspace.close)  # which may write a backup
            if self.saved_list and not onboarding.is_unfinished(self.snapshot):
                await asyncio.to_thread(workspaces.save_list, self.saved_list, self.snapshot)
        return _UNSAVED if self._failed_writes > failed_earlier else ""

    async def write(self, work: Callable[[Profile], T]) -> T:
        """Run work in a thread, after all earlier writes, and then bring the screens up to date."""
        # Film ids belong to the data set that was on screen, whichever is in use by its turn.
        profile, asked_at = self.profile, perf_counter()
        taken: list[Snapshot] = []

        def run() -> T:
            profile.refresh()
            try:
                return work(profile)
            finally:  # even a write that failed has taken in what others wrote
                if profile is not self.profile:
                    self.profile.refresh()
                taken.append(self.snapshot.after_write())

        async def in_turn() -> T:
            self._before_writes.append((asked_at, self.snapshot.preferences, self.person.leanings))
            try:
                return await asyncio.to_thread(run)
            except LibraryError as error:
                _log.warning("A write failed: %s", error)
                self._failed_writes += 1
                raise
            finally:
                if taken:
                    self._publish(taken[0])

        self._last_write = asked_at
        return await self._turns.take(in_turn)

    async def set_preference(self, name: str, value: Any) -> None:
        await self.write(methodcaller("set_preference", name, value))

    async def take_back_since(self, time: float) -> None:
        """Put marks, preferences and taste groups back as they were at a recent `perf_counter`."""

        def work(profile: Profile) -> None:
            self.history.take_back_since(profile, time)
            _, preferences, leanings = next(it for it in self._before_writes if it[0] >= time)
            for name, value in profile.preferences().items():
                if value != preferences.get(name):
                    profile.set_preference(name, preferences.get(name))
            if set(leanings) != set(self.person.leanings):
                profile.set_leanings(leanings)

        if self._last_write >= time:
            await self.write(work)

    async def apart(self, work: Callable[[Profile], T], profile_name: str | None = None) -> T:
        """Long work in a thread, on a copy of a profile, which holds up no other write."""
        workspace, name = self.workspace, profile_name or self.profile.name
        return await asyncio.to_thread(lambda: work(workspace.open_profile(name)))

    async def write_apart(self, work: Callable[[Profile], T]) -> T:
        """The same for work that changes the library, as an import does."""
        result = await self.apart(work)
        await self.reopen()
        return result

    async def watch(self) -> None:
        """Keep up with other processes, until cancelled."""
        with suppress(*EXPECTED):  # a search would meet the same fault, and report it
            await asyncio.to_thread(workspaces.warm_up_search, self.workspace)
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._may_have_news.wait(), _POLL_SECONDS)
            self._may_have_news.clear()
            await self.poll()

    async def poll(self) -> None:
        """Take in what other processes did: ratings, a restore, models, films or a data set."""

        async def look() -> None:
            if await asyncio.to_thread(self.snapshot.is_outdated):
                self._publish(await asyncio.to_thread(Snapshot.take, self.workspace))

        problem = ""
        try:
            has_moved = await asyncio.to_thread(workspaces.has_other_data, self.workspace)
            if has_moved and not self._listener.is_mid_dialogue():
                await self.reopen()
                if not self.jobs.busy:
                    self.train()
            await self._turns.take(look)
        except EXPECTED as error:
            problem = describe(error)
        if problem not in ("", self._lasting_problem):
            _log.warning("%s", problem)
            self._listener.session_noticed(problem)
        self._lasting_problem = problem

    async def reopen(self) -> None:
        """Start afresh from what is on disk, as after an import."""
        await self._switch(self.profile.name)

    async def restore_backup(self) -> None:
        from engine.library.backups import restore

        await asyncio.to_thread(restore, self.workspace.home.library)
        await self._switch(None)

    async def profile_names(self) -> list[str]:
        return await asyncio.to_thread(self.workspace.library.profile_names)

    async def use_profile(self, name: str) -> None:
        await self._turns.take(partial(asyncio.to_thread, self.workspace.library.use_profile, name))
        if name != self.profile.name:
            await self._switch(name)

    async def add_profile(self, name: str) -> None:
        """It becomes the one in use, since it has nothing until its person rates."""
        await self._turns.take(partial(asyncio.to_thread, self.workspace.library.add_profile, name))
        await self.use_profile(name)

    async def set_age(self, name: str, age: int | None) -> None:
        await self.write(lambda _: self.workspace.open_profile(name).set_age(age))
        await self.poll()

    def check_profile_is_spare(self, name: str) -> None:
        if name == self.profile.name:
            raise InputError("This profile is in use. Switch to another one first.")

    async def remove_profile(self, name: str) -> None:
        self.check_profile_is_spare(name)
        await self.write(lambda _: self.workspace.library.remove_profile(name))

    async def people(self, profile_names: list[str]) -> list[Person]:
        """The others are read anew, since nothing tells this app of their changes."""
        read = partial(self.apart, methodcaller("person"))
        return [
            self.person if name == self.profile.name else await read(name) for name in profile_names
        ]

    async def undo_import(self) -> str:
        from engine.library import journal

        return str(await self.write_apart(journal.undo))

    def train(self) -> None:
        """Train whatever the active data set lacks."""
        from engine.training.status import is_trained

        if not is_trained(self.dataset):
            self.jobs.start(partial(self._train, self.dataset.name))

    def measure(self, *, by_time: bool = False) -> asyncio.Task[str]:
        """Make the reports that training leaves until they are wanted, or the split by time."""
        step = partial(steps.measure, self.dataset.name, by_time)
        title = "Measuring by time" if by_time else "Measuring discovery"
        return self.jobs.start(partial(self.jobs.in_child, title, step))

    def retry(self) -> None:
        if not self.jobs.busy:
            self.train()
        self._publish(replace(self.snapshot))

    def use_dataset(self, name: str) -> None:
        self.jobs.start(partial(self.adopt, name))

    def download(self, release: str) -> None:
        self.jobs.start(partial(self._add, f"Getting {release}", partial(steps.download, release)))

    def add_dataset(self, source: Path) -> None:
        self.jobs.start(partial(self._add, f"Reading {source.name}", partial(steps.add, source)))

    def check_dataset_is_spare(self, name: str) -> None:
        from engine.datasets.store import STARTER  # brings in numpy

        if name in (STARTER, self.dataset.name):
            raise InputError("The starter data and the data set in use cannot be removed.")
        if self.jobs.busy:
            raise InputError("Wait for the background work to end, or cancel it with Ctrl+X.")

    def remove_dataset(self, name: str) -> None:
        self.check_dataset_is_spare(name)
        self.jobs.start(partial(asyncio.to_thread, self.workspace.datasets.remove, name))

    async def adopt(self, name: str) -> None:
        """Within a job: train a data set, and switch as soon as it has a model."""
        from engine.training.status import is_trained, ready_models

        dataset = await asyncio.to_thread(self.workspace.datasets.open, name)
        training = asyncio.create_task(
            asyncio.sleep(0) if is_trained(dataset) else self._train(name)
        )
        try:
            while not training.done() and not ready_models(dataset):
                await asyncio.wait([training], timeout=_GLANCE_SECONDS)
            if ready_models(dataset):
                await asyncio.to_thread(self.workspace.datasets.use, name)
                while self._listener.is_mid_dialogue():
                    await asyncio.sleep(_GLANCE_SECONDS)
                await self.poll()
            await training
        finally:
            training.cancel()
            await asyncio.wait([training])

    async def _add(self, title: str, step: Callable[..., str]) -> None:
        await self.adopt(await self.jobs.in_child(title, step, self._pass_on_notice))

    async def _train(self, name: str) -> None:
        stages: set[str] = set()

        def follow(progress: Progress) -> None:
            self._pass_on_notice(progress)
            if progress.stage not in stages:  # the stage before may have saved a model
                stages.add(progress.stage)
                self._may_have_news.set()

        await self.jobs.in_child(f"Training on {name}", partial(steps.train, name), follow)
        await self.poll()

    async def _switch(self, profile_name: str | None) -> None:
        async def in_turn() -> None:
            notices: list[Progress] = []
            old = self.workspace if self.opened.is_set() else None
            new = await asyncio.to_thread(
                workspaces.open_workspace, profile_name, notices.append, old, self._leaving
            )
            if old and old.profile.name != new.workspace.profile.name:
                self.history = History(self.write)
            shown_at_launch = None if old else self.saved_list
            self.opened.set()
            self._publish(new, shown_at_launch)
            for progress in notices:
                self._pass_on_notice(progress)
            if old and old.dataset.name != self.dataset.name:
                self._listener.session_noticed(f"Now using {self.dataset.name}.")

        await self._turns.take(in_turn)

    def _publish(self, snapshot: Snapshot, saved: SavedList | None = None) -> None:
        self.snapshot, self.saved_list = snapshot, saved
        self.models.serve(self.dataset.name, snapshot.models_version)
        self._listener.session_changed()

    def _pass_on_notice(self, progress: Progress) -> None:
        if progress.notice:
            self._listener.session_noticed(progress.notice)

    def _job_ended(self, error: str) -> None:
        self._may_have_news.set()
        self._publish(replace(self.snapshot))
        if error:
            self._listener.job_failed(error)
