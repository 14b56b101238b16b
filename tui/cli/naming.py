"""How commands are told which film is meant: by TITLE, or by --id."""

from collections.abc import Sequence

import click

from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.core.errors import InputError
from engine.library.entry import Entry
from engine.library.lookup import UnknownTitleError, describe_coverage, resolve, resolve_among
from engine.workspace import Workspace
from tui.cli.options import Callback

id_option = click.option(
    "--id", "movie_id", type=int, metavar="ID", help="The film's id, as `search` shows it."
)
new_option = click.option(
    "--new", is_flag=True, help="Keep a film that the catalogue lacks. TITLE ends in its year."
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
    """A film of the catalogue."""
    text, catalogue = _check(title, movie_id), workspace.dataset.catalogue
    film = resolve(workspace.search, text) if movie_id is None else catalogue.film(movie_id)
    if not isinstance(film, Film):
        raise InputError(
            f"{film.label} is in your library, but not in this catalogue. "
            + describe_coverage(catalogue)
        )
    return film


def named_target(
    workspace: Workspace, title: Sequence[str], movie_id: int | None, new: bool
) -> Film | Entry | FilmKey:
    """What a command with `new_option` acts on: a film, one's own entry, or a film to keep."""
    text = _check(title, movie_id)
    if movie_id is not None:
        if new:
            raise click.UsageError("A film with an id is in the catalogue. Leave out --new.")
        return workspace.dataset.catalogue.film(movie_id)
    try:
        return resolve(workspace.search, text, new)
    except UnknownTitleError as error:
        offer = "To keep a film that is not here, give its title and year, and add --new."
        raise InputError(f"{error}\n{offer}") from None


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
