import asyncio
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from engine.core.errors import MovierecError, WorkerError
from engine.core.log import log_path
from engine.core.progress import Progress
from engine.service.child import Child
from engine.service.jobs import Jobs, Step
from tests.service import work


@pytest.fixture(autouse=True)
def importable_work(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))


@pytest.fixture
async def child():
    started = Child()
    yield started
    await started.close()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


async def test_one_process_outlives_noise_and_refusals(child, tmp_path, monkeypatch):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "__init__.py").write_text("raise SystemExit('the wrong engine')")
    monkeypatch.chdir(tmp_path)
    process = await child.call(work.chatter)
    with pytest.raises(MovierecError, match=r"^Give a number\.$"):
        await child.call(work.refuse)
    assert await child.call(work.chatter) == process


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot stop a process")
async def test_closing_does_not_hang_on_a_stopped_child(child):
    process = psutil.Process(await child.call(work.chatter))
    process.suspend()
    await child.close()
    assert not process.is_running()


async def test_only_the_listening_thread_reads_the_pipe(child):
    assert await child.call(work.read_standard_input) == ""


async def test_a_crash_is_named_and_logged_and_the_next_call_works(child):
    process = await child.call(work.chatter)
    with pytest.raises(WorkerError, match=r"ZeroDivisionError.*a bug.*movierec\.log"):
        await child.call(work.crash)
    assert "in crash" in log_path().read_text("utf-8")
    assert sys.platform == "win32" or log_path().stat().st_mode & 0o077 == 0
    assert await child.call(work.chatter) != process


async def test_superseded_calls_are_dropped_and_their_answers_reach_nobody(child, tmp_path):
    log, gate = tmp_path / "log", tmp_path / "gate"
    running = asyncio.create_task(child.call(partial(work.note, log, "a", gate)))
    waiting = asyncio.create_task(child.call(partial(work.note, log, "b")))
    await until(log.exists)
    running.cancel()
    waiting.cancel()
    gate.touch()
    assert await child.call(partial(work.note, log, "c")) == "c"
    assert log.read_text() == "ac"


async def test_a_cancelled_job_leaves_no_partial_file_and_drops_those_queued(tmp_path):
    ends, folder = [], tmp_path / "out"
    jobs = Jobs(lambda: None, ends.append)
    jobs.start(partial(jobs.in_child, "Test", partial(work.write_for_ever, folder / "file")))
    jobs.start(partial(asyncio.to_thread, (folder / "queued").touch))
    await until(lambda: jobs.step and jobs.step.progress.stage == "Writing")
    assert list(folder.iterdir())
    await jobs.cancel()
    assert not list(folder.iterdir())
    assert (jobs.busy, ends) == (False, ["", ""])


async def test_a_child_tidies_up_and_goes_when_its_parent_is_killed(tmp_path):
    script = """
import asyncio, functools, sys
from engine.service.child import Child
from tests.service.work import write_for_ever

work = functools.partial(write_for_ever, sys.argv[1])
asyncio.run(Child().call(work, lambda _: print(flush=True)))
"""
    folder = tmp_path / "out"
    command = [sys.executable, "-c", script, folder / "file"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        assert list(folder.iterdir())
        parent.kill()
    await until(lambda: not list(folder.iterdir()))


def test_time_left_comes_from_the_pace_since_the_first_report(monkeypatch):
    step = Step("Test")
    for now, fraction, left in ((100, 0.2, None), (101, 0.21, None), (110, 0.4, 30)):
        monkeypatch.setattr(time, "monotonic", lambda now=now: now)
        step.advance(Progress("Working", fraction))
        assert step.seconds_left == pytest.approx(left)
