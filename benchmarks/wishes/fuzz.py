"""Reads mangled wishes against the active data set, and fails on any error or broken promise.

python -m benchmarks.wishes.fuzz [SECONDS]
"""

import random
import sys
import time

from benchmarks.wishes.understood import labelled
from engine import Filters
from engine.catalogue.wishes.emptiness import open_to, why_empty
from engine.catalogue.wishes.reader import LONGEST_WISH
from engine.workspace import Workspace

SIGNS = [*"-–,;.:+/&<>~()[]'’\"\\0½²é́ß怖😀\0\x1b\u202e\ud800 ", "not", "or", "like", "by", "00s"]


def mangled(words: list[str], chance: random.Random) -> str:
    parts = chance.choices([*words, *SIGNS * 3], k=chance.choice([1, 2, 3, 5, 8, 13, 60]))
    text = "".join(part + chance.choice(["", " ", " ", " ", " "]) for part in parts)
    cut = chance.randrange(len(text))
    return (text[:cut] + text[cut + chance.randrange(2) :])[:LONGEST_WISH]


def main(seconds: float) -> None:
    dataset, chance = Workspace().dataset, random.Random(0)
    reader, catalogue = dataset.wishes, dataset.catalogue
    words = [
        w for half in ("development", "held-out") for t, _ in labelled(half) for w in t.split()
    ]
    pool, count, slowest = open_to(catalogue), 0, (0.0, "")
    reader.warm_up()
    while time.process_time() < seconds:
        text, started = mangled(words, chance), time.process_time()
        try:
            wish = reader.read(text)
            slowest = max(slowest, (time.process_time() - started, text))
            assert all(each in text for each in wish.unknown)
            reader.completions(text)
            filters = wish.added_to(Filters())
            mood = filters.mood(catalogue)
            assert mood is None or 0 <= mood.min() <= mood.max() <= 1
            if not filters.passing(catalogue).any():
                assert "“" in why_empty(filters, catalogue, pool)
            for part in wish.parts[:1]:
                reader.read(wish.without(part.words))
        except Exception as error:
            error.add_note(f"The wish was {text!a}")
            raise
        count += 1
    print(f"{count:,} wishes read. The slowest took {slowest[0] * 1000:.0f} ms: {slowest[1]!a}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 60)
