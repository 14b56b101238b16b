"""Knowing when the person has been kept waiting."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Sooner, and the sign would flicker at every key. It still has time to be drawn within 100 ms.
_NOTICEABLE_SECONDS = 0.08


class Waits:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._long: set[object] = set()

    @property
    def noticeable(self) -> bool:
        return bool(self._long)

    @contextmanager
    def watching(self) -> Iterator[None]:
        wait = object()

        def notice() -> None:
            self._long.add(wait)
            self._on_change()

        timer = asyncio.get_running_loop().call_later(_NOTICEABLE_SECONDS, notice)
        try:
            yield
        finally:
            timer.cancel()
            if wait in self._long:
                self._long.remove(wait)
                self._on_change()
