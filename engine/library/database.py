"""The SQLite connection: safe across threads and processes, with every failure put in words.

It uses a rollback journal, not WAL, so that the library is always one file, which can be copied
and can be read from a read-only folder.
"""

import errno
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from engine.core.errors import (
    DamagedLibraryError,
    LibraryError,
    UnwritableLibraryError,
    describe_os_error,
)
from engine.library import files
from engine.library.schema import FORMAT_VERSION

_SECONDS_TO_WAIT = 60
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_DAMAGE_WITHOUT_A_CODE = ("no such table", "unsupported file format", "Could not decode")
_AS_ERRNO = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_READONLY: errno.EACCES,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_PERM: errno.EACCES,
}


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?mode={mode}",
        uri=True,
        isolation_level=None,
        timeout=_SECONDS_TO_WAIT,
        check_same_thread=False,
    )


def is_sound(connection: sqlite3.Connection, path: Path) -> bool:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise LibraryError(
            f"{path} was written by a newer movierec and has been left as it is. "
            "Upgrade movierec to open it."
        )
    return (
        version == FORMAT_VERSION
        and connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        and bool(connection.execute("SELECT 1 FROM profiles").fetchall())
    )


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._guard():
            if not path.exists():
                files.create(path)
            self._opened = path.stat()
            self._connection = connect(path)
            try:
                if not is_sound(self._connection, path):
                    raise self.give_up()
            except LibraryError:
                self.close()
                raise
            self._connection.execute("PRAGMA foreign_keys = ON")
            # Spilling would lock readers out for the whole of a large import.
            self._connection.execute("PRAGMA cache_spill = OFF")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._guard():
            return self._connection.execute(sql, values).fetchall()

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._guard():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, with other writers waiting their turn. It joins one already open."""
        with self._guard():
            if self._connection.in_transaction:
                yield
                return
            changes = self._connection.total_changes
            try:
                self._connection.execute("BEGIN IMMEDIATE")
                yield
                self._connection.commit()
            except BaseException:
                with suppress(sqlite3.ProgrammingError):  # closed, on finding damage
                    self._connection.rollback()
                raise
            if self._connection.total_changes != changes:
                self._back_up()

    def overwrite(self, source: sqlite3.Connection) -> None:
        """Take another library's content, in place, so that other processes see it too."""
        with self._guard():
            source.backup(self._connection)

    def snapshot(self) -> bytes:
        with self._guard():
            return self._connection.serialize()

    def give_up(self) -> DamagedLibraryError:
        """Set the damaged file aside, and word the way out."""
        self.close()
        aside = files.set_aside(self.path, self._opened)
        backup = files.latest_backup(self.path)
        way_out = (
            f"`movierec restore` brings back the backup of {files.saved_at(backup)}."
            if backup
            else "There is no backup, so the next start begins a new one."
        )
        where = f" as {aside}" if aside else ""
        message = f"The library is damaged and has been set aside{where}. {way_out}"
        return DamagedLibraryError(message, backup)

    def _back_up(self) -> None:
        # The change itself is safe by now, and must not be reported as failed.
        with suppress(OSError, LibraryError):
            if files.is_backup_due(self.path):
                files.write_backup(self.path, self.snapshot())

    @contextmanager
    def _guard(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except OSError as error:
                raise LibraryError(describe_os_error(error)) from error
            except sqlite3.DatabaseError as error:
                raise self._explain(error) from error

    def _explain(self, error: sqlite3.DatabaseError) -> LibraryError:
        extended = getattr(error, "sqlite_errorcode", 0)
        code = extended & 0xFF
        if code in _DAMAGE or str(error).startswith(_DAMAGE_WITHOUT_A_CODE):
            return self.give_up()
        if code == sqlite3.SQLITE_BUSY:
            return LibraryError("Another program is keeping the library busy. Close it and retry.")
        if code in _AS_ERRNO and extended != sqlite3.SQLITE_READONLY_DBMOVED:
            number = _AS_ERRNO[code]
            cause = OSError(number, os.strerror(number), self.path)
            return UnwritableLibraryError(describe_os_error(cause))
        return LibraryError(
            f"Cannot use {self.path}: {error}. Check that the disk has room, and start again."
        )
