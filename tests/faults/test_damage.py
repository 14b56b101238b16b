"""Files are cut short or cannot be written, and the commands answer as before."""

import errno
import itertools
import os

import pytest
from click.testing import CliRunner

from tests.faults.work import QUICK
from tui.cli.root import movierec


def answers(run):
    results = [
        run(*command, "--json")
        for command in (["search", "film"], ["ratings"], ["recommend"], ["evaluate"])
    ]
    return results[0].stdout + results[1].stdout, "".join(result.stderr for result in results)


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize(
    "name",
    ["catalogue-*", "search-*", "ratings-*", "summary.json", "held-out.safetensors", "report.json"],
)
def test_a_truncated_file_is_rebuilt_with_a_message(run, home, name, share):
    run("rate", "Film 1", 4)
    run("train", *QUICK)
    before, _ = answers(run)
    path = min((home.datasets / "tiny").rglob(name))
    cut = path.read_bytes()[: int(share * path.stat().st_size)]
    path.write_bytes(cut)
    after, messages = answers(run)
    assert after == before
    assert "damaged" in messages
    assert path.stat().st_size > len(cut)


@pytest.mark.parametrize("writes_that_fit", [0, 3, 9])
def test_a_disk_that_fills_during_training_leaves_the_old_models(
    run, home, monkeypatch, writes_that_fit
):
    run("train", *QUICK)
    before, writes = run.json("similar", "--id", 1), itertools.count()

    def fsync(file):
        if next(writes) >= writes_that_fit:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    failure = CliRunner().invoke(movierec, ["train", "--seed", "1"])
    assert failure.exit_code == 1
    assert "disk is full" in failure.stderr.splitlines()[-1]
    assert not list(home.root.rglob("*.partial"))
    assert run.json("similar", "--id", 1) == before
