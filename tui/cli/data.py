"""`movierec data`."""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from engine.datasets.dataset import Dataset
from engine.datasets.store import STARTER, Listing
from engine.sources.movielens.releases import RELEASES, OtherCopyError, Release
from engine.training.status import is_trained
from engine.workspace import Workspace
from tui.cli.options import json_option, open_workspace, pass_workspace, profile_option
from tui.cli.output import print_json, say, showing_progress
from tui.cli.table import print_table


def _complete_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    with ctx.scope():
        return [name for name in open_workspace().datasets.names() if name.startswith(typed)]


def _complete_sources(
    ctx: click.Context, param: click.Parameter, typed: str
) -> list[CompletionItem]:
    releases = [CompletionItem(name) for name in RELEASES if typed and name.startswith(typed)]
    return releases or [CompletionItem(typed, type="file")]


name_argument = click.argument("name", shell_complete=_complete_names)


@click.group()
@profile_option
def data() -> None:
    """Manage data sets. The built-in one is `starter`."""


@data.command("list")
@json_option
@pass_workspace
def list_(workspace: Workspace, as_json: bool) -> None:
    """List the data sets that you have, and the releases that you can download."""
    store = workspace.datasets
    store.own_films(STARTER)
    listing = store.listing()
    trained = {row.name for row in listing if (found := store.peek(row.name)) and is_trained(found)}
    installed = [row for row in listing if row.installed]
    if as_json:
        print_json([_as_json(row, row.name in trained) for row in installed])
        return
    print_table([_as_row(row, row.name in trained) for row in installed])
    click.echo()
    offered = [row.release for row in listing if row.release and not row.installed]
    print_table([{"To download": r.name, "Size": _size(r), "": r.description} for r in offered])


def _as_json(row: Listing, trained: bool) -> dict[str, object]:
    figures = asdict(row.summary) if row.summary else {}
    return {"name": row.name, "active": row.active, "trained": trained, **figures}


def _as_row(row: Listing, trained: bool) -> dict[str, object]:
    states = ["active"] * row.active + ["trained"] * trained + ["to be rebuilt"] * (not row.summary)
    return {
        "Data set": row.name,
        "Films": row.summary and f"{row.summary.films:,}",
        "Users": row.summary and f"{row.summary.users:,}",
        "Ratings": row.summary and f"{row.summary.ratings:,}",
        "State": ", ".join(states),
    }


def _size(release: Release) -> str:
    return f"{release.size / 1e6:.0f} MB"


@data.command()
@click.argument("source", metavar="NAME_OR_PATH", shell_complete=_complete_sources)
@click.option("--name", metavar="NAME", help="What to call it. Replaces a data set of that name.")
@click.option("-y", "--yes", is_flag=True, help="Download without asking.")
@pass_workspace
def add(workspace: Workspace, source: str, name: str | None, yes: bool) -> None:
    """Add a data set, without training on it or switching to it.

    Give the name of a MovieLens release to download it, the path of a release's zip or folder,
    or the path of your own table of user, film and rating, as CSV or xlsx.
    """
    store = workspace.datasets
    release = None if Path(source).exists() else RELEASES.get(source)
    if release and name in (None, source) and store.peek(source):
        say(f"You already have {source}. `movierec data use {source}` switches to it.")
        return
    if release:
        say(f"{release.description}.\n{_size(release)} from {release.url}\n{release.terms}")
        if sys.stdin.isatty() and not (yes or click.confirm("Download it?", True, err=True)):
            raise click.ClickException("Nothing was downloaded.")

    def get(other_copy: bool) -> Dataset:
        with showing_progress() as on_progress:
            if release:
                return store.download(source, name, on_progress, other_copy)
            return store.add(Path(source), name, on_progress)

    try:
        dataset = get(other_copy=yes)
    except OtherCopyError as error:
        question = f"{error}\n{error.offer} Use it?"
        if not (sys.stdin.isatty() and click.confirm(question, True, err=True)):
            raise
        dataset = get(other_copy=True)
    summary = dataset.summary
    say(
        f"Added {dataset.name}: {summary.ratings:,} ratings of {summary.films:,} films by "
        f"{summary.users:,} people. `movierec data use {shlex.quote(dataset.name)}` switches to it."
    )


@data.command()
@name_argument
@pass_workspace
def use(workspace: Workspace, name: str) -> None:
    """Switch to a data set. Your ratings and lists come with you."""
    workspace.datasets.use(name)
    say(f"Now using {name}.")


@data.command()
@name_argument
@pass_workspace
def remove(workspace: Workspace, name: str) -> None:
    """Delete a data set and its models. Your ratings and your own files stay."""
    workspace.datasets.remove(name)
    say(f"Removed {name}. The active data set is {workspace.datasets.active_name}.")
