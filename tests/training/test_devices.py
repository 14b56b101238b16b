"""A device that is there and does not work, as with Apple silicon or an old NVIDIA card."""

import os
import subprocess
import sys

import pytest
import torch

from engine import pipeline
from engine.core.errors import DeviceError
from engine.interactions.csr import CSRInteractions
from engine.models import devices
from engine.reports import reports
from engine.training.status import is_trained

FAILURES = [
    RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore"),
    NotImplementedError("The operator 'aten::take' is not implemented"),
    TypeError("Cannot convert to float64"),
    torch.OutOfMemoryError("CUDA out of memory"),
]


@pytest.fixture
def break_cuda(monkeypatch):
    def with_error(error):
        def to(rows, device):
            if device.type != "cpu":
                raise error
            return rows

        monkeypatch.setitem(devices._AVAILABLE, "cuda", lambda: True)
        monkeypatch.setattr(CSRInteractions, "to", to)

    return with_error


def test_auto_never_picks_mps(monkeypatch):
    monkeypatch.setitem(devices._AVAILABLE, "cuda", lambda: False)
    monkeypatch.setitem(devices._AVAILABLE, "mps", lambda: True)
    assert devices.choose_device("auto").type == "cpu"
    assert devices.choose_device("mps").type == "mps"


@pytest.mark.parametrize("error", FAILURES)
def test_training_goes_on_with_the_cpu_and_says_so(break_cuda, make_dataset, quick, error):
    break_cuda(error)
    dataset, heard = make_dataset(), []
    pipeline.train(dataset, on_progress=heard.append, settings=quick)
    assert is_trained(dataset)
    assert sum("goes on with the CPU" in progress.notice for progress in heard) == 1


def test_tuning_and_the_split_of_ratings_go_on_too(break_cuda, make_dataset, quick):
    dataset, heard = make_dataset(), []
    pipeline.train(dataset, device="cpu", settings=quick)
    break_cuda(FAILURES[0])
    assert reports.report_on_ratings(dataset, "auto", heard.append).models
    assert reports.report_on_settings(dataset, "mf", {"a": quick}, "auto", heard.append).models
    assert sum("goes on with the CPU" in progress.notice for progress in heard) == 2


def test_a_device_that_was_named_fails_in_plain_words(break_cuda, make_dataset, quick):
    break_cuda(FAILURES[0])
    with pytest.raises(DeviceError, match=r"no kernel image.*--device cpu"):
        pipeline.train(make_dataset(), device="cuda", settings=quick)


def test_waiting_threads_sleep_unless_the_person_says_otherwise():
    def policy(**chosen):
        environment = {k: v for k, v in os.environ.items() if k != "OMP_WAIT_POLICY"} | chosen
        code = "import engine, os, sys; print(os.getenv('OMP_WAIT_POLICY'), 'torch' in sys.modules)"
        return subprocess.check_output([sys.executable, "-c", code], env=environment).split()

    assert policy() == [b"PASSIVE", b"False"]
    assert policy(OMP_WAIT_POLICY="ACTIVE") == [b"ACTIVE", b"False"]
