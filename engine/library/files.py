"""The files around the library: its automatic backups, and damaged copies that were set aside."""

import os
import time
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

from engine.core.storage import atomic_writer, remove_partial_files
from engine.library.schema import empty_library

_DAYS_KEPT = 7
_QUICK_TO_COPY = 1_000_000
_SECONDS_BETWEEN_SLOW_COPIES = 60


def create(library: Path) -> None:
    """The file appears complete, so one that is empty or cut short can only be damaged."""
    library.parent.mkdir(parents=True, exist_ok=True)
    with _lock(library):
        if not library.exists():
            _journal(library).unlink(missing_ok=True)
            with atomic_writer(library) as file:
                file.write(empty_library())


def is_backup_due(library: Path) -> bool:
    """After every change while the library is small, and once a minute when it is large."""
    backup = _todays_backup(library)
    if library.stat().st_size < _QUICK_TO_COPY or not backup.exists():
        return True
    copied = backup.stat()
    waited = time.time() - copied.st_mtime > _SECONDS_BETWEEN_SLOW_COPIES
    return waited or copied.st_size < _QUICK_TO_COPY


def write_backup(library: Path, content: bytes) -> None:
    if not _todays_backup(library).exists():
        remove_partial_files(_backups(library))
    with atomic_writer(_todays_backup(library)) as file:
        file.write(content)
    for old in _daily_backups(library)[:-_DAYS_KEPT]:
        old.unlink(missing_ok=True)


def keep_before_removal(library: Path, content: bytes) -> Path:
    """The day's backup is about to lose the profile too."""
    path = _backups(library) / "before-removing-a-profile.sqlite3"
    with atomic_writer(path) as file:
        file.write(content)
    return path


def latest_backup(library: Path) -> Path | None:
    """The backup that was rescued when the library was found damaged, or else the newest."""
    backups = sorted(_backups(library).glob("rescued-*")) or _daily_backups(library)
    return backups[-1] if backups else None


def set_aside(library: Path, opened: os.stat_result) -> Path | None:
    """Move a damaged library out of the way, unless another process just has."""
    with _lock(library):
        if not library.exists() or not os.path.samestat(opened, library.stat()):
            return None
        # Under its daily name, the next change would overwrite it with a nearly empty library.
        for backup in _daily_backups(library)[-1:]:
            backup.rename(backup.with_name(f"rescued-{_now()}.sqlite3"))
        aside = spare_name(library, "damaged")
        if _journal(library).exists():
            _journal(library).rename(_journal(aside))
        return library.rename(aside)


def retire(backup: Path) -> None:
    """Keep a rescued backup that has been restored, but offer it no more."""
    if backup.name.startswith("rescued-"):
        backup.rename(backup.with_name(backup.name.replace("rescued", "restored")))


def spare_name(library: Path, reason: str) -> Path:
    return library.with_stem(f"{library.stem}-{reason}-{_now()}")


def saved_at(backup: Path) -> str:
    return f"{datetime.fromtimestamp(backup.stat().st_mtime):%Y-%m-%d %H:%M}"


def _now() -> str:
    return f"{datetime.now():%Y%m%d-%H%M%S-%f}"


def _backups(library: Path) -> Path:
    return library.with_name("backups")


def _todays_backup(library: Path) -> Path:
    return _backups(library) / f"daily-{datetime.now():%Y-%m-%d}.sqlite3"


def _daily_backups(library: Path) -> list[Path]:
    return sorted(_backups(library).glob("daily-*"))


def _journal(library: Path) -> Path:
    return library.with_name(f"{library.name}-journal")


def _lock(library: Path) -> AbstractContextManager[object]:
    from filelock import FileLock  # slow to import, and seldom needed

    return FileLock(library.with_name(".library.lock"))
