"""Files that appear whole or not at all."""

import os
import sys
import time
import uuid
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]
# Only Windows refuses to replace or delete a file that is open, and then as a lack of permission.
_SECONDS_FOR_READERS = 10 if sys.platform == "win32" else 0


def once_free(change: Callable[[], object]) -> None:
    """Replace or delete files, which an open app or a virus scanner may be reading just now."""
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            change()
            return
        time.sleep(0.02)
    change()


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """An empty private file to fill. It replaces `path` only once it is complete and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.touch(0o600)
        yield partial
        _sync(partial, os.O_RDWR)
        once_free(lambda: partial.replace(path))
        with suppress(OSError):  # Windows and some network disks cannot sync a folder
            _sync(path.parent, os.O_RDONLY)
    except OSError as error:
        if error.filename == str(partial):
            error.filename = str(path)  # the name that means something to the person
        raise
    finally:
        with suppress(OSError):  # a read-only disk refuses even this
            partial.unlink()


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    with atomic_path(path) as partial, partial.open("wb") as file:
        yield file


def _sync(path: Path, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # where fsync stops at the drive's cache
            import fcntl

            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def remove_partial_files(folder: Path) -> None:
    """Clear what a killed writer left. Only call it while no one else can write there."""
    for partial in folder.glob(".*.partial"):
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_writer(path) as file:
        file.write(text.encode())


def write_arrays(path: Path, arrays: Arrays) -> None:
    with atomic_writer(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
        return dict(archive)


def read_array_start(path: Path, name: str, count: int) -> NDArray[Any]:
    """The first elements of a flat array that `write_arrays` wrote, without reading the rest."""
    with zipfile.ZipFile(path) as archive, archive.open(f"{name}.npy") as file:
        np.lib.format.read_magic(file)
        _, _, dtype = np.lib.format.read_array_header_1_0(file)
        return np.frombuffer(file.read(count * dtype.itemsize), dtype)


def pack_lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    """Many one-line strings as one array, which loads far faster than an array of strings."""
    return np.frombuffer("".join(f"{line}\n" for line in lines).encode(), np.uint8)


def unpack_lines(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]


@contextmanager
def locked(path: Path, while_waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Hold a lock among processes. `while_waiting` is called twice a second until it is free."""
    from filelock import FileLock, Timeout  # slow to import, and only writers need it

    lock = FileLock(path)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            while_waiting()
    try:
        yield
    finally:
        lock.release()
