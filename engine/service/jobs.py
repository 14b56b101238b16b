"""Long work, one job at a time, each step in a child process of its own."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from engine.core.errors import EXPECTED, describe
from engine.core.progress import OnProgress, Progress, ignore_progress
from engine.service.child import Child

T = TypeVar("T")
_ENOUGH_TO_JUDGE_PACE = 0.03
_log = logging.getLogger(__name__)


@dataclass
class Step:
    """The work that a child is doing now."""

    title: str
    progress: Progress = field(default_factory=lambda: Progress("Starting", 0.0))
    _first_report: tuple[float, float] | None = None

    def advance(self, progress: Progress) -> None:
        self.progress = progress
        self._first_report = self._first_report or (time.monotonic(), progress.fraction)

    @property
    def seconds_left(self) -> float | None:
        if self._first_report is None:
            return None
        started, head_start = self._first_report
        done = self.progress.fraction - head_start
        if done < _ENOUGH_TO_JUDGE_PACE:
            return None
        return (time.monotonic() - started) * (1 - self.progress.fraction) / done


class Jobs:
    def __init__(self, on_progress: Callable[[], None], on_end: Callable[[str], None]) -> None:
        """`on_end` is given the error that ended a job, or nothing."""
        self.step: Step | None = None
        self._on_progress = on_progress
        self._on_end = on_end
        self._turn = asyncio.Lock()
        self._tasks: set[asyncio.Task[str]] = set()

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def start(self, job: Callable[[], Awaitable[None]]) -> asyncio.Task[str]:
        """Run a job once the earlier ones have ended."""
        task = asyncio.create_task(self._run(job))
        self._tasks.add(task)
        task.add_done_callback(self._end)
        return task

    async def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks)

    async def in_child(
        self, title: str, work: Callable[..., T], on_progress: OnProgress = ignore_progress
    ) -> T:
        """Do one step. Its process ends with it, which gives all of its memory back."""
        step = self.step = Step(title)

        def report(progress: Progress) -> None:
            step.advance(progress)
            on_progress(progress)
            self._on_progress()

        _log.info("%s", title)
        child = Child()
        self._on_progress()
        try:
            return await child.call(work, report)
        finally:
            self.step = None
            self._on_progress()
            await child.close()

    async def _run(self, job: Callable[[], Awaitable[None]]) -> str:
        async with self._turn:
            try:
                await job()
            except EXPECTED as error:
                _log.warning("A job failed: %s", error)
                return describe(error)
        return ""

    def _end(self, task: asyncio.Task[str]) -> None:
        self._tasks.discard(task)
        self._on_end("" if task.cancelled() else task.result())
