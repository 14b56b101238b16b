import pytest

from tui.widgets import films


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("The Lord of the Rings: The Two Towers", "The Lord… Two Towers"),
        ("Star Wars: Episode VI - Return of the Jedi", "…Return of the Jedi"),
        ("Terminator 2: Judgment Day", "Terminator 2: Judgmen…"),
        ("The Good, the Bad and the Ugly", "The Good, the Bad and…"),
        ("The Godfather: Part II", "The Godfather: Part II"),
    ],
)
def test_a_narrow_column_keeps_what_tells_a_series_parts_apart(title, shown):
    assert "".join(words for words, _ in films.title().fit(title, 22)) == shown.ljust(22)
