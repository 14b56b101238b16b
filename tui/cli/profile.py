"""`movierec profile`."""

import shlex
import sys

import click

from engine.workspace import Workspace
from tui.cli.options import complete_profiles, json_option, pass_workspace, profile_option
from tui.cli.output import print_json, say
from tui.cli.table import print_table

name_argument = click.argument("name", shell_complete=complete_profiles)


@click.group()
@profile_option
def profile() -> None:
    """Keep several people's ratings and lists apart."""


@profile.command("list")
@json_option
@pass_workspace
def list_(workspace: Workspace, as_json: bool) -> None:
    """List the profiles."""
    names, active = workspace.library.profile_names(), workspace.library.active_profile()
    if as_json:
        print_json([{"name": name, "active": name == active} for name in names])
    else:
        print_table([{"Profile": name, "State": "active" * (name == active)} for name in names])


@profile.command()
@click.argument("name")
@pass_workspace
def add(workspace: Workspace, name: str) -> None:
    """Add a profile, without switching to it."""
    workspace.library.add_profile(name)
    say(f"Added {name}. Switch with `movierec profile use`, or give --profile to any command.")


@profile.command()
@name_argument
@pass_workspace
def use(workspace: Workspace, name: str) -> None:
    """Make a profile the active one."""
    workspace.library.use_profile(name)
    say(f"Now using the profile {name}.")


@profile.command()
@name_argument
@click.option("-y", "--yes", is_flag=True, help="Remove it without asking.")
@pass_workspace
def remove(workspace: Workspace, name: str, yes: bool) -> None:
    """Delete a profile with all its ratings and lists."""
    workspace.library.find_profile(name)  # an unknown name fails before the question
    question = "Delete this profile with all its ratings and lists?"
    if sys.stdin.isatty() and not (yes or click.confirm(question, err=True)):
        raise click.ClickException("Nothing was removed.")
    backup = shlex.quote(str(workspace.library.remove_profile(name)))
    say(f"Removed the profile {name}. `movierec restore {backup}` takes this back.")
