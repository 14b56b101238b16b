"""`movierec data`."""

from pathlib import Path

import click

from engine.workspace import Workspace
from tui.cli.options import pass_workspace
from tui.cli.output import say, showing_progress


@click.group()
def data() -> None:
    """Manage data sets."""


@data.command()
@click.argument("source")
@click.option("--name")
@pass_workspace
def add(workspace: Workspace, source: str, name: str | None) -> None:
    """Add a data set."""
    with showing_progress() as on_progress:
        dataset = workspace.datasets.add(Path(source), name or Path(source).stem, on_progress)
    say(f"Added {dataset.name}.")


@data.command()
@click.argument("name")
@pass_workspace
def use(workspace: Workspace, name: str) -> None:
    """Make a data set the active one."""
    workspace.datasets.use(name)
