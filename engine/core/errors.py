"""The one family of errors. Each message names the cause and the way out, fit to show as it is."""

import errno
from pathlib import Path


class MovierecError(Exception):
    """Something that the person can put right."""


class InputError(MovierecError, ValueError):
    """A rating, film, name or option that makes no sense."""


class NeedlessError(InputError):
    """A change that asks for what is so already."""


class OutdatedError(InputError):
    """A change to something that has since been changed or removed elsewhere."""


class OccupiedError(InputError):
    """A file that exists, and that is replaced only if the person says so."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} exists. Choose another name, or replace it with --force.")
        self.path = path


class DatasetError(MovierecError):
    """A data set that is missing or cannot be read."""


class LibraryError(MovierecError):
    """A library file that cannot be used."""


class DamagedLibraryError(LibraryError):
    """A library that is missing, or damaged and set aside. `backup` can take its place."""

    def __init__(self, message: str, backup: Path | None = None) -> None:
        super().__init__(message)
        self.backup = backup


class UnwritableLibraryError(LibraryError):
    """A library on a full or read-only disk. It can still be read."""


class DivergedError(InputError):
    """Training gave scores that are not numbers."""


class DeviceError(MovierecError):
    """A device that this computer does not have."""


class WorkerError(MovierecError):
    """A background process that died."""


EXPECTED = (MovierecError, OSError)
"""The errors that are shown to the person. Any other is a bug."""


def describe(error: MovierecError | OSError) -> str:
    """The cause and the way out, fit to show as it is."""
    if not isinstance(error, OSError):
        return str(error)
    cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space, or set MOVIEREC_HOME to a folder on another."
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        return f"{cause}. Change the permissions, or set MOVIEREC_HOME to a writable folder."
    return f"{cause}. Check the path and try again."
