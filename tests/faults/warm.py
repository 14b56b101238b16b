"""Importing this loads all that commands load late, so that a forked process starts at once."""

import os
import tempfile
from pathlib import Path

import pytest  # noqa: F401  a new process runs the test runner's script again
import torch

from engine.core.home import HOME_VARIABLE
from tests.cli.conftest import Shell
from tests.faults.work import QUICK, rating, write_release

torch.set_num_threads(1)  # threads do not survive a fork
with tempfile.TemporaryDirectory() as scratch:
    os.environ[HOME_VARIABLE] = scratch
    run = Shell()
    run("data", "add", write_release(Path(scratch, "tiny")))
    run("data", "use", "tiny")
    run("rate", *rating(0))
    run("export", Path(scratch, "export.csv"))
    run("import", Path(scratch, "export.csv"))
    run("train", *QUICK)
