"""A child process, seen from the app."""

import asyncio
import logging
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar, cast

from engine.core.errors import MovierecError, WorkerError
from engine.core.progress import OnProgress, Progress
from engine.service.wire import HEADER, SECONDS_TO_TIDY_UP, Failure, encode

T = TypeVar("T")
_KEPT_OF_STDERR = 4096
_log = logging.getLogger(__name__)


class Child:
    """Runs module-level functions one at a time. It starts, and restarts, when it is needed."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self._environment = environment or {}
        self._process: Process | None = None
        self._last_words: asyncio.Task[str] | None = None
        self._turn = asyncio.Lock()
        self._exchange: asyncio.Task[object] | None = None

    async def call(self, function: Callable[..., T], on_progress: OnProgress | None = None) -> T:
        """A caller that is cancelled while it waits for its turn costs the child nothing."""
        request = encode((function, on_progress is not None))
        await self._turn.acquire()
        process = self._process if self._process and self._process.returncode is None else None
        if process and process.stdin:  # now, since a frame may be painted before the task starts
            process.stdin.write(request)
        self._exchange = asyncio.create_task(self._reply_to(request, process, on_progress))
        self._exchange.add_done_callback(self._end_turn)
        # A reply that nobody wants any more must still be read, or the next caller would get it.
        return cast(T, await asyncio.shield(self._exchange))

    async def close(self) -> None:
        if self._exchange:
            self._exchange.cancel()
            await asyncio.wait([self._exchange])
        if (process := self._process) and self._last_words:
            self._process = None
            assert process.stdin
            assert process.stdout
            process.stdin.close()
            ending = asyncio.gather(process.stdout.read(), self._last_words, process.wait())
            if not (await asyncio.wait([ending], timeout=SECONDS_TO_TIDY_UP + 0.5))[0]:
                with suppress(ProcessLookupError):
                    process.kill()  # it is stopped, or stuck
                await ending

    def _end_turn(self, exchange: asyncio.Task[object]) -> None:
        self._turn.release()
        if not exchange.cancelled():
            exchange.exception()  # or asyncio prints the failures of abandoned calls

    async def _reply_to(
        self, request: bytes, process: Process | None, on_progress: OnProgress | None
    ) -> object:
        """`process` is the one that has the request already."""
        if process is None:
            process = await self._start()
            assert process.stdin
            process.stdin.write(request)
        assert process.stdout
        with suppress(asyncio.IncompleteReadError):
            while isinstance(reply := await _receive(process.stdout), Progress) and on_progress:
                on_progress(reply)
            if isinstance(reply, Failure):
                raise MovierecError(reply.message)
            return reply
        raise await self._cause_of_death(process)

    async def _start(self) -> Process:
        self._process = await asyncio.create_subprocess_exec(
            # Without -P, a folder named `engine` in the working directory would be imported.
            *(sys.executable, "-P", "-m", "engine.service.worker"),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env={**os.environ, **self._environment},
            # A closing terminal would otherwise kill it before it can tidy up.
            start_new_session=True,
        )
        assert self._process.stderr
        self._last_words = asyncio.create_task(_last_line(self._process.stderr))
        return self._process

    async def _cause_of_death(self, process: Process) -> WorkerError:
        assert self._last_words
        status = await process.wait()
        said = await asyncio.shield(self._last_words)
        cause = (
            said.rstrip(".") if status > 0 and said else "it was killed, perhaps for lack of memory"
        )
        _log.error("A child ended with status %s: %s", status, said)
        return WorkerError(f"A background process stopped: {cause}. Your ratings are safe.")


async def _receive(stream: asyncio.StreamReader) -> object:
    header = await stream.readexactly(HEADER.size)
    return pickle.loads(await stream.readexactly(*HEADER.unpack(header)))


async def _last_line(stream: asyncio.StreamReader) -> str:
    tail = b""
    while chunk := await stream.read(_KEPT_OF_STDERR):
        tail = (tail + chunk)[-_KEPT_OF_STDERR:]
    return tail.decode(errors="replace").strip().rpartition("\n")[2]
