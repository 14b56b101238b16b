"""The real program in a real terminal, which is interrupted or closed while it trains."""

import os
import select
import time
from contextlib import suppress

import psutil
import pytest

from tests.faults.work import QUICK

pty = pytest.importorskip("pty")
SECONDS_OF_PATIENCE = 120
CONTROL_C, CONTROL_Q = b"\x03", b"\x11"
TAKE_THE_TERMINAL = "import os; os.login_tty(os.dup(0))"
# Any process that saves a model stops halfway through the file, the worst moment to be ended.
STALL = """
import os, sys, time
sync = os.fsync
def stall(file):
    if "torch" in sys.modules:
        open(os.path.join(os.path.dirname(__file__), "stalled"), "w").close()
        while True:
            time.sleep(0.01)
    sync(file)
os.fsync = stall
"""


class Terminal:
    def __init__(self, spawn, *arguments):
        self._screen, device = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), device)
        self.process = spawn(*arguments, prelude=TAKE_THE_TERMINAL, **streams)
        os.close(device)
        self.shown = b""

    def until(self, condition):
        deadline = time.monotonic() + SECONDS_OF_PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.shown[-2000:]
            time.sleep(0.02)
            self._read()

    def _read(self):
        if self._screen is not None and select.select([self._screen], [], [], 0)[0]:
            with suppress(OSError):  # the program has gone
                self.shown += os.read(self._screen, 1 << 16)

    def type(self, keys):
        os.write(self._screen, keys)

    def close(self):
        if self._screen is not None:
            os.close(self._screen)
            self._screen = None


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("command", "keys"),
    [(["train"], CONTROL_C), (["train"], None), ([], CONTROL_Q), ([], None)],
    ids=[
        "Ctrl-C in train",
        "train's terminal closed",
        "Ctrl-Q in the app",
        "app's terminal closed",
    ],
)
def test_nothing_is_left_running_or_half_written(
    run, spawn, home, tmp_path, monkeypatch, command, keys
):
    run("rate", "Film 1", 4)
    (tmp_path / "sitecustomize.py").write_text(STALL)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    terminal = Terminal(spawn, *command)
    family = [psutil.Process(terminal.process.pid)]
    try:
        terminal.until((tmp_path / "stalled").exists)
        assert list(home.root.rglob("*.partial"))
        family += family[0].children(recursive=True)
        terminal.type(keys) if keys else terminal.close()
        terminal.until(lambda: all(map(is_gone, family)))
    finally:
        terminal.close()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        terminal.process.wait()
    assert b"Traceback" not in terminal.shown
    assert not list(home.root.rglob("*.partial"))
    run("train", *QUICK)
    assert [film["stars"] for film in run.json("ratings")] == [4]
    assert run.json("recommend")


def test_sigterm_gives_the_terminal_back(spawn):
    terminal = Terminal(spawn)
    terminal.until(lambda: b"ibrary" in terminal.shown)
    terminal.process.terminate()
    terminal.until(lambda: b"\x1b[?1049l" in terminal.shown)
    terminal.until(lambda: terminal.process.poll() is not None)
    terminal.close()
    assert terminal.process.returncode == 143


def test_an_import_shows_its_progress_on_a_terminal(spawn, tmp_path):
    sheet = tmp_path / "films.csv"
    sheet.write_text("Title,Year,Rating\nUp,2009,4\n")
    terminal = Terminal(spawn, "import", str(sheet))
    terminal.until(lambda: b"1 matched" in terminal.shown)
    assert terminal.process.wait() == 0
    terminal.close()
    assert b"Reading films" in terminal.shown  # the starter, on first use
    assert b"Matching" in terminal.shown
