"""The options that narrow a list of recommendations."""

from functools import partial
from typing import Any

import click

from engine.catalogue.filters import Filters
from engine.catalogue.years import Years, parse_years
from engine.workspace import Workspace
from tui.cli.options import Callback, open_workspace


def _years(ctx: click.Context, param: click.Parameter, typed: str | None) -> Years:
    return (None, None) if typed is None else parse_years(typed)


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
            help="From -1, hidden gems, to 1, crowd favourites.",
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def chosen_filters(workspace: Workspace, years: Years, **fields: Any) -> Filters:
    filters = Filters(first_year=years[0], last_year=years[1], **fields)
    filters.passing(workspace.dataset.catalogue)  # a slip is named before any model is trained
    return filters
