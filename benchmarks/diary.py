"""The diary and the year in review with 20,000 viewings, through the engine and the app.

MOVIEREC_HOME=... python -m benchmarks.diary

It reads the active data set, trained or not, and writes to a scratch library.
"""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import closing
from datetime import date, timedelta
from statistics import median
from unittest.mock import patch

from benchmarks.app_response import Stopwatch
from benchmarks.scratch import made_up_ratings, print_table, scratch_home
from engine.catalogue.key import FilmKey
from engine.library import diary, year_in_review
from engine.library.entry import Entry, Marks
from engine.library.profile import Profile
from engine.library.viewing import Viewing, with_rewatches
from engine.service.session import Session
from engine.workspace import Workspace
from tests.app.robot import launch

VIEWINGS, FILMS, YEARS, REPEATS = 20_000, 15_000, 20, 5
WORDS = ("slow", "lovely", "cinema", "with", "Zoë", "again", "too", "long", "the", "ending")


def fill(profile: Profile) -> None:
    catalogue, chance = profile.dataset.catalogue, random.Random(0)
    ratings = made_up_ratings(catalogue, FILMS)
    viewings: dict[int, list[Viewing]] = {movie_id: [] for movie_id in ratings}
    for movie_id in [*ratings, *chance.choices(list(ratings), k=VIEWINGS - len(ratings))]:
        day = date.today() - timedelta(chance.randrange(1, YEARS * 365))
        note = " ".join(chance.choices(WORDS, k=chance.choice((0, 0, 5, 30))))
        viewings[movie_id].append(Viewing(day, ratings[movie_id], note))
    with profile.ledger.changing():
        entries = []
        for entry_id, (movie_id, seen) in enumerate(viewings.items(), profile.ledger.next_id()):
            marks = Marks(ratings[movie_id], seen[0].rated_at, viewings=with_rewatches(seen))
            entries.append(Entry(entry_id, FilmKey.of(catalogue.film(movie_id)), marks, movie_id))
        profile.ledger.write(entries)


def processor_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.process_time()
        work()
        times.append(1000 * (time.process_time() - started))
    return median(times)


def engine_times(workspace: Workspace) -> dict[str, float]:
    profile, last_year = workspace.profile, date.today().year - 1
    film, lines = profile.entries()[0], diary.diary_of(profile)
    work: dict[str, Callable[[], object]] = {
        "Opening the profile": lambda: workspace.open_profile(profile.name),
        "Listing the diary": lambda: diary.diary_of(profile),
        "Searching the notes": lambda: diary.mentioning(
            lines, "zoe ending", profile.dataset.catalogue
        ),
        "A year in review": lambda: year_in_review.review(profile, last_year),
        "All time in review": lambda: year_in_review.review(profile, None),
        "Logging a film": lambda: profile.log(film, date.today()),
    }
    return {name: processor_time(each) for name, each in work.items()}


async def app_times() -> dict[str, float]:
    with patch.object(Session, "train"):
        async with launch() as robot:
            watch = Stopwatch(robot)
            await watch.time("The Diary page, the first time", "D", "diary")
            await watch.time("The year in review, the first time", "Y", "review")
            await watch.time("Another year, or all time", ["right"] * 3, "review")
            for stars in "12345":
                await robot.press("D")
                await watch.time("A viewing's stars changed", stars, "diary")
                await robot.press("down", "l")
            return watch.figures()


def main() -> None:
    with scratch_home(0, trained=False):
        with closing(Workspace()) as workspace:
            fill(workspace.profile)
            print_table("Processor time, median ms", {VIEWINGS: engine_times(workspace)})
        print_table("From the key to the screen, p95 ms", {VIEWINGS: asyncio.run(app_times())})


if __name__ == "__main__":
    main()
