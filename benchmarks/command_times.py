"""Time whole commands for people with more and more ratings, beside importing torch.

MOVIEREC_HOME=TRAINED_HOME python -m benchmarks.command_times
"""

import argparse
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.scratch import GUEST, SIZES, print_table, scratch_home
from engine.workspace import Workspace

MOVIEREC = (sys.executable, "-P", "-m", "tui.cli")


def seconds(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run([*map(str, command)], check=True, stdin=subprocess.DEVNULL, capture_output=True)
    return time.perf_counter() - started


def commands(sheet: Path, size: int) -> dict[str, list[object]]:
    """In an order that leaves the library as it was, but for one film."""
    dataset = Workspace().dataset
    title = dataset.catalogue.film_at(int(dataset.catalogue.fame.argmax())).label
    without_models = {
        "search": ["search", "godfater"],
        "rate": ["rate", title, "4"],
        "ratings": ["ratings"],
        "unrate": ["unrate", title],
        "watchlist add": ["watchlist", "add", title],
        "watchlist": ["watchlist"],
        "profile add": ["profile", "add", "new"],
        "data list": ["data", "list"],
        "data use": ["data", "use", dataset.name],
        "evaluate": ["evaluate"],
        "export": ["export", sheet.with_name("export.csv"), "--force"],
    }
    importing = {
        "import": ["import", sheet, "--profile", "new"],
        "import --undo": ["import", "--undo", "--profile", "new"],
    }
    return {
        **without_models,
        **(importing if size else {}),
        "profile remove": ["profile", "remove", "new"],
        "recommend": ["recommend"],
        "recommend --with": ["recommend", "--with", GUEST],
        "compare": ["compare"],
        "similar": ["similar", title],
    }


def time_commands(size: int, repeats: int) -> dict[str, float]:
    times = defaultdict(list)
    with scratch_home(size) as sheet:
        timed = commands(sheet, size)
        for _ in range(repeats):
            for name, arguments in timed.items():
                times[f"`{name}`"].append(seconds(*MOVIEREC, *arguments))
            times['`python -c "import torch"`'].append(
                seconds(sys.executable, "-c", "import torch")
            )
    return {name: median(runs) for name, runs in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, nargs="+", default=SIZES)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    columns = {size: time_commands(size, options.repeats) for size in options.ratings}
    print_table("Whole command, median in s", columns, digits=2)


if __name__ == "__main__":
    main()
