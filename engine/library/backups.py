"""Going back to a backup of the library."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import DamagedLibraryError, LibraryError
from engine.core.storage import atomic_writer
from engine.library import files
from engine.library.database import Database, connect, is_sound


@dataclass(frozen=True)
class Restored:
    saved_at: str
    replaced: Path | None
    """Where the library that was in use has been kept, unless it was empty."""


def restore(library: Path, backup: Path | None = None) -> Restored:
    """Put a backup, by default the latest, in the library's place."""
    with closing(_open_sound(library)) as database:
        latest = files.latest_backup(library)
        backup = backup or latest
        if backup is None:
            raise LibraryError("There is no backup yet. One is made whenever the library changes.")
        if backup.resolve() == library.resolve():
            raise LibraryError(f"{backup} is the library itself. Name one of its backups.")
        _check(backup)
        restored = Restored(files.saved_at(backup), _keep_copy(database))
        with closing(connect(backup, "ro")) as source:
            database.overwrite(source)
        if backup == latest:
            files.retire(backup)
        files.write_backup(library, database.snapshot())
    return restored


def _open_sound(library: Path) -> Database:
    try:
        return Database(library)
    except DamagedLibraryError:
        return Database(library)  # the damaged one has just been set aside


def _check(backup: Path) -> None:
    with suppress(sqlite3.DatabaseError), closing(connect(backup, "ro")) as source:
        if is_sound(source, backup):
            return
    raise LibraryError(f"{backup} is missing, damaged or no library. Name another backup.")


def _keep_copy(database: Database) -> Path | None:
    if not database.query("SELECT 1 FROM entries LIMIT 1"):
        return None
    copy = files.spare_name(database.path, "replaced")
    with atomic_writer(copy) as file:
        file.write(database.snapshot())
    return copy
