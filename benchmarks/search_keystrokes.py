"""Time the search index: building it, opening it, and a keystroke beside a plain rapidfuzz scan.

    python benchmarks/search_keystrokes.py

It reads the active catalogue of MOVIEREC_HOME, so run `movierec update` there first for the whole
one. Films are drawn in proportion to their audience. Each title is typed letter by letter, once as
it is and once with a typo. A keystroke is what the Search page asks for: films, people and the
person's own entries. Times are of the processor.
"""

import argparse
import random
import time
from collections.abc import Callable
from string import ascii_lowercase

import numpy as np
from rapidfuzz import process, utils

from engine.catalogue.film import Film
from engine.catalogue.search.search import build_index
from engine.library.search import PAGE_OF_HITS
from engine.workspace import Workspace

Finder = Callable[[str], list[str]]


def with_typo(title: str, rng: random.Random) -> str:
    at, letter = rng.randrange(len(title)), rng.choice(ascii_lowercase)
    head, tail = title[:at], title[at:]
    slips = (tail[1:], letter + tail, letter + tail[1:], tail[1:2] + tail[0] + tail[2:])
    return head + rng.choice(slips)


def milliseconds(find: Callable[[str], object], query: str) -> float:
    started = time.process_time()
    find(query)
    return (time.process_time() - started) * 1000


def report_index(workspace: Workspace) -> None:
    catalogue = workspace.profile.dataset.catalogue
    opening = milliseconds(lambda query: workspace.search.hits(query), "a")
    started = time.process_time()
    size = sum(array.nbytes for array in build_index(catalogue).values())
    print(
        f"{len(catalogue):,} films. The index takes {time.process_time() - started:.1f} s to build"
        f" and {size / 1e6:.0f} MB, and gives its first answer after {opening:.0f} ms."
    )


def report_keystrokes(workspace: Workspace, films: int, rng: random.Random) -> None:
    titles = list(workspace.dataset.catalogue.titles)
    prepared = [utils.default_process(title) for title in titles]

    def ours(query: str) -> list[str]:
        hits = workspace.search.hits(query, PAGE_OF_HITS)
        return [hit.found.title if isinstance(hit.found, Film) else "" for hit in hits]

    def scan(query: str) -> list[str]:
        found = process.extract(utils.default_process(query), prepared, limit=PAGE_OF_HITS)
        return [titles[at] for _, _, at in found]

    wanted = rng.choices(titles, np.expm1(workspace.dataset.catalogue.fame).tolist(), k=films)
    finders: dict[str, tuple[Finder, int]] = {"movierec": (ours, 600), "rapidfuzz scan": (scan, 10)}
    print(f"{'':26}{'p50 ms':>8}{'p95 ms':>8}{'worst':>8}  first for the whole title")
    for kind, typed in ("as spelled", wanted), ("one typo", [with_typo(t, rng) for t in wanted]):
        queries = [text[:end].lower() for text in typed for end in range(1, len(text) + 1)]
        for name, (find, most) in finders.items():
            times = [milliseconds(find, q) for q in rng.sample(queries, min(most, len(queries)))]
            firsts = [
                find(q)[:1] == [title] for q, title in zip(typed[:most], wanted, strict=False)
            ]
            figures = "".join(f"{ms:8.1f}" for ms in np.percentile(times, [50, 95, 100]))
            print(f"{kind:11}{name:15}{figures}  {sum(firsts)} of {len(firsts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--films", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    workspace = Workspace()
    report_index(workspace)
    report_keystrokes(workspace, options.films, random.Random(options.seed))


if __name__ == "__main__":
    main()
