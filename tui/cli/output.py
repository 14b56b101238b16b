"""Results go to standard output, and progress and messages to standard error."""

import json
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

import click

from engine.catalogue.film import Film
from engine.core.progress import OnProgress, Progress
from engine.core.text import printable, printable_lines
from tui.cli.table import print_table

_QUIET_SECONDS = 1.0


def say(message: str) -> None:
    click.echo(printable_lines(message), err=True)


def _say_notice(progress: Progress) -> None:
    if progress.notice:
        say(progress.notice)


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def film_json(film: Film) -> dict[str, object]:
    return {
        "movie_id": film.movie_id,
        "title": film.title,
        "year": film.year,
        "genres": film.genres,
        "other_titles": film.other_titles,
        "imdb_id": film.imdb_id,
        "tmdb_id": film.tmdb_id,
        "rating_count": film.rating_count,
        "mean_stars": film.mean_stars and round(film.mean_stars, 2),
        "imdb_rating": film.imdb_rating,
        "votes": film.votes,
        "minutes": film.minutes,
        "directors": film.directors,
        "cast": film.cast,
        "languages": film.languages,
        "countries": film.countries,
    }


def film_row(film: Film) -> dict[str, object]:
    return {
        "Id": film.movie_id,
        "Film": film.label,
        "Ratings": f"{film.rating_count:,}",
        "Mean": film.mean_stars and f"{film.mean_stars:.1f}",
        "Genres": ", ".join(film.main_genres),
    }


def print_films(films: Sequence[Film], as_json: bool) -> None:
    if as_json:
        print_json([film_json(film) for film in films])
    else:
        print_table([film_row(film) for film in films])


@contextmanager
def showing_progress(stage: str = "Loading") -> Iterator[OnProgress]:
    """A bar with the time left on a terminal, and elsewhere a line for each stage of long work."""
    with (
        _tidy_endings(),
        _bar(stage) if sys.stderr.isatty() else nullcontext(_lines(_QUIET_SECONDS)) as on_progress,
    ):
        yield on_progress


def telling_stages() -> OnProgress:
    """For work that any command may meet, though seldom: a line a stage, on a terminal only."""
    return _lines(0) if sys.stderr.isatty() else _say_notice


@contextmanager
def _tidy_endings() -> Iterator[None]:
    """A closed terminal or a `kill` acts as Ctrl-C does, which leaves no file half written."""
    endings = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGTERM")]
    fatal = [each for each in endings if signal.getsignal(each) == signal.SIG_DFL]  # not in nohup
    for ending in fatal:
        signal.signal(ending, signal.default_int_handler)
    try:
        yield
    finally:
        for ending in fatal:
            signal.signal(ending, signal.SIG_DFL)


def _lines(quiet_seconds: float) -> OnProgress:
    stages: set[str] = set()
    quiet_until = time.monotonic() + quiet_seconds

    def on_progress(progress: Progress) -> None:
        _say_notice(progress)
        if progress.stage not in stages and time.monotonic() >= quiet_until:
            stages.add(progress.stage)
            say(progress.stage)

    return on_progress


@contextmanager
def _bar(first_stage: str) -> Iterator[OnProgress]:
    from rich import console, progress  # slow to import, and most commands show no bar

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    screen = console.Console(stderr=True, markup=False, highlight=False)
    with progress.Progress(*columns, console=screen, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(first_stage, total=None)

        def on_progress(event: Progress) -> None:
            if event.notice:
                screen.print(printable_lines(event.notice))
            stage = printable(event.stage)
            bar.update(task, description=stage, completed=event.fraction, total=1)

        yield on_progress
