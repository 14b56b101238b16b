"""Makes Windows' standard streams and arguments act as they do on other systems."""

import errno
import io
import os
import sys
from pathlib import Path
from typing import cast

import click


def prepare_streams() -> None:
    # A file or a pipe would get the code page, which lacks the letters of most languages.
    if "PYTHONIOENCODING" not in os.environ:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
    # NUL claims to be a terminal, where nobody would answer a question. A console is no FileIO.
    if os.isatty(0) and isinstance(cast(io.BufferedReader, sys.stdin.buffer).raw, io.FileIO):
        sys.stdin = io.StringIO()


def is_closed_pipe(error: Exception) -> bool:
    """Windows reports a reader that has gone as an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return sys.platform == "win32" and is_invalid


class TypedPath(click.Path):
    """A path that may start with `~`, which Windows' shells pass on as it is."""

    def __init__(self, *, dir_okay: bool = True, readable: bool = True) -> None:
        super().__init__(dir_okay=dir_okay, readable=readable, path_type=Path)

    def convert(
        self,
        value: str | os.PathLike[str],
        param: click.Parameter | None,
        ctx: click.Context | None,
    ) -> str | bytes | os.PathLike[str]:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111
