import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.library.releases import stars
from tui.cli.root import movierec

SHEET = "Title,Year,Rating\nHeat,1995,4\n\x1b[2JUnknown,,3\nEmma,1996,lots\n"


def run(*arguments):
    return CliRunner().invoke(movierec, [str(each) for each in arguments])


def test_json_accounts_for_every_row(write, switch):
    rows = json.loads(run("import", write(SHEET), "--dry-run", "--json").stdout)["rows"]
    fields = ("title", "year", "stars", "movie_id", "kind", "outcome", "line")
    assert [tuple(map(row.get, fields)) for row in rows] == [
        ("Heat", 1995, 4, 6, "rating", "matched", 2),
        ("\x1b[2JUnknown", None, 3, None, "rating", "not_found", 3),
        ("Emma", 1996, None, None, "rating", "invalid", 4),
    ]
    assert stars(switch()) == {}


def test_import_export_and_undo(write, switch, tmp_path):
    summary = run("import", write(SHEET, "a\x1b[2J.csv" if os.name != "nt" else "a.csv")).output
    assert "1 matched" in summary
    assert "line 4: the rating 'lots'" in summary
    assert "\x1b" not in summary
    assert "Wrote 2 films" in run("export", tmp_path / "all.csv").stderr
    assert run("import", "--undo").exit_code == 0
    assert stars(switch()) == {}
    run("import", tmp_path / "all.csv")
    assert stars(switch())[6] == 4


def test_what_is_unclear_names_the_flag_that_settles_it(write, switch):
    sheet = write("Title,Year,Rating\nHeat,1995,7\nToy Story,1995,2\n")
    refused = run("import", sheet)
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "--scale 10" in refused.stderr
    run("import", sheet, "--scale", 10)
    assert stars(switch()) == {6: 3.5, 1: 1}


def test_columns_and_words_are_options_and_a_dry_run_remembers_none(write, switch):
    sheet = write("Title,Year,My verdict,Status\nHeat,1995,4,\nToy Story,1995,,Some day\n")
    assert '--column "My verdict=rating"' in run("import", sheet).stderr
    options = ("--column", "my verdict=rating", "--word", "Some day=watchlist")
    assert run("import", sheet, *options, "--dry-run").exit_code == 0
    assert run("import", sheet).exit_code == 1
    run("import", sheet, *options)
    assert run("import", sheet).exit_code == 0
    assert (stars(switch()), switch().marks(1).watchlist) == ({6: 4}, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["a.csv", "--column", "Title"],
        [],
        ["--undo", "a.csv"],
        ["--undo", "--dry-run"],
        ["none"],
        ["~no-one/a"],
    ],
)
def test_mistakes_fail_with_one_line(switch, arguments):
    result = run("import", *arguments)
    assert result.exit_code
    assert len(result.stderr.splitlines()) == 1


def test_a_damaged_library_is_restored(home, write, switch):
    run("import", write(SHEET))
    home.library.write_bytes(b"damaged")
    assert "movierec restore" in run("ratings").stderr
    assert run("restore").exit_code == 0
    assert stars(switch())[6] == 4


@pytest.mark.skipif("MOVIEREC_SHARED" not in os.environ, reason="needs the real exports")
def test_real_exports():
    for path in (Path(os.environ["MOVIEREC_SHARED"]) / "exports").iterdir():
        outcomes = json.loads(run("import", path, "--dry-run", "--json").stdout)["outcomes"]
        assert outcomes["invalid"] == 0, path.name
        assert outcomes["matched"] + outcomes["not_found"] > 0, path.name
