"""The bytes of a person's file: read within a limit, unpacked and decoded."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.core.errors import InputError, MovierecError

SIZE_LIMIT = 100_000_000
"""Bytes of one file, or of what a zip or workbook unpacks to."""
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_file(path: Path, limit: int = SIZE_LIMIT) -> bytes:
    try:
        check_size(path.name, path.stat().st_size, limit)
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a pipe does not say its size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    check_size(path.name, len(data), limit)
    return data


def check_size(name: str, size: int, limit: int = SIZE_LIMIT) -> None:
    if size > limit:
        raise InputError(
            f"{name} holds more than the limit of {limit / 1e6:g} MB. "
            "Check that it is the right file, or split it."
        )


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def decode(data: bytes) -> str:
    """The text of a file, or nothing if it is not text."""
    from charset_normalizer import from_bytes

    # Lists of titles look like noise to the detector, so its opinion of the text is not asked.
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    best = min(fitting, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    return unicodedata.normalize("NFC", str(best or "")).lstrip("\ufeff")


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
