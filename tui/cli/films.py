"""`movierec search`, `rate`, `unrate` and `ratings`."""

import click

from engine.core.stars import check_stars
from engine.library.entry import Entry
from engine.library.lookup import describe_coverage, describe_miss
from engine.tabular.cells import number
from engine.workspace import Workspace
from tui.cli.lists import print_entries
from tui.cli.naming import film_arguments, named_entry, named_film
from tui.cli.options import count_option, json_option, pass_workspace
from tui.cli.output import print_films, say


@click.command()
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@count_option(10)
@json_option
@pass_workspace
def search(workspace: Workspace, query: tuple[str, ...], count: int, as_json: bool) -> None:
    """Find films, best first. QUERY may end in a year, and may have typos."""
    text, catalogue = " ".join(query), workspace.dataset.catalogue
    hits = workspace.search.hits(text, count)
    print_films([hit.film for hit in hits], as_json)
    if not hits:
        say(describe_miss(catalogue, text))
    elif all(hit.is_guess for hit in hits):
        say(f"No title is spelled so, and these are the nearest. {describe_coverage(catalogue)}")


def _stars(ctx: click.Context, param: click.Parameter, typed: str) -> float:
    stars = number(typed)
    if stars is None:
        raise click.UsageError(f"{typed!r} is not a rating. End with 0.5 to 5 stars, in halves.")
    return check_stars(int(stars) if stars.is_integer() else stars)


# So that -1 is refused as a rating, and not as an option.
@click.command(context_settings={"ignore_unknown_options": True})
@film_arguments
@click.argument("stars", callback=_stars)
@pass_workspace
def rate(workspace: Workspace, title: tuple[str, ...], movie_id: int | None, stars: float) -> None:
    """Rate a film from 0.5 to 5 stars, in halves.

    TITLE may end in a year. If it is unclear, the candidates are listed and nothing is rated.
    """
    film = named_film(workspace, title, movie_id)
    workspace.profile.rate(film.movie_id, stars)
    say(f"Rated {film.label} {stars:g} of 5.")


def _rated(workspace: Workspace) -> list[Entry]:
    return [entry for entry in workspace.profile.entries() if entry.marks.stars]


@click.command()
@film_arguments
@pass_workspace
def unrate(workspace: Workspace, title: tuple[str, ...], movie_id: int | None) -> None:
    """Remove a rating."""
    entry = named_entry(workspace, title, movie_id, _rated(workspace), "the films you rated")
    workspace.profile.unrate(entry)
    say(f"Removed your rating of {entry.label}, which was {entry.marks.stars:g}.")


@click.command()
@json_option
@pass_workspace
def ratings(workspace: Workspace, as_json: bool) -> None:
    """List your ratings, those of films outside the active catalogue included."""
    entries = _rated(workspace)
    print_entries(workspace, entries, as_json)
    if not entries:
        say("No ratings yet. Try `movierec rate TITLE STARS` or `movierec import PATH`.")
