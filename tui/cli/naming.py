"""How commands are told which film is meant: by TITLE, or by --id."""

from collections.abc import Sequence

import click

from engine.catalogue.film import Film
from engine.core.errors import InputError
from engine.library.entry import Entry
from engine.library.lookup import resolve, resolve_among
from engine.workspace import Workspace
from tui.cli.options import Callback

id_option = click.option(
    "--id", "movie_id", type=int, metavar="ID", help="The film's id, as `search` shows it."
)


def film_arguments(command: Callback) -> Callback:
    """A title needs no quotes: its words arrive as `title`."""
    return click.argument("title", nargs=-1, metavar="[TITLE]")(id_option(command))


def _check(title: Sequence[str], movie_id: int | None) -> str:
    text = " ".join(title).strip()
    if bool(text) == (movie_id is not None):
        raise click.UsageError("Name one film, by its title or by --id.")
    return text


def named_film(workspace: Workspace, title: Sequence[str], movie_id: int | None) -> Film:
    text = _check(title, movie_id)
    if movie_id is None:
        return resolve(workspace.search, text)
    return workspace.dataset.catalogue.film(movie_id)


def named_entry(
    workspace: Workspace,
    title: Sequence[str],
    movie_id: int | None,
    entries: Sequence[Entry],
    where: str,
) -> Entry:
    """One of `entries`, which `where` describes: "your watchlist"."""
    text = _check(title, movie_id)
    if movie_id is None:
        found, label = resolve_among(entries, workspace.search, text), repr(text)
    else:
        label = workspace.dataset.catalogue.film(movie_id).label
        found = next((entry for entry in entries if entry.movie_id == movie_id), None)
    if found is None:
        raise InputError(f"{label} is not among {where}. Check the title, or use --id.")
    return found
