"""How soon the open app answers a key, and the longest that its event loop stalls meanwhile.

MOVIEREC_HOME=... python -m benchmarks.app_response

The app runs without a terminal, with its real child processes. A time runs from the key until the
screen has been drawn with the answer. The active data set has to be trained.
"""

import argparse
import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from itertools import cycle

import numpy as np
import psutil

from benchmarks.app_home import scratch_home
from tests.app.robot import Robot, launch

QUERIES = ("the matrix", "godfater", "star wars 1977", "sen to chihiro", "amelie")
TICK = 0.002
IDLE_SECONDS = 5


@asynccontextmanager
async def measuring(label: str) -> AsyncIterator[list[float]]:
    times: list[float] = []
    stalls = [0.0]

    async def watch() -> None:
        while True:
            before = time.perf_counter()
            await asyncio.sleep(TICK)
            stalls.append(time.perf_counter() - before - TICK)

    watcher = asyncio.create_task(watch())
    yield times
    watcher.cancel()
    middle, slow = np.percentile(times, [50, 95]) * 1000
    print(f"  {label:34} median {middle:6.1f}  p95 {slow:6.1f}  stall {max(stalls) * 1000:6.1f} ms")


async def time_keys(robot: Robot, keys: Iterable[str], times: list[float], *topics: str) -> None:
    """`topics` are the groups of workers whose end means that the answer is there."""
    for key in keys:
        started = time.perf_counter()
        robot.send(key)
        await robot.keys_done()
        await robot.until(lambda: not robot.is_working(*topics))
        drawn = asyncio.Event()
        robot.app.screen.call_after_refresh(drawn.set)
        await drawn.wait()
        times.append(time.perf_counter() - started)
        await robot.settle()


async def in_use(size: tuple[int, int], repeats: int) -> None:
    ratings = [stars for stars, _ in zip(cycle("53421"), range(repeats))]
    async with launch(size) as robot:
        async with measuring("first visit to each page") as times:
            await time_keys(robot, "cltvrmdf", times, "none")
        for page, label, topic in (("f", "For you", "picks"), ("c", "Compare", "lists")):
            await robot.press(page)
            async with measuring(f"rating to {label}") as times:
                for stars in ratings:
                    await time_keys(robot, stars, times, topic)
                    await robot.press("u")
        async with measuring("search keystroke") as times:
            for query in QUERIES:
                await robot.press("/")
                await time_keys(robot, query, times, "none")
        await robot.press("enter", "l")
        for label, keys in (
            ("library: move", ["j", "pagedown", "end", "home"] * 8),
            ("library: rate", ratings),
            ("library: sort", "b" * 10),
            ("library: filter", ["F", *"the dra", "escape"]),
        ):
            async with measuring(label) as times:
                await time_keys(robot, keys, times, "shelf")
        await robot.press("f")
        await report_idle()


async def report_idle() -> None:
    family = [psutil.Process(), *psutil.Process().children()]
    before = sum(sum(process.cpu_times()[:2]) for process in family)
    await asyncio.sleep(IDLE_SECONDS)
    used = sum(sum(process.cpu_times()[:2]) for process in family) - before
    memory = sum(process.memory_info().rss for process in family) / 1e6
    print(
        f"  idle: {used / IDLE_SECONDS:.1%} of a core; {memory:.0f} MB in {len(family)} processes"
    )


async def while_training(size: tuple[int, int], repeats: int) -> None:
    async with launch(size) as robot:
        await robot.until(lambda: robot.rows)
        async with measuring("rating to For you") as times:
            while robot.session.jobs.busy and len(times) < repeats * 5:
                await time_keys(robot, "4u", times, "picks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, nargs="+", default=[20, 2000, 7000, 20000])
    parser.add_argument("--repeats", type=int, default=30)
    parser.add_argument("--size", type=int, nargs=2, default=[120, 36])
    parser.add_argument("--skip-training", action="store_true")
    options = parser.parse_args()
    size = tuple(options.size)
    for wanted in options.ratings:
        with scratch_home(wanted) as ratings:
            print(f"{ratings:,} ratings")
            asyncio.run(in_use(size, options.repeats))
    if not options.skip_training:
        with scratch_home(20, trained=False):
            print("20 ratings, while training")
            asyncio.run(while_training(size, options.repeats))


if __name__ == "__main__":
    main()
