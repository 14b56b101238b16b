"""Time and memory to read IMDb's two files, beside imdb-sqlite.

    python -m benchmarks.imdb_reading FOLDER [--peer]

FOLDER holds title.basics.tsv.gz and title.ratings.tsv.gz, as `facts/` in an updated home does.
The peer does more: it stores every row, where movierec keeps only the rated titles. It is run
without its indexes, which is its quickest way.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from engine.sources.imdb import LIMITS

OURS = """
import sys
from datetime import date
from pathlib import Path
from engine.core.storage import write_arrays
from engine.sources.imdb import read_titles
write_arrays(Path(sys.argv[1], "imdb.npz"), read_titles(Path(sys.argv[1]), date.today()))
"""


def measure(name: str, *arguments: str) -> float:
    started, peak, busy = time.perf_counter(), 0, 0.0
    process = psutil.Popen([sys.executable, *arguments], stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak, busy = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{name} failed.")
    seconds = time.perf_counter() - started
    print(f"{name}: {seconds:.1f} s ({busy:.1f} s of CPU), peak {peak / 1e6:.0f} MB", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", action="store_true", help="also run imdb-sqlite, for minutes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in LIMITS:
            shutil.copy(arguments.folder / name, scratch)
        ours = measure("movierec", "-c", OURS, scratch)
        if arguments.peer:
            options = "--db", f"{scratch}/imdb.db", "--cache-dir", scratch, "--no-index"
            peer = measure("imdb-sqlite", "-m", "imdb_sqlite", *options, "--only", "titles,ratings")
            print(f"movierec is {peer / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
