"""What only a real process shows: its imports, its streams and how it ends."""

import errno
import os
from pathlib import Path

import pytest

from tui.cli.root import INTERRUPTED

REPORT_IMPORTS = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"


def failing_search(error):
    return (
        "from engine.catalogue.search.search import Search\n"
        f"def hits(*args): raise {error}\n"
        "Search.hits = hits"
    )


@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["search", "up"], ["rate", "Up", "4"], ["watchlist"], ["data", "list"]],
    ids=" ".join,
)
def test_commands_without_models_stay_light_even_on_the_first_run(spawn, arguments):
    process = spawn(*arguments, prelude=REPORT_IMPORTS)
    modules = set(process.communicate()[1].split())
    assert process.returncode == 0
    assert "click" in modules
    assert not {"torch", "pandas", "textual", "requests"} & modules


def test_a_closed_pipe_ends_quietly(run, spawn):
    reader, writer = os.pipe()
    os.close(reader)
    process = spawn("search", "the", "-n", "2000", stdout=writer)
    os.close(writer)
    assert process.communicate()[1] == ""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk(run, spawn):
    with Path("/dev/full").open("w") as full:
        process = spawn("search", "up", stdout=full)
    (message,) = process.communicate()[1].splitlines()
    assert ("disk is full" in message, process.returncode) == (True, 1)


@pytest.mark.parametrize(
    ("error", "cause", "status"),
    [
        ("KeyboardInterrupt", "Interrupted", INTERRUPTED),
        (f"OSError({errno.EROFS}, 'Read-only file system', 'home')", "MOVIEREC_HOME", 1),
        ("MemoryError", "Out of memory", 1),
        ("KeyError(3)", "movierec.log", 1),
    ],
)
def test_any_failure_is_one_line(run, spawn, error, cause, status):
    process = spawn("search", "up", prelude=failing_search(error))
    (message,) = process.communicate()[1].splitlines()
    assert cause in message
    assert process.returncode == status


def test_a_home_that_cannot_be_made(home, spawn):
    home.root.rmdir()
    home.root.write_text("a file in the way")
    (message,) = spawn("search", "up").communicate()[1].splitlines()
    assert str(home.root) in message


def test_a_narrow_encoding_and_a_home_with_accents(spawn, monkeypatch, tmp_path):
    monkeypatch.setenv("MOVIEREC_HOME", str(tmp_path / "données 映画"))
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "on: The Professional" in spawn("search", "leon").communicate()[0]


def test_a_note_goes_in_and_comes_out_of_a_pipe_as_it_was_typed(run, spawn):
    note = "~ 映画, $$ and 100%% of %PATH%"
    spawn("log", "Fargo 1996", "--note", note).communicate()
    assert note in spawn("diary").communicate()[0]


def test_a_path_may_start_with_a_tilde(run, monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    run("rate", "Fargo 1996", 4)
    run("export", "~/mine.csv")
    assert "Fargo" in (tmp_path / "mine.csv").read_text("utf-8")


def test_the_app_does_not_open_without_a_terminal(run):
    assert "needs a terminal" in run.failure()


def test_the_null_device_is_no_terminal(run, spawn):
    assert "needs a terminal" in spawn().communicate(timeout=120)[1]


def test_nothing_is_left_uncollected_for_triton_to_report(spawn):
    prelude = (
        "import atexit, gc, sys; sys.modules['triton'] = sys; before = gc.get_freeze_count()\n"
        "atexit.register(lambda: print(gc.get_freeze_count() > before, file=sys.stderr))"
    )
    assert spawn("--version", prelude=prelude).communicate()[1] == "False\n"


def test_version(run):
    assert run("--version").stdout.startswith("movierec 0.")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("wat", "watchlist"), ("data use st", "starter"), ("recommend --genre hor", "Horror")],
)
def test_shell_completion(run, spawn, monkeypatch, typed, offered):
    assert "_MOVIEREC_COMPLETE=bash_complete" in run("completion", "bash").stdout
    monkeypatch.setenv("_MOVIEREC_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"movierec {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert spawn().communicate() == (f"plain,{offered}\n", "")


@pytest.mark.parametrize("fatal_write", range(8))
def test_a_kill_at_any_write_leaves_a_working_data_set(run, spawn, tmp_path, fatal_write):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text("user,film,rating\n1,Old film,4\n")
    new.write_text("user,film,rating\n1,New film,4\n")
    run("data", "add", old, "--name", "mine")
    run("data", "use", "mine")
    prelude = (
        "import os; writes, replace = iter(range(99)), os.replace\n"
        f"os.replace = lambda *a: os._exit(9) if next(writes) == {fatal_write} else replace(*a)"
    )
    process = spawn("data", "add", new, "--name", "mine", prelude=prelude)
    process.communicate()
    title = {9: "Old film", 0: "New film"}[process.returncode]
    assert [film["title"] for film in run.json("search", "film")] == [title]
    assert (process.returncode == 0) == (fatal_write == 7)
