"""`movierec profile`."""

import shlex
import sys

import click

from engine.catalogue.suitability import grounds_at
from engine.library.wishes import read_age
from engine.workspace import Workspace
from tui.cli.options import complete_profiles, json_option, pass_workspace, profile_option
from tui.cli.output import print_json, say
from tui.cli.table import print_table

name_argument = click.argument("name", shell_complete=complete_profiles)


def _age(ctx: click.Context, param: click.Parameter, typed: str | None) -> int | None:
    return read_age(typed or "")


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
@click.option(
    "--age", metavar="AGE", callback=_age, help="Make it a child's, as `profile age` does."
)
@pass_workspace
def add(workspace: Workspace, name: str, age: int | None) -> None:
    """Add a profile, without switching to it."""
    workspace.library.add_profile(name)
    if age is not None:
        _limit(workspace, name, age)
    say(f"Added {name}. Switch with `movierec profile use`, or give --profile to any command.")


@profile.command()
@name_argument
@click.argument("age", callback=_age, required=False)
@click.option("--adult", is_flag=True, help="Take the limit off.")
@pass_workspace
def age(workspace: Workspace, name: str, age: int | None, adult: bool) -> None:
    """Make a profile a child's. It is then offered only films known to suit that age."""
    if adult == (age is not None):
        raise click.UsageError("Give the child's age, or --adult.")
    _limit(workspace, name, age)


def _limit(workspace: Workspace, name: str, age: int | None) -> None:
    workspace.open_profile(name).set_age(age)
    grounds = None if age is None else grounds_at(age, workspace.dataset.catalogue)
    say(grounds or f"{name} has no age limit now.")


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
