import sys

from tui.cli.table import print_table

ROWS = [
    {
        "Id": 1,
        "Film": "Voyage: Episode IV - A Long Way (1977)",
        "Note": None,
        "Genres": "Drama, " * 5,
    }
]


def test_a_pipe_gets_whole_cells_and_no_empty_column(capsys):
    print_table(ROWS)
    header, line = capsys.readouterr().out.splitlines()
    assert header.split() == ["Id", "Film", "Genres"]
    assert ROWS[0]["Film"] in line


def test_a_narrow_terminal_wraps_titles_and_cuts_genres(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_table(ROWS)
    assert capsys.readouterr().out.splitlines()[1:] == [
        "1   Voyage: Episode IV -  Drama, Drama,…",
        "        A Long Way",
        "        (1977)",
    ]
