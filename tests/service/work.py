"""Functions for a child process to run."""

import os
import sys
import time
from pathlib import Path

from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.core.storage import atomic_writer


def chatter():
    print("noise on standard output", flush=True)
    return os.getpid()


def read_standard_input():
    return sys.stdin.read()


def refuse():
    raise InputError("Give a number.")


def crash():
    raise ZeroDivisionError("a bug")


def note(path, word, wait_for=None):
    with Path(path).open("a") as file:
        file.write(word)
    while wait_for and not Path(wait_for).exists():
        time.sleep(0.01)
    return word


def write_for_ever(path, on_progress):
    with atomic_writer(Path(path)):
        on_progress(Progress("Writing", 0.5))
        while True:
            time.sleep(0.01)
