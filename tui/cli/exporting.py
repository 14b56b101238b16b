"""`export` and `restore`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui.cli.options import json_option, open_workspace, pass_workspace
from tui.cli.output import print_json, say, showing_progress

if TYPE_CHECKING:
    from engine.workspace import Workspace

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("path", type=_PATH)
@click.option(
    "--format",
    type=click.Choice(["movierec", "letterboxd", "movielens"]),
    default="movierec",
    help="movierec holds everything; the others hold ratings.",
)
@json_option
@pass_workspace
def export(workspace: "Workspace", path: Path, format: str, as_json: bool) -> None:
    """Write your library to a CSV file."""
    from engine.transfer import exporting

    with showing_progress("Writing"):
        exported = exporting.export(workspace.profile, path, format)
    if as_json:
        print_json(vars(exported) | {"paths": [str(each) for each in exported.paths]})
    else:
        say(str(exported))


@click.command()
@click.argument("backup", type=_PATH, required=False)
def restore(backup: Path | None) -> None:
    """Go back to a backup of the library, by default the latest."""
    from engine.library import backups

    restored = backups.restore(open_workspace().home.library, backup)
    say(restored.summary)
    if restored.replaced:
        say(f"The library that it replaced is kept as {restored.replaced}.")
