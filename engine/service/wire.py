"""The messages between the app and its own child processes: a length, then a pickle."""

import pickle
import struct
from dataclasses import dataclass

HEADER = struct.Struct("!Q")
SECONDS_TO_TIDY_UP = 2.0
"""How long a child may go on once its input has ended."""


@dataclass(frozen=True)
class Failure:
    """A call raised an error. The message is fit to show."""

    message: str


def encode(message: object) -> bytes:
    body = pickle.dumps(message)
    return HEADER.pack(len(body)) + body
