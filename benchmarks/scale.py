"""Time and memory from a release to its first list, and to all of its models.

    python -m benchmarks.scale RELEASE [--device D]

It works in MOVIEREC_HOME, which the other benchmarks can then use, so set that to a new folder.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from engine.core.home import HOME_VARIABLE, Home
from engine.datasets.store import DatasetStore
from engine.evaluation.report import read_history
from engine.training.status import ready_models

MOVIEREC = str(Path(sys.executable).with_name("movierec"))


def run(*arguments: str, watch: Callable[[], None] = lambda: None) -> float:
    """The command's peak memory in GB."""
    process, peak = psutil.Popen([MOVIEREC, *arguments], stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        watch()
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"movierec {arguments[0]} failed.")
    return peak / 1e9


def time_training(release: Path, device: str) -> None:
    started, first_list = time.perf_counter(), []
    parsing = run("data", "add", str(release), "--name", "timed")
    print(f"parsed after {time.perf_counter() - started:.0f} s, peak {parsing:.2f} GB")
    run("data", "use", "timed")
    dataset = DatasetStore(Home.locate()).active()

    def watch() -> None:
        if not first_list and ready_models(dataset):
            first_list.append(time.perf_counter() - started)

    training = run("train", "--device", device, watch=watch)
    print(f"first list after {first_list[0]:.0f} s")
    print(f"all trained after {time.perf_counter() - started:.0f} s, peak {training:.2f} GB")
    history = read_history(dataset)
    for name, seconds in history.seconds.items():
        losses = [f"{check.validation_loss:.3f}" for check in history.curves[name]]
        print(f"  {name}: {seconds:.0f} s on {history.devices[name]}; validation loss", *losses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("--device", default="auto")
    args = parser.parse_args()
    if HOME_VARIABLE not in os.environ:
        parser.error(f"Set {HOME_VARIABLE}, so that your own data stays as it is.")
    time_training(args.release, args.device)


if __name__ == "__main__":
    main()
