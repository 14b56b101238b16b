"""Time whole commands for people with 0, 20, 2,000 and 20,000 ratings, beside importing torch.

    python benchmarks/command_times.py [RELEASE] [--home FOLDER] [--no-models]

RELEASE is added and trained on in a scratch home. --home copies the data sets and models of an
existing home instead, and leaves it untouched. With neither, the starter data is used.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from engine.home import HOME_VARIABLE, Home
from engine.stars import LEVELS
from engine.workspace import Workspace

MOVIEREC = (sys.executable, "-P", "-m", "tui.cli")
IMPORT_TORCH = "python -c 'import torch'"
SIZES = (0, 20, 2_000, 20_000)


def seconds(*command: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    return time.perf_counter() - started


def add_person(workspace: Workspace, size: int) -> str:
    """A profile that rated the best-known films. A small catalogue keeps half unrated."""
    catalogue, rng = workspace.dataset.catalogue, random.Random(size)
    by_fame = catalogue.movie_ids[(-catalogue.counts).argsort()].tolist()
    movie_ids = by_fame[: min(size, len(by_fame) // 2)]
    name = f"{len(movie_ids)} rated"
    if name not in workspace.library.profile_names():
        workspace.library.add_profile(name)
        profile = workspace.open_profile(name)
        with profile.ledger.changing():
            for movie_id in movie_ids:
                profile.rate(movie_id, rng.choice(LEVELS))
    return name


def commands(workspace: Workspace, with_models: bool) -> dict[str, list[str]]:
    catalogue = workspace.dataset.catalogue
    title = catalogue.film_at(int(catalogue.counts.argmax())).label
    light = {
        "search": ["search", "godfater"],
        "rate": ["rate", title, "4"],
        "ratings": ["ratings"],
        "ratings --json": ["ratings", "--json"],
        "unrate": ["unrate", title],
        "watchlist add": ["watchlist", "add", title],
        "watchlist": ["watchlist"],
        "data list": ["data", "list"],
    }
    heavy = {"recommend": ["recommend"], "compare": ["compare"], "similar": ["similar", title]}
    return light | heavy if with_models else light


def report(with_models: bool, repeats: int) -> None:
    workspace = Workspace()
    people = list(dict.fromkeys(add_person(workspace, size) for size in SIZES))
    timed = commands(workspace, with_models)
    print(f"{workspace.dataset.summary.films:,} films. Seconds, the median of {repeats} runs.")
    workspace.close()
    times: dict[str, dict[str, list[float]]] = {
        name: {person: [] for person in people} for name in (*timed, IMPORT_TORCH)
    }
    for _ in range(repeats):
        for person in people:
            for name, arguments in timed.items():
                times[name][person].append(seconds(*MOVIEREC, "--profile", person, *arguments))
            times[IMPORT_TORCH][person].append(seconds(sys.executable, "-c", "import torch"))
    rows = {name: list(map(statistics.median, runs.values())) for name, runs in times.items()}
    if with_models:
        pairs = zip(rows["recommend"], rows[IMPORT_TORCH], strict=True)
        rows["recommend / import torch"] = [ours / torch for ours, torch in pairs]
    print(f"{'':26}" + "".join(f"{person:>13}" for person in people))
    for name, row in rows.items():
        print(f"{name:26}" + "".join(f"{figure:13.2f}" for figure in row))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("release", nargs="?")
    parser.add_argument("--home", type=Path)
    parser.add_argument("--no-models", action="store_true")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ[HOME_VARIABLE] = folder
        if options.home:
            shutil.copytree(Home(options.home).datasets, Home.locate().datasets)
        if options.release:
            source = str(Path(options.release).resolve(strict=True))
            print(f"data add: {seconds(*MOVIEREC, 'data', 'add', source, '--name', 'timed'):.1f} s")
            seconds(*MOVIEREC, "data", "use", "timed")
        if not options.no_models:
            print(f"train what is missing: {seconds(*MOVIEREC, 'train'):.1f} s")
        report(not options.no_models, options.repeats)


if __name__ == "__main__":
    main()
