"""Changes to a profile that can be undone and redone."""

from __future__ import annotations

from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from engine.core.errors import OutdatedError
from engine.core.stars import nudged

if TYPE_CHECKING:
    from engine.library.change import Change
    from engine.library.profile import Profile, Target

T = TypeVar("T")
RECENT = 100
"""How many of the last writes can be taken back without a trace."""


class Writer(Protocol):
    def __call__(self, work: Callable[[Profile], T], /) -> Awaitable[T]: ...


class _Stacks(NamedTuple):
    done: tuple[Change, ...] = ()
    undone: tuple[Change, ...] = ()


class History:
    """Each change is on disk when its call returns, and is false if it changed nothing."""

    def __init__(self, write: Writer) -> None:
        self._write = write
        self._stacks = _Stacks()
        self._recent: deque[tuple[float, Change, _Stacks]] = deque(maxlen=RECENT)

    async def record(self, edit: Callable[[Profile], Change]) -> Change:
        """Make a change with any of a profile's calls that gives one."""
        asked_at = perf_counter()

        def work(profile: Profile) -> Change:
            if change := edit(profile):
                self._note(asked_at, change, _Stacks((*self._stacks.done, change)))
            return change

        return await self._write(work)

    async def rate(self, film: Target, stars: float) -> Change:
        return await self.record(lambda profile: profile.rate(film, stars))

    async def nudge(self, film: Target, steps: int) -> Change:
        """Change a rating, if there is one, by half stars."""

        def edit(profile: Profile) -> Change:
            if stars := profile.marks(film).stars:
                return profile.rate(film, nudged(stars, steps))
            return profile.unrate(film)

        return await self.record(edit)

    async def unrate(self, film: Target) -> Change:
        return await self.record(lambda profile: profile.unrate(film))

    async def mark(self, film: Target, **changes: Any) -> Change:
        return await self.record(lambda profile: profile.mark(film, **changes))

    async def toggle(self, film: Target, flag: str) -> Change:
        """Flip `seen`, `watchlist` or `hidden`."""
        return await self.record(lambda p: p.set_flag(film, flag, not getattr(p.marks(film), flag)))

    async def undo(self) -> Change | None:
        return await self._revert_last(lambda stacks: stacks)

    async def redo(self) -> Change | None:
        return await self._revert_last(lambda stacks: _Stacks(stacks.undone, stacks.done))

    def take_back_since(self, profile: Profile, time: float) -> None:
        """Within a write: as if nothing had been done, undone or redone since that moment."""
        while self._recent and self._recent[-1][0] >= time:
            _, change, stacks = self._recent[-1]
            with suppress(OutdatedError):
                profile.revert(change)
            self._stacks = stacks
            self._recent.pop()

    async def _revert_last(self, facing: Callable[[_Stacks], _Stacks]) -> Change | None:
        """To redo is to undo with the two stacks swapped."""
        asked_at = perf_counter()

        def work(profile: Profile) -> Change | None:
            source, opposite = facing(self._stacks)
            if not source:
                return None
            try:
                change = profile.revert(source[-1])
            except OutdatedError:
                self._stacks = facing(_Stacks(source[:-1], opposite))
                raise
            self._note(asked_at, change, facing(_Stacks(source[:-1], (*opposite, change))))
            return change

        return await self._write(work)

    def _note(self, asked_at: float, change: Change, stacks: _Stacks) -> None:
        self._recent.append((asked_at, change, self._stacks))
        self._stacks = stacks
