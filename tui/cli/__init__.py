"""The command line."""

import gc
import io
import sys

from tui.cli.root import movierec


def main() -> None:
    # Importing torch makes a million lasting objects. Searching them for cycles, again and again
    # and once more at exit, would be a large part of a command's time.
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        movierec(prog_name="movierec")
    finally:
        gc.freeze()
