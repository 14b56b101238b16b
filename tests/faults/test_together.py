"""Two apps and several commands at once, on one profile that has no models yet."""

import asyncio
import json

from engine.training.status import is_trained, runs_of
from engine.workspace import Workspace
from tests.app.robot import launch

# Each process that saves a file says so, which shows how many of them trained.
WITNESS = """
import os
replace = os.replace
def witnessed(old, new):
    if str(new).endswith(".safetensors"):
        open(os.path.join(os.path.dirname(__file__), f"trainer-{os.getpid()}"), "w").close()
    replace(old, new)
os.replace = witnessed
"""


async def test_no_write_is_lost_nothing_is_locked_and_one_process_trains(
    run, spawn, tmp_path, monkeypatch
):
    (tmp_path / "sitecustomize.py").write_text(WITNESS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    sheet = tmp_path / "history.csv"
    sheet.write_text("Title,Stars\n" + "".join(f"Film {n},2\n" for n in range(30, 40)))
    commands = [("rate", "Film 20", "3"), ("rate", "Film 21", "3"), ("import", sheet)]
    expected = {1: 4, 2: 5, 3: 4, 4: 5, 21: 3, 22: 3} | dict.fromkeys(range(31, 41), 2)

    async with launch() as one, launch() as other:
        processes = [spawn(*command) for command in (*commands, ("recommend", "--json"))]
        for film, (app, stars) in enumerate([(one, 4), (other, 5)] * 2):
            await app.rate(f"Film {film} {1950 + film}", stars)
        outputs = [await asyncio.to_thread(process.communicate) for process in processes]
        assert [process.returncode for process in processes] == [0] * 4, outputs
        assert json.loads(outputs[-1][0])
        for app in (one, other):
            await app.finish_jobs()
            await app.until(lambda app=app: app.session.profile.person().ratings == expected)
            assert "locked" not in app.notices()

    assert {film["movie_id"]: film["stars"] for film in run.json("ratings")} == expected
    dataset = Workspace().dataset
    assert (is_trained(dataset), len(runs_of(dataset))) == (True, 1)
    assert len(list(tmp_path.glob("trainer-*"))) == 1
