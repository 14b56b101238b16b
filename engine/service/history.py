"""Changes to a profile that can be undone and redone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from engine.catalogue.film import Film

if TYPE_CHECKING:
    from engine.library.entry import Entry, Marks
    from engine.library.profile import Profile

    Subject = Film | Entry
    """An entry stands for a film that may be outside the catalogue."""


@dataclass(frozen=True)
class Change:
    subject: Subject
    before: Marks
    after: Marks


class History:
    def __init__(self, profile: Profile, on_change: Callable[[], None]) -> None:
        self._profile = profile
        self._on_change = on_change
        self._done: list[Change] = []
        self._undone: list[Change] = []

    def marks(self, subject: Subject) -> Marks:
        return self._profile.marks(_target(subject))

    def rate(self, subject: Subject, stars: float) -> None:
        with self._recording(subject):
            self._profile.rate(_target(subject), stars)

    def unrate(self, subject: Subject) -> None:
        with self._recording(subject):
            self._profile.unrate(_target(subject))

    def mark(self, subject: Subject, **changes: Any) -> None:
        with self._recording(subject):
            self._profile.mark(_target(subject), **changes)

    def toggle(self, subject: Subject, mark: str) -> bool:
        """Flip `seen`, `watchlist` or `hidden`, and say whether it is now set."""
        setting = not getattr(self.marks(subject), mark)
        implied = {"watchlist": False, "not_seen": False} if setting and mark == "seen" else {}
        self.mark(subject, **{mark: setting}, **implied)
        return setting

    def undo(self) -> Change | None:
        if not self._done:
            return None
        change = self._done[-1]
        self._restore(change.subject, change.after, change.before)
        self._undone.append(self._done.pop())
        return change

    def redo(self) -> Change | None:
        if not self._undone:
            return None
        change = self._undone[-1]
        self._restore(change.subject, change.before, change.after)
        self._done.append(self._undone.pop())
        return change

    @contextmanager
    def _recording(self, subject: Subject) -> Iterator[None]:
        self._profile.refresh()
        before = self.marks(subject)
        yield
        if (after := self.marks(subject)) != before:
            self._done.append(Change(subject, before, after))
            self._undone.clear()
        self._on_change()

    def _restore(self, subject: Subject, old: Marks, new: Marks) -> None:
        """Only what the change touched, so that a command's later edit to another mark stays."""
        touched = dict(asdict(new).items() - asdict(old).items())
        self._profile.mark(_target(subject), **touched)
        self._on_change()


def _target(subject: Subject) -> int | Entry:
    return subject.movie_id if isinstance(subject, Film) else subject
