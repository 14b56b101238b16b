"""Launch times in a pseudo-terminal (so not on Windows), beside a bare Textual app's.

MOVIEREC_HOME=... python -m benchmarks.app_launch
"""

import argparse
import os
import pty
import re
import select
import subprocess
import sys
import tempfile
import termios
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median

from benchmarks.scratch import scratch_home
from engine.core.home import HOME_VARIABLE

BARE = """
from textual.app import App
from textual.widgets import Input

class Bare(App):
    def compose(self):
        yield Input(placeholder="painted")

Bare().run()
"""
MOVIEREC = [str(Path(sys.executable).with_name("movierec"))]
FIVE_RATINGS = "".join(f"/{t}\r5" for t in ("toy story", "shrek", "aladdin", "babe", "up 2009"))
PATIENCE = 60
LIST = r"m 3 \x1b"
"""The number of a list's third row."""

Script = dict[str, tuple[str, str]]
"""By the name of a moment: the keys to type, and what the terminal then has to be sent."""


def timed(command: list[str], script: Script, **environment: str) -> dict[str, float]:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (36, 120))
    environment = {**os.environ, "TERM": "xterm-256color", **environment}
    started, moments = time.perf_counter(), {}
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    try:
        for moment, (keys, awaited) in script.items():
            os.write(ours, keys.encode())
            read_until(ours, awaited)
            moments[moment] = time.perf_counter() - started
    finally:
        process.terminate()
        with suppress(OSError):  # which comes once it has gone
            while os.read(ours, 65536):
                pass
        os.close(ours)
        process.wait()
    return moments


def read_until(terminal: int, awaited: str) -> None:
    output = b""
    while not re.search(awaited.encode(), output):
        if not select.select([terminal], [], [], PATIENCE)[0]:
            raise TimeoutError(f"The screen never showed {awaited!r}.")
        output = output[-200:] + os.read(terminal, 65536)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--first-runs", type=int, default=3)
    parser.add_argument("--posting", help="the path of Posting's program, to time it as well")
    options = parser.parse_args()
    launch = {
        "first paint": ("", "ibrary"),
        "search box shows what was typed": ("/alien", "alien"),
        "search results": ("", "Aliens"),
        "For you, with nothing saved": ("\rf", LIST),
    }
    returning = {
        "For you, as it was saved": ("", LIST),
        "a key acts on it": ("j+", "Rate it first"),
    }
    first_run = {
        "first run: first paint": ("", "ibrary"),
        "first run: five ratings stored": (FIVE_RATINGS, "5 ratings"),
        "first run: personal list": ("f", LIST),
        "first run: every model scored": ("m", "Global mean"),
    }
    runs = []
    with scratch_home(20) as sheet:
        for _ in range(options.runs):
            runs.append(timed([sys.executable, "-c", BARE], {"bare Textual": ("", "ainted")}))
            sheet.with_name("last-list.json").unlink(missing_ok=True)
            runs.append(timed(MOVIEREC, launch))
            runs.append(timed(MOVIEREC, returning))
            if options.posting:
                runs.append(timed([options.posting], {"Posting": ("", "Headers")}))
    for _ in range(options.first_runs):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            runs.append(timed(MOVIEREC, first_run, **{HOME_VARIABLE: empty}))
    seconds = defaultdict(list)
    for run in runs:
        for moment, value in run.items():
            seconds[moment].append(value)
    for moment, values in seconds.items():
        ratio = median(values) / median(seconds["bare Textual"])
        print(f"{moment:34} median {median(values):6.2f} s  {ratio:5.1f} x bare")


if __name__ == "__main__":
    main()
