"""`movierec watchlist`, `seen` and `hidden`."""

from collections.abc import Sequence
from typing import Any

import click

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import label
from engine.core.errors import NeedlessError
from engine.library.entry import Entry
from engine.library.shelves import SHELVES
from engine.workspace import Workspace
from tui.cli.filters import filter_options, wish_option, wished_entries
from tui.cli.naming import film_arguments, named_entry, named_target, new_option
from tui.cli.options import json_option, pass_workspace
from tui.cli.output import print_json, say
from tui.cli.table import print_table


def print_entries(workspace: Workspace, entries: Sequence[Entry], as_json: bool) -> None:
    catalogue = workspace.dataset.catalogue
    records = [_record(entry, catalogue) for entry in entries]
    if as_json:
        print_json(records)
    else:
        print_table(list(map(_row, records, entries)))


def _record(entry: Entry, catalogue: Catalogue) -> dict[str, Any]:
    title, year, genres = entry.outline(catalogue)
    marks = entry.marks
    return {
        "movie_id": entry.movie_id,
        "title": title,
        "year": year,
        "genres": genres,
        "stars": marks.stars,
        "rated_at": marks.rated_at and marks.rated_at.isoformat(),
    }


def _row(record: dict[str, Any], entry: Entry) -> dict[str, object]:
    return {
        "Id": record["movie_id"],
        "Film": label(record["title"], record["year"]),
        "Stars": record["stars"],
        "Rated": entry.marks.rated_on,
        "Genres": ", ".join(record["genres"]),
    }


def _list_commands(mark: str, films: str, help_text: str) -> click.Group:
    """`mark` is the field of `Marks`, and `films` describes the films that have it."""

    is_shelved = SHELVES[mark.title()]

    def marked(workspace: Workspace) -> list[Entry]:
        return [entry for entry in workspace.profile.entries() if is_shelved(entry.marks)]

    @click.group(mark, invoke_without_command=True, help=help_text)
    @wish_option
    @filter_options
    @json_option
    @pass_workspace
    def group(workspace: Workspace, as_json: bool, **narrowing: Any) -> None:
        if click.get_current_context().invoked_subcommand is None:
            entries = marked(workspace)
            print_entries(workspace, wished_entries(workspace, entries, narrowing), as_json)
            if not entries:
                say(f"Nothing here yet. `movierec {mark} add TITLE` adds a film.")

    @group.command(help=f"Add a film to {films}.")
    @film_arguments
    @new_option
    @pass_workspace
    def add(workspace: Workspace, title: tuple[str, ...], movie_id: int | None, new: bool) -> None:
        film = named_target(workspace, title, movie_id, new)
        try:
            workspace.profile.set_flag(film, mark, True)
        except NeedlessError as reason:
            say(f"Nothing to add for {film.label}. {reason}")
        else:
            say(f"Added {film.label} to {films}.")

    @group.command(help=f"Remove a film from {films}.")
    @film_arguments
    @pass_workspace
    def remove(workspace: Workspace, title: tuple[str, ...], movie_id: int | None) -> None:
        entry = named_entry(workspace, title, movie_id, marked(workspace), films)
        workspace.profile.set_flag(entry, mark, False)
        say(f"Removed {entry.label} from {films}.")

    return group


watchlist = _list_commands(
    "watchlist", "the films you want to see", "List or change the films that you want to see."
)
seen = _list_commands(
    "seen",
    "the films you have seen",
    "List or change the films seen but not rated. They are evidence, and are never recommended.",
)
hidden = _list_commands(
    "hidden",
    "your hidden films",
    "List or change hidden films. They are never recommended, and say nothing of your taste.",
)
