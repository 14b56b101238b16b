"""The library file: safe across threads and processes, with every failure put in words.

It uses a rollback journal, not WAL, so that the library is always one file, which can be copied
and can be read from a read-only folder. The file is open only during a query or a transaction, so
each meets whatever is at the path by then, and Windows lets it be moved in between.
"""

import errno
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from engine.core.errors import (
    DamagedLibraryError,
    LibraryError,
    UnwritableLibraryError,
    describe,
)
from engine.core.home import make_private
from engine.core.storage import atomic_path, locked
from engine.library import schema
from engine.library.backup_folder import Backup, BackupFolder, Occasion
from engine.library.connection import (
    Patience,
    configure,
    connect,
    is_whole,
    migrated_copy,
    readable_format,
)

_QUICK_TO_COPY = 200_000
_SECONDS_BETWEEN_SLOW_COPIES = 60
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_DAMAGE_WITHOUT_A_CODE = ("no such table", "unsupported file format", "Could not decode")
_AS_ERRNO = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_READONLY: errno.EACCES,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_PERM: errno.EACCES,
}


class _Transaction(threading.local):
    connection: sqlite3.Connection | None = None


class Database:
    def __init__(self, path: Path, leaving: threading.Event | None = None) -> None:
        self.path = path
        self.backups = BackupFolder(path)
        self.patience = Patience(leaving)
        self._lock_file = path.with_name(".library.lock")
        self._transaction = _Transaction()
        self._checked: os.stat_result | None = None
        self._loss: DamagedLibraryError | None = None
        self._backed_up_at = time.monotonic()
        self._owes_backup = False
        with self._explaining():
            self.is_new = not path.exists() and self._create()
        for private in (path, self.backups.path):
            make_private(private)
        self.query("SELECT 1")

    def close(self) -> None:
        self.patience.ended.set()
        self._back_up()

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._explaining(), self._reading() as connection:
            return self.patience.run(lambda: connection.execute(sql, values).fetchall())

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction() as connection:
            connection.executemany(sql, rows)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """The queries inside it all see the library as it was at one moment."""
        with self._explaining(), self._reading() as connection, self._sharing(connection):
            if not connection.in_transaction:
                connection.execute("BEGIN")
            yield

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, with other writers waiting their turn. It joins one already open."""
        if self._transaction.connection:
            yield self._transaction.connection
            return
        with self._explaining(), self._locked() as connection, self._sharing(connection):
            if _is_old(connection):
                self._migrate(connection)
            yield connection
            self.patience.run(connection.commit)
            self._owes_backup |= connection.total_changes > 0
            is_quick = self.path.stat().st_size < _QUICK_TO_COPY
        if is_quick or time.monotonic() - self._backed_up_at > _SECONDS_BETWEEN_SLOW_COPIES:
            self._back_up()

    def overwrite(self, backup: Backup) -> Backup | None:
        """Take a backup's content in place. Gives a backup of what was here, if anything was."""
        with self._explaining():
            with self._locked() as connection:
                has_entries = connection.execute("SELECT 1 FROM entries LIMIT 1").fetchall()
                kept = self.backups.add(Occasion.RESTORE) if has_entries else None
            with (
                closing(connect(backup.path, "ro")) as stored,
                closing(migrated_copy(stored)) as source,
                self._opened() as target,
            ):
                self.patience.copy(source, target)
        self._owes_backup = True
        return kept

    def give_up(self) -> DamagedLibraryError:
        """Set the damaged file aside, unless another process just has, and word the way out."""
        if self._transaction.connection:
            self._transaction.connection.close()
        aside = self.path.with_stem(f"{self.path.stem}-damaged-{datetime.now():%Y%m%d-%H%M%S-%f}")
        where = ""
        with suppress(OSError), locked(self._lock_file):
            if self._checked and os.path.samestat(self._checked, self.path.stat()):
                self.path.rename(aside)
                where = f" and has been set aside as {aside}"
                _journal(self.path).rename(_journal(aside))
        self._loss = self._lost(f"is damaged{where}")
        return self._loss

    def _lost(self, how: str) -> DamagedLibraryError:
        backup = self.backups.best()
        if backup is None:
            way_out = "There is no backup, so the next start begins a new one."
            return DamagedLibraryError(f"The library {how}. {way_out}")
        way_out = f"`movierec restore` brings back {backup}."
        return DamagedLibraryError(f"The library {how}. {way_out}", backup.path)

    def _create(self) -> bool:
        """The file appears complete, so one that is empty or cut short can only be damaged."""
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with locked(self._lock_file):
            if self.path.exists():
                return False
            _journal(self.path).unlink(missing_ok=True)
            with atomic_path(self.path) as new, closing(connect(new)) as connection:
                connection.execute("PRAGMA journal_mode = MEMORY")
                schema.begin_library(connection)
        return True

    def _migrate(self, connection: sqlite3.Connection) -> None:
        backup = self.backups.add(Occasion.MIGRATION)
        try:
            schema.migrate(connection)
            self.patience.run(connection.commit)
        except sqlite3.OperationalError:
            backup.path.unlink()  # or each new attempt would leave another on a full disk
            raise
        self.patience.run(partial(connection.execute, "BEGIN IMMEDIATE"))

    def _back_up(self) -> None:
        # The change itself is safe by now, and must not be reported as failed.
        with suppress(OSError, LibraryError, sqlite3.DatabaseError):
            if self._owes_backup:
                with self._locked():
                    self.backups.add(Occasion.CHANGE)
                    self._owes_backup, self._backed_up_at = False, time.monotonic()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        found = self.path.stat()
        is_known = self._checked and os.path.samestat(found, self._checked) and not self._loss
        self._checked = found
        with closing(connect(self.path)) as connection:
            version = self.patience.run(partial(readable_format, connection, self.path))
            if version < 1 or not (is_known or self.patience.run(partial(is_whole, connection))):
                raise _DamageError
            self._loss = None
            self.patience.run(partial(configure, connection))
            yield connection

    @contextmanager
    def _locked(self) -> Iterator[sqlite3.Connection]:
        """Closing the connection takes back whatever was not committed."""
        with self._opened() as connection:
            self.patience.run(partial(connection.execute, "BEGIN IMMEDIATE"))
            yield connection

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        if self._transaction.connection:
            yield self._transaction.connection
            return
        with self._opened() as connection:
            is_old = partial(_is_old, connection)
            if self.patience.run(is_old):
                with suppress(UnwritableLibraryError), self.transaction():
                    pass
            if self.patience.run(is_old):  # on a full or read-only disk
                with closing(migrated_copy(connection)) as copy:
                    yield copy
            else:
                yield connection

    @contextmanager
    def _sharing(self, connection: sqlite3.Connection) -> Iterator[None]:
        outer, self._transaction.connection = self._transaction.connection, connection
        try:
            yield
        finally:
            self._transaction.connection = outer

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.DatabaseError) as error:
            raise self._explain(error) from error

    def _explain(self, error: OSError | sqlite3.DatabaseError) -> LibraryError:
        if self._checked and not os.path.lexists(self.path):
            return self._loss or self._lost(f"is missing from {self.path.parent}")
        extended = getattr(error, "sqlite_errorcode", 0)
        code = extended & 0xFF
        is_damage = code in _DAMAGE or str(error).startswith(_DAMAGE_WITHOUT_A_CODE)
        if is_damage or isinstance(error, _DamageError):
            return self.give_up()
        if extended == sqlite3.SQLITE_READONLY_DBMOVED:
            return LibraryError("The library was replaced in the middle of a change. Try again.")
        if code in _AS_ERRNO:
            error = OSError(_AS_ERRNO[code], os.strerror(_AS_ERRNO[code]), self.path)
        if isinstance(error, OSError):
            return UnwritableLibraryError(describe(error))
        kind = UnwritableLibraryError if code == sqlite3.SQLITE_IOERR else LibraryError
        return kind(f"Cannot use {self.path}: {error}. Check the disk, and try again.")


class _DamageError(sqlite3.DatabaseError):
    """Damage that SQLite itself raises no error for."""


def _is_old(connection: sqlite3.Connection) -> bool:
    return schema.format_of(connection) < schema.FORMAT_VERSION


def _journal(library: Path) -> Path:
    return library.with_name(f"{library.name}-journal")
