"""How soon the open app answers a key, and the longest that its event loop stalls meanwhile.

MOVIEREC_HOME=... python -m benchmarks.app_response

The app runs without a terminal, with its real child processes. A time runs from the key until the
screen has been drawn with the answer. The active data set has to be trained.
"""

import argparse
import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import asynccontextmanager
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil

from benchmarks.scratch import SIZES, print_table, scratch_home
from tests.app.robot import Robot, launch

QUERIES = ("the matrix", "godfater", "star wars 1977", "sen to chihiro", "amelie")
TICK = 0.002
IDLE_SECONDS = 5
AT_ONCE, WORKERS = "none", "default"
"""Topics for an answer that needs no worker, and for one from a worker without a group."""


class Stopwatch:
    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.times: dict[str, list[float]] = defaultdict(list)
        self.stalls: dict[str, float] = defaultdict(float)

    async def time(self, label: str, keys: Iterable[str], *topics: str) -> None:
        """`topics` are the groups of workers whose end means that the answer is there."""
        robot = self.robot
        async with self._watching(label):
            for key in keys:
                started = time.perf_counter()
                robot.send(key)
                await robot.keys_done()
                await robot.until(lambda: not robot.is_working(*topics))
                drawn = asyncio.Event()
                robot.app.screen.call_after_refresh(drawn.set)
                await drawn.wait()
                self.times[label].append(time.perf_counter() - started)
                await robot.settle()

    def figures(self) -> dict[str, float]:
        worst = max(self.stalls, key=self.stalls.__getitem__)
        print(f"The longest stall was in: {worst}")
        slow = {label: 1000 * np.percentile(times, 95) for label, times in self.times.items()}
        return slow | {"The longest stall of the event loop": 1000 * self.stalls[worst]}

    @asynccontextmanager
    async def _watching(self, label: str) -> AsyncIterator[None]:
        async def watch() -> None:
            while True:
                before = time.perf_counter()
                await asyncio.sleep(TICK)
                self.stalls[label] = max(self.stalls[label], time.perf_counter() - before - TICK)

        watcher = asyncio.create_task(watch())
        yield
        watcher.cancel()


async def time_lists(watch: Stopwatch, ratings: list[str]) -> None:
    robot = watch.robot
    for page, label, topic in (("c", "Compare", "lists"), ("f", "For you", "picks")):
        await robot.press(page)
        for stars in ratings:
            await watch.time(f"A rating to {label}", stars, topic)
            await robot.press("u")
    await watch.time("A filter to For you", "[]" * 5, "picks")
    await watch.time("The reasons for a page of For you", ["pagedown"] * 4, "picks", "reasons")
    await watch.time("A film's details and predictions", "j" * 10, "details")
    await watch.time("Similar films", ["enter", "j"] * 5, "neighbours")
    await robot.press("v")
    await watch.time("Movie night", "[]" * 3, "picks")
    await robot.press("r", "right")
    await watch.time("An answer to the next question", "n" * 10, "question")
    await robot.press("m", "right", "right", "right")
    await watch.time("Each model's error on your ratings", ["right"], "for_me")


async def time_library(watch: Stopwatch, ratings: list[str], sheet: Path) -> None:
    robot = watch.robot
    for query in QUERIES:
        await robot.press("/")
        await watch.time("A search keystroke", query, AT_ONCE)
    await robot.press("enter", "l")
    await watch.time("Library: moving", ["j", "pagedown", "end", "home"] * 8, "shelf")
    await watch.time("Library: rating", ratings, "shelf")
    await watch.time("Library: sorting", "b" * 10, "shelf")
    await watch.time("Library: filtering", ["F", *"the dra", "escape"], "shelf")
    await robot.press("ctrl+s", "ctrl+u", *str(sheet.with_name("export.csv")))
    await watch.time("Export", ["enter"], AT_ONCE)
    await robot.press("i", "ctrl+u", *str(sheet))
    await watch.time("An import's preview", ["enter"], WORKERS)
    await robot.press("escape", "escape")
    for step in ("down", "up"):
        await robot.press("p", step)
        await watch.time("Switching profile", ["enter"], AT_ONCE)


async def in_use(size: tuple[int, int], repeats: int, sheet: Path) -> dict[str, float]:
    ratings = list(islice(cycle("53421"), repeats))
    async with launch(size) as robot:
        watch = Stopwatch(robot)
        await watch.time("The first visit to a page", "cltvrmdf", AT_ONCE)
        await time_lists(watch, ratings)
        await time_library(watch, ratings, sheet)
        await robot.press("f")
        return watch.figures() | await at_rest()


async def at_rest() -> dict[str, float]:
    family = [psutil.Process(), *psutil.Process().children()]
    before = sum(sum(process.cpu_times()[:2]) for process in family)
    await asyncio.sleep(IDLE_SECONDS)
    used = sum(sum(process.cpu_times()[:2]) for process in family) - before
    return {
        "CPU when idle, in ms a second": 1000 * used / IDLE_SECONDS,
        "Memory of both processes, in MB": sum(each.memory_info().rss for each in family) / 1e6,
    }


async def while_training(size: tuple[int, int], repeats: int) -> dict[str, float]:
    async with launch(size) as robot:
        await robot.until(lambda: robot.rows)
        watch, label = Stopwatch(robot), "A rating to For you"
        while robot.session.jobs.busy and len(watch.times[label]) < repeats * 5:
            await watch.time(label, "4u", "picks")
        return watch.figures()


def afresh(measure: Callable, *arguments: object) -> dict[str, float]:
    """In a new process, so that the app's memory and imports are its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run, measure, *arguments).result()


def _run(measure: Callable, *arguments: object) -> dict[str, float]:
    return asyncio.run(measure(*arguments))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, nargs="+", default=SIZES)
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--size", type=int, nargs=2, default=[120, 36])
    parser.add_argument("--skip-training", action="store_true")
    options = parser.parse_args()
    size, columns = tuple(options.size), {}
    for count in options.ratings:
        with scratch_home(count) as sheet:
            columns[count] = afresh(in_use, size, options.repeats, sheet)
    print_table("The app, p95 in ms", columns)
    if not options.skip_training:
        with scratch_home(20, trained=False):
            figures = afresh(while_training, size, options.repeats)
        print_table("While training, p95 in ms", {20: figures})


if __name__ == "__main__":
    main()
