"""Opening a library file or one of its backups, and waiting for one's turn at it."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from engine.core.errors import LibraryError
from engine.library.schema import FORMAT_VERSION, format_of, migrate

T = TypeVar("T")

SECONDS_TO_WAIT = 60
# Nothing interrupts SQLite's own wait, so it is kept short and repeated.
_SECONDS_AT_A_TIME = 0.1
_BUSY = "Another program is keeping the library busy. Close it and retry."
_SETTINGS = """
    PRAGMA foreign_keys = ON;
    PRAGMA synchronous = EXTRA;  -- also syncs the folder, once the journal is deleted
    PRAGMA fullfsync = ON;
    PRAGMA cache_spill = OFF;  -- or readers would be locked out for all of a large import
"""


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    # With its slashes escaped too, the server of a UNC path is not taken for a URI's authority.
    address = f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode={mode}"
    return sqlite3.connect(address, timeout=_SECONDS_AT_A_TIME, uri=True, isolation_level=None)


def configure(connection: sqlite3.Connection) -> None:
    connection.executescript(_SETTINGS)


def readable_format(connection: sqlite3.Connection, path: Path) -> int:
    version = format_of(connection)
    if version > FORMAT_VERSION:
        raise LibraryError(
            f"{path} was written by a newer movierec and has been left as it is. "
            "Upgrade movierec to open it."
        )
    return version


def is_whole(connection: sqlite3.Connection) -> bool:
    checked = connection.execute("PRAGMA quick_check(1)").fetchall()
    return checked == [("ok",)] and bool(connection.execute("SELECT 1 FROM profiles").fetchall())


def migrated_copy(source: sqlite3.Connection) -> sqlite3.Connection:
    """In memory, in today's format."""
    copy = sqlite3.connect(":memory:", isolation_level=None)
    source.backup(copy)
    migrate(copy)
    return copy


class Patience:
    """A wait for another program, which Ctrl-C or another thread can end."""

    def __init__(self, ended: threading.Event | None = None) -> None:
        self.ended = ended or threading.Event()

    def run(self, attempt: Callable[[], T]) -> T:
        deadline = time.monotonic() + SECONDS_TO_WAIT
        while True:
            try:
                return attempt()
            except sqlite3.OperationalError as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
                if self.ended.is_set() or time.monotonic() > deadline:
                    raise LibraryError(_BUSY) from error

    def copy(self, source: sqlite3.Connection, target: sqlite3.Connection) -> None:
        def give_way(status: int, remaining: int, total: int) -> None:
            if status == sqlite3.SQLITE_BUSY:  # left alone, it would try for ever
                busy = sqlite3.OperationalError(_BUSY)
                busy.sqlite_errorcode = status
                raise busy

        self.run(lambda: source.backup(target, progress=give_way))
