"""`movierec wish`."""

import shlex

import click

from engine.library.wishes import forget_wish, save_wish, saved_wishes
from engine.workspace import Workspace
from tui.cli.options import json_option, pass_workspace, profile_option
from tui.cli.output import print_json, say
from tui.cli.table import print_table


@click.group()
@profile_option
def wish() -> None:
    """Keep wishes under names, to ask for them again."""


@wish.command("list")
@json_option
@pass_workspace
def list_(workspace: Workspace, as_json: bool) -> None:
    """List the saved wishes."""
    saved = saved_wishes(workspace.profile.preferences()).items()
    if as_json:
        print_json([{"name": name, "wish": text} for name, text in saved])
    else:
        print_table([{"Name": name, "Wish": text} for name, text in saved])
    if not saved:
        say("Nothing here yet. `movierec wish save NAME WISH` keeps one.")


@wish.command()
@click.argument("name")
@click.argument("words", nargs=-1, required=True, metavar="WISH")
@pass_workspace
def save(workspace: Workspace, name: str, words: tuple[str, ...]) -> None:
    """Save a wish, in place of any of that name."""
    save_wish(workspace.profile, name, " ".join(words))
    say(f"Saved. Ask for it with `movierec recommend {shlex.quote(name)}`.")


@wish.command()
@click.argument("name")
@pass_workspace
def remove(workspace: Workspace, name: str) -> None:
    """Forget a saved wish."""
    forget_wish(workspace.profile, name)
    say(f"Removed the wish {name}.")
