"""Time a keystroke's search, beside a plain rapidfuzz scan of the same titles.

    python benchmarks/search_keystrokes.py [RELEASE]

Films are drawn in proportion to their ratings. Each title is typed letter by letter, once as it
is and once with a typo. Without RELEASE, the starter data is used.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from rapidfuzz import process, utils

from engine.core.home import Home
from engine.datasets.dataset import Dataset
from engine.datasets.store import STARTER_ZIP, DatasetStore

RESULTS = 20
Finder = Callable[[str], list[str]]


def with_typo(title: str, rng: random.Random) -> str:
    at, letter = rng.randrange(len(title)), rng.choice(ascii_lowercase)
    head, tail = title[:at], title[at:]
    slips = (tail[1:], letter + tail, letter + tail[1:], tail[1:2] + tail[0] + tail[2:])
    return head + rng.choice(slips)


def milliseconds(find: Finder, query: str) -> float:
    started = time.perf_counter()
    find(query)
    return (time.perf_counter() - started) * 1000


def report(dataset: Dataset, films: int, keystrokes: int, rng: random.Random) -> None:
    started = time.perf_counter()
    search, titles = dataset.search, dataset.catalogue.titles
    search.find("a")
    print(
        f"{len(titles):,} titles, first answer after {(time.perf_counter() - started) * 1e3:.0f} ms"
    )
    prepared = [utils.default_process(title) for title in titles]
    finders: dict[str, Finder] = {
        "movierec": lambda query: [film.title for film in search.find(query, RESULTS)],
        "rapidfuzz scan": lambda query: [
            titles[at]
            for _, _, at in process.extract(utils.default_process(query), prepared, limit=RESULTS)
        ],
    }
    wanted = rng.choices(titles, dataset.items.counts.tolist(), k=films)
    print(f"{'':26}{'p50 ms':>8}{'p95 ms':>8}{'worst':>8}  first for the whole title")
    for kind, typed in ("as spelled", wanted), ("one typo", [with_typo(t, rng) for t in wanted]):
        queries = [text[:end].lower() for text in typed for end in range(1, len(text) + 1)]
        queries = rng.sample(queries, min(keystrokes, len(queries)))
        times = np.array([[milliseconds(find, q) for find in finders.values()] for q in queries])
        for (name, find), column in zip(finders.items(), times.T, strict=True):
            first = np.mean(
                [find(q)[:1] == [title] for q, title in zip(typed, wanted, strict=True)]
            )
            figures = "".join(f"{ms:8.2f}" for ms in np.percentile(column, [50, 95, 100]))
            print(f"{kind:11}{name:15}{figures}  {first:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("release", type=Path, nargs="?", default=STARTER_ZIP)
    parser.add_argument("--films", type=int, default=100)
    parser.add_argument("--keystrokes", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        dataset = DatasetStore(Home(Path(folder))).add(options.release, "timed")
        report(dataset, options.films, options.keystrokes, random.Random(options.seed))


if __name__ == "__main__":
    main()
