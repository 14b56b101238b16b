"""The share of the labelled wishes that are read as meant, on the active data set.

python -m benchmarks.wishes.understood [--show]

A wish counts if no word is unknown, no part is set aside, each pattern of its label has a chip,
and each chip has a pattern. It needs a home that has had `movierec update`.
"""

import re
import sys
from pathlib import Path

from engine.catalogue.wishes.wish import Wish
from engine.workspace import Workspace


def labelled(half: str) -> list[tuple[str, list[str]]]:
    lines = Path(__file__).with_name(f"{half}.txt").read_text("utf-8").splitlines()[1:]
    return [(text, label.split("; ")) for text, label in (line.split(" => ") for line in lines)]


def is_understood(wish: Wish, patterns: list[str]) -> bool:
    chips = [each.label.lower() for each in wish.usable]
    needed = [pattern for pattern in patterns if not pattern.startswith("?")]
    return (
        not wish.unknown
        and len(chips) == len(wish.parts)
        and all(any(re.search(pattern, chip) for chip in chips) for pattern in needed)
        and all(any(re.search(p.lstrip("?"), chip) for p in patterns) for chip in chips)
    )


if __name__ == "__main__":
    reader = Workspace().dataset.wishes
    for half in ("development", "held-out"):
        wishes = [(reader.read(text), patterns) for text, patterns in labelled(half)]
        missed = [
            (wish, patterns) for wish, patterns in wishes if not is_understood(wish, patterns)
        ]
        print(f"{half}: {len(wishes) - len(missed)} of {len(wishes)} understood")
        for wish, patterns in missed if "--show" in sys.argv else ():
            chips = [part.filter.label for part in wish.parts]
            print(f"  {wish.text!r} gave {chips}, not {patterns}.", *wish.doubts())
