import json
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from engine.core.home import Home
from engine.datasets.store import DatasetStore
from tui.cli.root import movierec


class Shell:
    """Runs commands inside the test's process."""

    def __call__(self, *arguments):
        result = CliRunner().invoke(movierec, list(map(str, arguments)), prog_name="movierec")
        assert result.exit_code == 0, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def failure(self, *arguments):
        """The message of a command that has to fail."""
        result = CliRunner().invoke(movierec, list(map(str, arguments)), prog_name="movierec")
        assert result.exit_code != 0
        assert result.stdout == ""
        assert result.stderr.startswith("Error: ")
        assert "has a fault" not in result.stderr
        return result.stderr


@pytest.fixture(scope="session")
def parsed_starter(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("parsed"))
    DatasetStore(home).active()
    return home


@pytest.fixture
def run(home, parsed_starter):
    if not home.datasets.exists():
        shutil.copytree(parsed_starter.datasets, home.datasets)
    return Shell()


@pytest.fixture
def spawn():
    """Starts the real program, after `prelude` has run in its process."""

    def start(*arguments, prelude="", **streams):
        program = f"{prelude}\nfrom tui.cli import main\nmain()"
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.Popen(command, encoding="utf-8", **pipes | streams)

    return start
