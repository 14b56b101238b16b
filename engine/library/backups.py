"""Going back to a backup of the library."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import DamagedLibraryError, LibraryError
from engine.library.backup_folder import Backup, BackupFolder
from engine.library.database import Database


@dataclass(frozen=True)
class Restored:
    summary: str
    replaced: Path | None
    """A backup of the library that was in use, unless it was empty."""


def restore(library: Path, path: Path | None = None) -> Restored:
    """Put a backup in the library's place: by default the latest that is sound."""
    backup = Backup.at(path) if path else BackupFolder(library).best()
    if backup is None:
        raise LibraryError("There is no sound backup. One is made whenever the library changes.")
    if backup.path.resolve() == library.resolve():
        raise LibraryError(f"{path} is the library itself. Name one of its backups.")
    if not backup.holdings:
        raise LibraryError(
            f"{path} is missing, damaged, no library or from a newer movierec. "
            "`movierec restore --list` shows the backups."
        )
    summary = f"Restored {backup}."
    try:
        replaced = _overwrite(library, backup)
    except DamagedLibraryError:
        replaced = _overwrite(library, backup)  # the damaged one has just been set aside
    return Restored(summary, replaced.path if replaced else None)


def _overwrite(library: Path, backup: Backup) -> Backup | None:
    with closing(Database(library)) as database:
        return database.overwrite(backup)
