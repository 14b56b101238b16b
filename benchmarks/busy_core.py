"""How much longer training takes while other programs keep cores busy.

    python -m benchmarks.busy_core [--busy 0 1]

It trains on the starter in a scratch home, once for each number of busy processes.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time

from engine.core.home import HOME_VARIABLE


def seconds_to_train(busy: int) -> float:
    rivals = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(busy)]
    try:
        with tempfile.TemporaryDirectory() as home:
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "tui.cli", "train", "--device", "cpu"],
                env={**os.environ, HOME_VARIABLE: home},
                capture_output=True,
                check=True,
            )
            return time.perf_counter() - started
    finally:
        for rival in rivals:
            rival.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--busy", type=int, nargs="+", default=[0, 1])
    for busy in parser.parse_args().busy:
        print(f"{busy} busy: {seconds_to_train(busy):.1f} s", flush=True)


if __name__ == "__main__":
    main()
