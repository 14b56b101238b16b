"""kill -9 at 200 random moments: no confirmed rating is lost, and the next start works."""

import multiprocessing
import random
import shutil
import time
from contextlib import contextmanager, suppress

import pytest

from tests.faults.work import FILMS, QUICK, RATED_BY_HAND, rating, work, write_release

pytestmark = pytest.mark.skipif(
    "forkserver" not in multiprocessing.get_all_start_methods(), reason="needs quick forks"
)
KILLS_OF_EACH_KIND = 50
SECONDS_OF_PATIENCE = 120


class Killer:
    def __init__(self, home, run):
        self._home, self._run = home, run
        self._confirmed = -1
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload(["tests.faults.warm"])

    def kills(self, *commands):
        """Kill a process somewhere in its round of commands, and yield the stars that are left."""
        with self._working(commands) as finish_round:
            started = time.perf_counter()
            finish_round()
            seconds = time.perf_counter() - started
        chance = random.Random(0)
        for _ in range(KILLS_OF_EACH_KIND):
            with self._working(commands):
                time.sleep(chance.uniform(0, seconds))
            stored = {film["title"]: film["stars"] for film in self._run.json("ratings")}
            self._check(stored)
            yield stored

    def _check(self, stored):
        unconfirmed = rating(self._confirmed + 1)  # it may or may not have been saved
        for title, stars in dict(map(rating, range(self._confirmed + 1))).items():
            assert (title, stored[title]) in [(title, stars), unconfirmed]

    @contextmanager
    def _working(self, commands):
        reader, writer = self._context.Pipe(duplex=False)
        arguments = self._home.root, commands, self._confirmed + 1, writer
        process = self._context.Process(target=work, args=arguments)

        def confirm():
            assert reader.poll(SECONDS_OF_PATIENCE)
            self._confirmed = reader.recv()

        with writer:
            process.start()
        try:
            confirm()
            yield confirm
        finally:
            process.kill()
            process.join()
            with reader, suppress(EOFError):
                while True:
                    confirm()
        assert process.exitcode == -9, "a command failed before the kill"


@pytest.fixture
def killer(home, run):
    return Killer(home, run)


def test_while_rating(killer, home):
    assert len(list(killer.kills())[-1]) == RATED_BY_HAND
    assert not list(home.root.glob("*damaged*"))


def test_while_importing(killer, run, tmp_path):
    sheet = tmp_path / "history.csv"
    titles = {f"Film {n}" for n in range(RATED_BY_HAND, FILMS)}
    titles |= {f"Unlisted {n}" for n in range(300)}
    sheet.write_text("Title,Stars\n" + "".join(f"{title},3\n" for title in sorted(titles)))
    for stored in killer.kills(("import", sheet), ("import", "--undo")):
        assert titles & set(stored) in (set(), titles)
    run("import", sheet)
    run("import", "--undo")
    assert titles.isdisjoint(film["title"] for film in run.json("ratings"))


def test_while_training(killer, run, home):
    def similar():
        return run.json("similar", "--id", 1)

    run("train", *QUICK)
    undisturbed = similar()
    for kill, _ in enumerate(killer.kills(("train", "--force", *QUICK))):
        assert similar() == undisturbed
        if kill % 10 == 0:
            # Without the finished models to fall back on, training has to go on from the wreck.
            *older, _ = sorted((home.datasets / "tiny" / "models").glob("v*"))
            for folder in older:
                shutil.rmtree(folder)
            run("train", *QUICK)
            assert similar() == undisturbed
            assert not list((home.datasets / "tiny").rglob("*.partial"))


def test_while_switching_data(killer, run, tmp_path):
    switches = []
    for first_id in (7, 31):
        release = write_release(tmp_path / f"from-{first_id}", first_id)
        switches += [("data", "add", release, "--name", "other"), ("data", "use", "other")]
        switches += [("ratings",), ("data", "use", "tiny")]
    for stored in killer.kills(*switches, ("data", "remove", "other")):
        films = run.json("ratings")
        assert len(films) == len(stored)
        for film in films:
            assert film["movie_id"] - int(film["title"].split()[1]) in (1, 7, 31)
