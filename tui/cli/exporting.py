"""`movierec export`, and what all commands that write a file share."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from engine.core.errors import OccupiedError
from engine.core.text import printable
from tui.cli.options import json_option, pass_workspace
from tui.cli.output import print_json, say
from tui.cli.windows import TypedPath

if TYPE_CHECKING:
    from engine.workspace import Workspace

T = TypeVar("T")

force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


def asking_to_replace(write: Callable[[bool], T], force: bool) -> T:
    """`write` is told whether it may replace a file. At a terminal, a yes is as good as --force."""
    try:
        return write(force)
    except OccupiedError as occupied:
        if not sys.stdin.isatty():
            raise
        if not click.confirm(printable(f"{occupied.path} exists. Replace it?"), err=True):
            raise click.ClickException("Nothing was written.") from None
        return write(True)


@click.command()
@click.argument("path", type=TypedPath(readable=False), required=False)
@click.option(
    "--format",
    type=click.Choice(["movierec", "letterboxd", "letterboxd-diary", "movielens"]),
    default="movierec",
    help="movierec holds everything, letterboxd-diary your viewings, and the others your ratings.",
)
@force_option
@json_option
@pass_workspace
def export(
    workspace: "Workspace", path: Path | None, format: str, force: bool, as_json: bool
) -> None:
    """Write your library to a CSV file, by default one here that is named after the profile."""
    from engine.transfer import exporting

    path = path or Path(exporting.default_name(workspace.profile.name, format))
    exported = asking_to_replace(partial(exporting.export, workspace.profile, path, format), force)
    if as_json:
        print_json(vars(exported) | {"paths": [str(each) for each in exported.paths]})
    else:
        say(str(exported))
