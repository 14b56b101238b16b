"""From a key in the wish box to the list on the screen, while each labelled wish is typed.

MOVIEREC_HOME=... python -m benchmarks.wishes.keystrokes

The app runs without a terminal, with its real child process. The active data set has to be
trained, and to have had `movierec update`.
"""

import argparse
import asyncio
import time
from collections import defaultdict

import numpy as np

from benchmarks.scratch import print_table, scratch_home
from benchmarks.wishes.understood import labelled
from tests.app.robot import Robot, launch


async def time_key(robot: Robot, key: str) -> float:
    page, started = robot.app.page, time.perf_counter()
    robot.send(key)
    await robot.keys_done()
    await robot.until(lambda: page.bar.wish.text.strip() == page.box.value.strip())
    await robot.until(lambda: not robot.is_working("wish", "picks"))
    drawn = asyncio.Event()
    page.call_after_refresh(drawn.set)
    await drawn.wait()
    return time.perf_counter() - started


async def type_wishes(wishes: list[str]) -> dict[str, float]:
    times = defaultdict(list)
    async with launch() as robot:
        for wish in wishes:
            await robot.press(";")
            for key in wish:
                before, seconds = robot.app.page.filters, await time_key(robot, key)
                times["Any key"].append(seconds)
                if robot.app.page.filters != before:
                    times["A key that changes the list"].append(seconds)
                await robot.settle()
            await robot.press("escape")
    return {label: 1000 * np.percentile(seconds, 95) for label, seconds in times.items()}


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
