"""`movierec update`."""

import sys

import click

from engine import updating
from engine.workspace import Workspace
from tui.cli.options import device_option, pass_workspace
from tui.cli.output import say, showing_progress


@click.command()
@click.option("-y", "--yes", is_flag=True, help="Accept the terms and download without asking.")
@click.option("--facts-only", is_flag=True, help="Leave out ml-32m, and keep the active data set.")
@device_option
@pass_workspace
def update(workspace: Workspace, yes: bool, facts_only: bool, device: str) -> None:
    """Get every film up to today, or refresh them.

    It fetches IMDb's titles and Wikidata's credits, then gets ml-32m, trains on it and switches
    to it. A refresh skips unchanged files and trains nothing again.
    """
    offer = updating.Offer.at(workspace.home, facts_only)
    say("\n".join([f"{offer.title}: {offer.cost}.", *(f"- {each}" for each in offer.sources)]))
    if not (yes or sys.stdin.isatty()):
        raise click.ClickException("Nothing was fetched. Without a terminal, give --yes.")
    if not (yes or click.confirm("Go ahead?", True, err=True)):
        raise click.ClickException("Nothing was fetched.")

    def run(facts: bool, other_copy: bool) -> None:
        with showing_progress() as on_progress:
            updating.update(
                workspace.home,
                facts=facts,
                ratings=not facts_only,
                other_copy=other_copy,
                device=device,
                on_progress=on_progress,
            )

    try:
        run(facts=True, other_copy=yes)
    except updating.UpdateError as error:
        if not error.other_copy:
            raise
        say(str(error))
        if not click.confirm(f"{error.other_copy} Use it?", True, err=True):
            raise click.exceptions.Exit(1) from None
        run(facts=error.lacks_facts, other_copy=True)
    dataset = workspace.dataset
    catalogue = dataset.catalogue
    say(f"Up to date: {len(catalogue):,} films, to {catalogue.last_year}, with {dataset.name}.")
