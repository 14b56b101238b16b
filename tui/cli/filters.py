"""The options that narrow a list of recommendations."""

from collections.abc import Sequence
from functools import partial

import click

from engine.catalogue.filters import Filters
from engine.catalogue.genres import find_genre
from engine.catalogue.years import Years, parse_years
from engine.core.errors import InputError
from engine.workspace import Workspace
from tui.cli.options import Callback, open_workspace


def _years(ctx: click.Context, param: click.Parameter, typed: str | None) -> Years:
    return (None, None) if typed is None else parse_years(typed)


def _popularity(ctx: click.Context, param: click.Parameter, value: float) -> float:
    if not -1 <= value <= 1:  # click's own range lets nan through
        raise click.BadParameter("Give a number from -1 (hidden gems) to 1 (crowd favourites).")
    return value


def _complete_genres(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    with ctx.scope():
        genres = open_workspace().dataset.catalogue.genres
    return [genre for genre in genres if genre.lower().startswith(typed.lower())]


def filter_options(command: Callback) -> Callback:
    genre = partial(click.option, multiple=True, metavar="G", shell_complete=_complete_genres)
    options = (
        genre("--genre", "genres", help="Only this genre. Repeat it for any of several."),
        genre("--without-genre", "without_genres", help="Never this genre. It can be repeated."),
        click.option(
            "--years",
            metavar="1990-1999",
            callback=_years,
            help="Only these years. Also 1990s, 2000-, -1979 or 1994.",
        ),
        click.option(
            "--popularity",
            type=float,
            default=0.0,
            metavar="P",
            callback=_popularity,
            help="From -1, hidden gems, to 1, crowd favourites.",
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def chosen_filters(
    workspace: Workspace,
    genres: Sequence[str],
    without_genres: Sequence[str],
    years: Years,
    popularity: float,
) -> Filters:
    known = workspace.dataset.catalogue.genres
    wanted, unwanted = (
        tuple(find_genre(name, known) for name in names) for names in (genres, without_genres)
    )
    if both := sorted(set(wanted) & set(unwanted)):
        raise InputError(f"{both[0]} is both asked for and left out. Drop one of the two options.")
    return Filters(wanted, unwanted, *years, popularity)
