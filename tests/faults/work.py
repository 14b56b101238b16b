"""Tiny data, and the commands that the tests run in other processes."""

import itertools
import os
import random

from engine.core.home import HOME_VARIABLE
from tests.cli.conftest import Shell

FILMS = 60
RATED_BY_HAND = 20
QUICK = ("--device", "cpu", "--epochs", "1", "--factors", "4", "--hidden-size", "8")


def write_release(folder, first_id=1):
    """The same films in every release, numbered from `first_id`."""
    chance = random.Random(first_id)
    files = {
        "movies.csv": ["movieId,title,genres"]
        + [f"{first_id + n},Film {n} ({1950 + n}),Drama" for n in range(FILMS)],
        "ratings.csv": ["userId,movieId,rating,timestamp"]
        + [
            f"{user},{first_id + n},{chance.randint(1, 5)},0"
            for user in range(1, 41)
            for n in chance.sample(range(FILMS), FILMS // 2)
        ],
    }
    folder.mkdir()
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines))
    return folder


def rating(step):
    """A title and its stars. Each time round, a film gets other stars than before."""
    return f"Film {step % RATED_BY_HAND}", (step // RATED_BY_HAND % 10 + 1) / 2


def work(home, commands, first_step, confirmations):
    """Rate a film, confirm it and run the commands, over and over."""
    os.environ[HOME_VARIABLE] = str(home)
    run = Shell()
    for step in itertools.count(first_step):
        run("rate", *rating(step))
        confirmations.send(step)
        for command in commands:
            run(*command)
