"""The options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from engine.workspace import Workspace

Callback = Callable[..., None]
_PROFILE = "movierec.profile"


def _remember_profile(ctx: click.Context, param: click.Parameter, name: str | None) -> None:
    # All nested contexts share `meta`, so the option works before or after a subcommand.
    if name is not None:
        ctx.meta[_PROFILE] = name


def chosen_profile(ctx: click.Context) -> str | None:
    name: str | None = ctx.meta.get(_PROFILE)
    return name


def open_workspace() -> "Workspace":
    from engine.workspace import Workspace  # `--version` and `--help` need no numpy
    from tui.cli.output import telling_stages

    ctx = click.get_current_context()
    workspace = Workspace(chosen_profile(ctx), telling_stages())
    ctx.call_on_close(workspace.close)
    return workspace


def complete_profiles(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    with ctx.scope():
        return [name for name in open_workspace().library.profile_names() if name.startswith(typed)]


profile_option = click.option(
    "--profile",
    metavar="NAME",
    expose_value=False,
    callback=_remember_profile,
    shell_complete=complete_profiles,
    help="Act as this person, not the active one.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda", "mps"]),
    default="auto",
    help="Where the models are trained.",
)


def count_option(default: int) -> Callable[[Callback], Callback]:
    return click.option(
        "-n", "count", type=click.IntRange(min=1), default=default, metavar="N", help="How many."
    )


def pass_workspace(command: Callback) -> Callback:
    """Give a command `--profile`, and that person's `Workspace` as its first argument."""

    @wraps(command)
    def with_workspace(**arguments: Any) -> None:
        command(open_workspace(), **arguments)

    return profile_option(with_workspace)
