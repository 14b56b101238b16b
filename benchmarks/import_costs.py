"""What awkward files cost an import, and how long a large one stalls the app's event loop.

MOVIEREC_HOME=... python -m benchmarks.import_costs [--rows 20000]

The active data set need not be trained. All work is in a scratch home.
"""

import argparse
import asyncio
import io
import json
import time
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from unittest.mock import AsyncMock, patch

from openpyxl import Workbook

from benchmarks.scratch import scratch_home, write_history
from engine.core.errors import InputError
from engine.service.models import ModelService
from engine.service.session import Session
from engine.transfer import browsing
from engine.transfer.importing.history import read_history
from tests.app.robot import Robot, launch
from tui.screens.importing import ExportScreen
from tui.screens.importing.preview import PreviewScreen

TICK = 0.002


def zipped(files: dict[str, bytes | str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(more_rows: Iterable[str]) -> bytes:
    book, file, member = Workbook(), io.BytesIO(), "xl/worksheets/sheet1.xml"
    book.active.append(("Title", "Rating"))
    book.active.append(("Heat", 4))
    book.save(file)
    with zipfile.ZipFile(file) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    end = "</sheetData>"
    return zipped(files | {member: files[member].decode().replace(end, "".join(more_rows) + end)})


def time_awkward_files(folder: Path) -> None:
    film, far = '<row r="{0}"><c r="A{0}"><v>{0}</v></c>', '<c r="XFD{0}" s="0"/></row>'
    rows = "Title,Year,Rating\n" + "Heat,1995,4\n" * 1_900_000
    files = {
        "10,000 rows, each with an empty cell in XFD": workbook(
            map((film + far).format, range(3, 10_002))
        ),
        "One film above 900,000 formatted rows": workbook(
            map(('<row r="{0}">' + far).format, range(3, 900_000))
        ),
        "A workbook of 800,000 rows": workbook(map((film + "</row>").format, range(3, 800_000))),
        "A zip of 1.9 million rows": zipped({"ratings.csv": rows}),
        "A zip of 900,000 rows": zipped({"ratings.csv": rows[: len(rows) * 9 // 19]}),
    }
    for name, content in files.items():
        (path := folder / "awkward").write_bytes(content)
        started, outcome = time.process_time(), "refused"
        with suppress(InputError):
            outcome = f"{len(read_history(path).rows):,} read"
        print(f"{name}: {outcome} in {time.process_time() - started:.2f} s of CPU")


async def longest_stall(robot: Robot, label: str, screen=None) -> None:
    """Opens the screen, or else presses Enter. CPU time leaves out other programs' turns."""
    stalls = []

    async def tick() -> None:
        while True:
            wall, cpu = time.perf_counter(), time.process_time()
            await asyncio.sleep(TICK)
            stalls.append((time.perf_counter() - wall - TICK, time.process_time() - cpu))

    ticking, started = asyncio.create_task(tick()), time.perf_counter()
    if screen:
        await robot.app.push_screen(screen)
    else:
        robot.send("enter")
    await robot.settle()
    ticking.cancel()
    wall, cpu = (1000 * max(each) for each in zip(*stalls, strict=True))
    took = time.perf_counter() - started
    print(f"{label}: {took:.1f} s, longest stall {wall:.0f} ms ({cpu:.0f} ms of CPU)")


async def time_stalls(folder: Path, rows: int) -> None:
    with (
        patch.object(ModelService, "warm_up", AsyncMock()),
        patch.object(Session, "train"),
        patch.object(browsing, "start_folder", lambda: folder),
    ):
        async with launch() as robot:
            sheet = write_history(folder / "large.csv", robot.session.dataset.catalogue, rows)
            plays = [
                {
                    "watched_at": "2020-01-02T12:00:00Z",
                    "movie": {"title": f"Film {n}", "year": 2001},
                }
                for n in range(rows)
            ]
            (history := folder / "history.json").write_text(json.dumps(plays))
            del plays
            await longest_stall(robot, f"Preview of {rows:,} plays", PreviewScreen(history))
            await robot.press("escape")
            await longest_stall(robot, f"Preview of {rows:,} ratings", PreviewScreen(sheet))
            await longest_stall(robot, "Importing them")
            await robot.press("escape")
            await robot.app.push_screen(ExportScreen())
            await robot.settle()
            await longest_stall(robot, "Exporting them")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    rows = parser.parse_args().rows
    with scratch_home(20, trained=False) as sheet:
        asyncio.run(time_stalls(sheet.parent, rows))
        time_awkward_files(sheet.parent)


if __name__ == "__main__":
    main()
