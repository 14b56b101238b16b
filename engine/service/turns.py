"""Work on the library, done one piece at a time in the order in which it was asked for."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

T = TypeVar("T")
HELD_UP_AFTER_SECONDS = 1.0


class Turns:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._waiting: set[asyncio.Task[Any] | None] = set()
        self._started: float | None = None

    @property
    def is_held_up(self) -> bool:
        """Whether the piece in hand is taking far longer than a disk does."""
        started = self._started
        return started is not None and time.monotonic() - started > HELD_UP_AFTER_SECONDS

    def holds_up(self, caller: asyncio.Task[Any]) -> bool:
        return self.is_held_up and caller in self._waiting

    async def take(self, work: Callable[[], Awaitable[T]]) -> T:
        """The work is seen through even if the caller is cancelled, since a thread cannot be."""
        task = asyncio.create_task(self._run(work))
        self._tasks.add(task)
        task.add_done_callback(self._end)
        self._waiting.add(caller := asyncio.current_task())
        try:
            return await asyncio.shield(task)
        finally:
            self._waiting.discard(caller)

    async def finish(self, *, or_until_held_up: bool = False) -> None:
        while self._tasks and not (or_until_held_up and self.is_held_up):
            await asyncio.wait(self._tasks, timeout=HELD_UP_AFTER_SECONDS / 10)

    async def _run(self, work: Callable[[], Awaitable[T]]) -> T:
        async with self._lock:
            self._started = time.monotonic()
            try:
                return await work()
            finally:
                self._started = None

    def _end(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            task.exception()  # or asyncio prints the failures of abandoned work
