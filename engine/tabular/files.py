"""The bytes of a person's file, read and unpacked within limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import InputError, MovierecError

SIZE_LIMIT = 100_000_000
MOST_COLUMNS = 200
"""Those further to the right are not read."""
_WAY_OUT = "Check that it is the right file, or split it."


@dataclass(frozen=True)
class Limits:
    size: int = SIZE_LIMIT
    """Bytes of one file, or of what a zip or workbook unpacks to."""
    rows: int = 10_000_000

    def check_size(self, name: str, size: int) -> None:
        check_size(name, size, self.size)

    def check_rows(self, name: str, rows: int) -> None:
        if rows > self.rows:
            raise InputError(f"{name} holds more than the limit of {self.rows:,} rows. {_WAY_OUT}")


def check_size(name: str, size: int, limit: int = SIZE_LIMIT) -> None:
    if size > limit:
        raise InputError(f"{name} holds more than the limit of {limit / 1e6:g} MB. {_WAY_OUT}")


def read_file(path: Path, limit: int = SIZE_LIMIT) -> bytes:
    try:
        check_size(path.name, path.stat().st_size, limit)
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a pipe does not say its size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    check_size(path.name, len(data), limit)
    return data


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Turn the many ways in which a zip or workbook can be broken into one message."""
    try:
        yield
    except (MovierecError, MemoryError):
        raise
    except Exception as error:  # each decompressor and XML parser has errors of its own
        raise InputError(
            f"{name} is damaged, locked with a password, or neither a zip nor an xlsx workbook. "
            "Download it again, or save it as CSV."
        ) from error
