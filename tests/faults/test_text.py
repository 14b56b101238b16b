"""Markup, escape sequences and control characters are shown as text, wherever they come from."""

import os
import re

import pytest
from click.testing import CliRunner

from tests.app.robot import launch
from tests.faults.work import QUICK, write_release
from tui.cli.root import movierec

MARKUP = "[bold]x[red] {0} %s"
NASTY = f"{MARKUP}\x1b]0;title\x07\x1b[2J\x9b1m\x08\u202e"
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
OUR_STYLES = re.compile("\x1b\\[[012]m")
pytestmark = pytest.mark.skipif(os.name == "nt", reason="its file names hold no controls")


@pytest.fixture
def sheet(run, tmp_path):
    """A history to import, with titles, genres and tags of the same kind in the active data."""
    release = write_release(tmp_path / NASTY)
    films = (release / "movies.csv").read_text()
    films = films.replace("Film", f"Film [/] {NASTY}").replace("Drama", NASTY)
    (release / "movies.csv").write_text(films)
    (release / "tags.csv").write_text(f"userId,movieId,tag\n1,1,[/]{NASTY}\n2,1,[/]{NASTY}\n")
    run("data", "add", release, "--name", "nasty")
    run("data", "use", "nasty")
    run("train", *QUICK)
    run("rate", "--id", 1, 5)
    path = tmp_path / f"{NASTY}.csv"
    path.write_text(f"Title,Year,Stars\n[/]{NASTY},2001,4\nFilm,{NASTY},4\nFilm,2001,{NASTY}\n")
    return path


def test_in_commands(sheet):
    showing_it = [
        *(["import", sheet], ["ratings"], ["export", sheet.with_stem(f"{NASTY} 2")]),
        *(["import", "--undo"], ["search", "film"], ["rate", "--id", 2, 4], ["rate", NASTY, 4]),
        *(["unrate", "--id", 2], ["watchlist", "add", "--id", 3], ["watchlist"], ["recommend"]),
        *(["compare"], ["similar", "--id", 1], ["recommend", "--genre", "none"]),
    ]
    given_it = [
        *([NASTY], ["search", f"qqq{NASTY}"], ["import", NASTY], ["restore", NASTY]),
        *(["profile", action, NASTY] for action in ("add", "use", "remove")),
        *(["data", action, NASTY] for action in ("add", "use", "remove")),
        *(["--profile", NASTY, "ratings"], ["train", "--config", NASTY], ["rate", "up", NASTY]),
    ]
    for command in showing_it + given_it:
        shown = CliRunner().invoke(movierec, list(map(str, command)), color=True).output
        assert not CONTROLS.search(OUR_STYLES.sub("", shown)), command
        assert "has a fault" not in shown, command
        assert MARKUP.lower() in shown.lower() or command in given_it, command


async def test_in_the_app(run, sheet):
    run("import", sheet)
    run("profile", "add", "[red]me")
    async with launch(size=(160, 40), profile="me") as robot:
        screens = []
        for keys in (["/", *"film 0", "enter"], "s", "f", "c", "l", "t", "d", "p", ["escape"], "i"):
            await robot.press(*keys)
            screens.append(robot.text())
        await robot.press(*str(sheet.parent / "x")[:-1])
        screens.append(robot.text())
    assert not CONTROLS.search("".join(screens))
    assert sum(MARKUP in screen for screen in screens) >= 5
    assert any("[red]me" in screen for screen in screens)


@pytest.mark.parametrize("name", ["../out", "..", "/out", "a/../../out", "..\\out"])
def test_a_name_never_reaches_outside_the_data_directory(run, home, tmp_path, name):
    def outside():
        return {path for path in tmp_path.rglob("*") if home.root not in path.parents}

    before = outside()
    run.failure("data", "add", tmp_path / "tiny", "--name", name)
    run.failure("data", "remove", name)
    CliRunner().invoke(movierec, ["profile", "add", name])
    CliRunner().invoke(movierec, ["--profile", name, "rate", "Film 1", "4"])
    assert outside() == before
    assert home.library.exists()
