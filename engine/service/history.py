"""Changes to a profile that can be undone and redone."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from engine.catalogue.film import Film
from engine.core.stars import HIGHEST, LOWEST, STEP

if TYPE_CHECKING:
    from engine.library.entry import Entry, Marks
    from engine.library.profile import Profile, Target

    Subject = Film | Entry
    """An entry stands for a film that may be outside the catalogue."""
    Write = Callable[[Target], None]


T = TypeVar("T")


class Writer(Protocol):
    def __call__(self, work: Callable[[Profile], T], /) -> Awaitable[T]: ...


@dataclass(frozen=True)
class Change:
    subject: Subject
    before: Marks
    after: Marks


class History:
    """Each change is on disk when its call returns."""

    def __init__(self, profile: Profile, write: Writer) -> None:
        self._profile = profile
        self._in_turn = write
        self._done: list[Change] = []
        self._undone: list[Change] = []

    def marks(self, subject: Subject) -> Marks:
        return self._profile.marks(_target(subject))

    async def rate(self, subject: Subject, stars: float) -> None:
        await self._record(subject, partial(self._profile.rate, stars=stars))

    async def nudge(self, subject: Subject, steps: int) -> None:
        """Change a rating, if there is one, by half stars."""

        def write(target: Target) -> None:
            if stars := self._profile.marks(target).stars:
                self._profile.rate(target, min(max(stars + steps * STEP, LOWEST), HIGHEST))

        await self._record(subject, write)

    async def unrate(self, subject: Subject) -> None:
        await self._record(subject, self._profile.unrate)

    async def mark(self, subject: Subject, **changes: Any) -> None:
        await self._record(subject, partial(self._profile.mark, **changes))

    async def toggle(self, subject: Subject, mark: str) -> bool:
        """Flip `seen`, `watchlist` or `hidden`, and say whether it is now set."""
        setting = not getattr(self.marks(subject), mark)
        await self._record(subject, partial(self._profile.set_flag, flag=mark, is_set=setting))
        return setting

    async def undo(self) -> Change | None:
        return await self._take_back(self._done, self._undone)

    async def redo(self) -> Change | None:
        return await self._take_back(self._undone, self._done)

    async def _take_back(self, source: list[Change], opposite: list[Change]) -> Change | None:
        """Only what the change touched, so that a command's later edit to another mark stays."""
        if not source:
            return None
        change = source[-1]
        touched = dict(asdict(change.before).items() - asdict(change.after).items())
        await self._write(change.subject, partial(self._profile.mark, **touched))
        source.pop()
        opposite.append(Change(change.subject, change.after, change.before))
        return change

    async def _record(self, subject: Subject, write: Write) -> None:
        change = await self._write(subject, write)
        if change.after != change.before:
            self._done.append(change)
            self._undone.clear()

    async def _write(self, subject: Subject, write: Write) -> Change:
        def change(profile: Profile) -> Change:
            before = self.marks(subject)
            write(_target(subject))
            return Change(subject, before, self.marks(subject))

        return await self._in_turn(change)


def _target(subject: Subject) -> Target:
    return subject.movie_id if isinstance(subject, Film) else subject
