"""A new model is one file and one row. The row is added as each process starts."""

import os
import subprocess
import sys
from pathlib import Path

from tests.evaluation.conftest import install, write_release

REGISTER = """
from engine.models.registry import REGISTRY, ModelSpec
REGISTRY["svd"] = ModelSpec("tests.models.newcomer:PureSvd", "SVD", "Keeps the main directions.")
"""
USE = """
import asyncio
from tests.app.robot import launch
from tests.cli.conftest import Shell

run = Shell()
run("train", "--epochs", 2)
run("rate", "--id", 2, 5)
picks = run.json("recommend", "--model", "svd")
assert sum(pick["genres"] == ["Comedy"] for pick in picks) >= 8, picks
assert len(run.json("compare")["svd"]) == 10
assert len(run.json("similar", "--id", 2, "--model", "svd")) == 10
figures = run.json("evaluate")["models"]
assert figures["svd"]["ndcg_at_10"] > figures["popularity"]["ndcg_at_10"], figures

async def look():
    async with launch((160, 40)) as robot:
        await robot.press("c")
        assert robot.app.page.lists["svd"].rows
        await robot.press("m", "right", "right")
        assert "S─SVD" in robot.text()

asyncio.run(look())
"""


def test_a_registered_model_reaches_every_command_and_page(home, tmp_path):
    install(home, write_release(tmp_path / "camps"))  # models from before it was added
    (tmp_path / "sitecustomize.py").write_text(REGISTER)
    path = os.pathsep.join(map(str, (tmp_path, Path(__file__).parents[2])))
    done = subprocess.run(
        [sys.executable, "-c", USE],
        env={**os.environ, "PYTHONPATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
