"""The library's backups: what each holds, which to keep, and which to go back to.

A backup is never written over. They are numbered, so no clock decides which is the latest.
"""

import re
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from operator import ge
from pathlib import Path
from typing import NamedTuple

from engine.core.errors import LibraryError
from engine.core.storage import atomic_path, remove_partial_files
from engine.core.text import count
from engine.library.connection import connect, is_whole, readable_format

_DAYS_KEPT = 7
_MOST_FULLER_KEPT = 20
_UNREADABLE = (OSError, sqlite3.DatabaseError, LibraryError)
_NAME = re.compile(r"(\d+)-(\d{4}-\d\d-\d\d)-([a-z-]+)")
_ENTRIES = """
    SELECT name, count(stars), total(seen + watchlist + hidden + not_seen)
    FROM profiles LEFT JOIN entries ON profile_id = profiles.id GROUP BY profiles.id"""
_VIEWINGS = """
    SELECT name, count(*), total(note != '') FROM viewings
    JOIN entries ON entries.id = entry_id JOIN profiles ON profiles.id = profile_id GROUP BY name"""


class Occasion(StrEnum):
    """Only those made after a change are ever removed."""

    CHANGE = "after-a-change"
    MIGRATION = "before-upgrading"
    REMOVAL = "before-removing-a-profile"
    RESTORE = "before-restoring"


class Tally(NamedTuple):
    ratings: int
    marks: int
    viewings: int = 0
    notes: int = 0

    def covers(self, other: "Tally") -> bool:
        # A rating or a viewing takes the place of a mark, as when a saved film is watched.
        kept = (self.ratings, self.viewings, self.notes, sum(self))
        return all(map(ge, kept, (other.ratings, other.viewings, other.notes, sum(other))))

    def __str__(self) -> str:
        counts = {"rating": self.ratings, "viewing": self.viewings, "list mark": self.marks}
        parts = [count(n, noun) for noun, n in counts.items() if n]
        return ", ".join(parts) or "nothing"


@dataclass(frozen=True)
class Holdings:
    lineage: int
    profiles: Mapping[str, Tally]

    @property
    def total(self) -> int:
        return sum(map(sum, self.profiles.values()))

    def covers(self, other: "Holdings") -> bool:
        """Whether it is the same library, with at least as much for each person."""
        return self.lineage == other.lineage and all(
            name in self.profiles and self.profiles[name].covers(tally)
            for name, tally in other.profiles.items()
        )

    def __str__(self) -> str:
        return "; ".join(f"{name}: {tally}" for name, tally in self.profiles.items())


@dataclass(frozen=True)
class Backup:
    path: Path
    number: int = 0
    """0 for a copy by hand or by movierec 0.1.0."""
    day: str = ""
    occasion: str = ""

    @classmethod
    def at(cls, path: Path) -> "Backup":
        named = _NAME.fullmatch(path.stem)
        return cls(path, int(named[1]), named[2], named[3]) if named else cls(path)

    @cached_property
    def holdings(self) -> Holdings | None:
        """None if it is missing, damaged or no library."""
        with suppress(*_UNREADABLE), closing(connect(self.path, "ro")) as connection:
            return self.counted if is_whole(connection) else None
        return None

    @property
    def counted(self) -> Holdings | None:
        """The same without reading every page, so some damage goes unnoticed."""
        with suppress(*_UNREADABLE):
            status = self.path.stat()
            return _counted(self.path, status.st_size, status.st_mtime_ns)
        return None

    @property
    def name(self) -> str:
        return str(self.number or self.path.name)

    @property
    def saved_at(self) -> str:
        return f"{datetime.fromtimestamp(self.path.stat().st_mtime):%Y-%m-%d %H:%M}"

    def __str__(self) -> str:
        return f"the backup of {self.saved_at} ({self.holdings or 'damaged'})"


@lru_cache(maxsize=256)
def _counted(path: Path, *version: int) -> Holdings:
    with closing(connect(path, "ro")) as connection:
        format = readable_format(connection, path)
        counts = {name: list(map(int, rest)) for name, *rest in connection.execute(_ENTRIES)}
        lineage = 0
        if format > 1:
            for name, *rest in connection.execute(_VIEWINGS):
                counts[name] += map(int, rest)
            (lineage,) = connection.execute("SELECT max(token) FROM lineage").fetchone()
    return Holdings(lineage, {name: Tally(*each) for name, each in counts.items()})


class BackupFolder:
    def __init__(self, library: Path) -> None:
        self._library = library
        self.path = library.with_name("backups")

    def backups(self) -> list[Backup]:
        """The oldest first. Of those without a number, the fullest counts as the latest."""
        return sorted(
            self._by_number(), key=lambda each: (each.number, each.number or _total(each))
        )

    def named(self, given: Path) -> Path:
        """The backup that goes by that number or file name, or else that path."""
        known = (each.path for each in self.backups() if str(given) in (each.name, each.path.name))
        return next(known, given)

    def best(self) -> Backup | None:
        """The latest sound one. If a new library was begun after a loss, that of the fuller."""
        latest: dict[int, Backup] = {}
        for backup in self.backups():
            if backup.holdings:
                latest[backup.holdings.lineage] = backup
        # One that ends in a restore was given up on purpose.
        return max(
            latest.values(),
            key=lambda last: (last.occasion != Occasion.RESTORE, _total(last), last.number),
            default=None,
        )

    def add(self, occasion: Occasion) -> Backup:
        """Copy what has been committed. The caller holds the library's write lock."""
        self.path.mkdir(0o700, exist_ok=True)
        remove_partial_files(self.path)
        earlier = self._by_number()
        number = max((backup.number for backup in earlier), default=0) + 1
        path = self.path / f"{number:06}-{date.today()}-{occasion}.sqlite3"
        with atomic_path(path) as partial, closing(connect(self._library)) as library:
            # Unlike a copy of the pages, this fails on damage instead of passing it on.
            library.execute("VACUUM INTO ?", [str(partial)])
        added = Backup.at(path)
        if occasion == Occasion.CHANGE and (held := added.counted):
            for backup in _spare(earlier, added, held):
                with suppress(OSError):  # on Windows, while someone is reading it
                    backup.path.unlink()
        return added

    def _by_number(self) -> list[Backup]:
        backups = map(Backup.at, sorted(self.path.glob("*.sqlite3")))
        return sorted(backups, key=lambda each: each.number)


def _total(backup: Backup) -> int:
    return backup.holdings.total if backup.holdings else 0


def _spare(earlier: Sequence[Backup], added: Backup, held: Holdings) -> list[Backup]:
    """Those that are not the last of a recent day, and that another which stays covers."""
    routine = [backup for backup in (*earlier, added) if backup.occasion == Occasion.CHANGE]
    last_of_days = [list(backups)[-1] for _, backups in groupby(routine, lambda each: each.day)]
    spare, steps = [], []
    for backup in routine:
        if backup not in last_of_days[-_DAYS_KEPT:] and (counted := backup.counted):
            if held.covers(counted):
                spare.append(backup)
            elif counted.lineage == held.lineage:
                steps.append((backup, counted))
    # Many removals in a row leave a backup each. The one most like its predecessor goes.
    if len(steps) > _MOST_FULLER_KEPT:
        gaps = {
            backup: older.total - newer.total
            for (_, older), (backup, newer) in pairwise(steps)
            if older.covers(newer)
        }
        spare += sorted(gaps, key=gaps.__getitem__)[:1]
    return spare
