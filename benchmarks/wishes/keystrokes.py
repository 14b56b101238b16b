"""From a key in the wish box to the list on the screen, while each labelled wish is typed.

MOVIEREC_HOME=... python -m benchmarks.wishes.keystrokes

The app runs without a terminal, with its real child process. The active data set has to be
trained, and to have had `movierec update`.
"""

import argparse
import asyncio

import numpy as np

from benchmarks.app_response import Stopwatch
from benchmarks.scratch import print_table, scratch_home
from benchmarks.wishes.understood import labelled
from tests.app.robot import launch

EVERY_KEY, CHANGING_KEY = "Any key", "A key that changes the list"


async def type_wishes(wishes: list[str]) -> dict[str, float]:
    async with launch() as robot:
        watch, page, changing = Stopwatch(robot), robot.app.page, []
        for wish in wishes:
            await robot.press(";")
            for key in wish:
                before = page.filters
                await watch.time(EVERY_KEY, key, "wish", "picks")
                changing.append(page.filters != before)
            await robot.press("escape")
        watch.times[CHANGING_KEY] = list(np.compress(changing, watch.times[EVERY_KEY]))
        return watch.figures()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, nargs="+", default=[20, 2000])
    parser.add_argument("--wishes", type=int, default=20)
    options = parser.parse_args()
    wishes, columns = [text for text, _ in labelled("held-out")][: options.wishes], {}
    for count in options.ratings:
        with scratch_home(count):
            columns[count] = asyncio.run(type_wishes(wishes))
    print_table("A wish, p95 in ms", columns)


if __name__ == "__main__":
    main()
