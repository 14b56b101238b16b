"""The `movierec` command: it finds subcommands, and turns every failure into one message."""

import errno
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click
from click.exceptions import Exit, NoArgsIsHelpError

from engine.core.errors import InputError, MovierecError, describe
from engine.core.log import report_fault
from engine.core.text import printable_lines
from tui.cli.options import chosen_profile, profile_option
from tui.cli.windows import is_closed_pipe

# Name: (module, attribute). A module is imported only when its command is asked for.
COMMANDS = {
    "search": ("films", "search"),
    "show": ("show", "show"),
    "rate": ("films", "rate"),
    "unrate": ("films", "unrate"),
    "ratings": ("films", "ratings"),
    "log": ("diary", "log"),
    "diary": ("diary", "diary"),
    "review": ("review", "review"),
    "watchlist": ("lists", "watchlist"),
    "seen": ("lists", "seen"),
    "hidden": ("lists", "hidden"),
    "recommend": ("recommend", "recommend"),
    "compare": ("recommend", "compare"),
    "similar": ("recommend", "similar"),
    "wish": ("wish", "wish"),
    "import": ("importing", "import_"),
    "export": ("exporting", "export"),
    "restore": ("restore", "restore"),
    "profile": ("profile", "profile"),
    "update": ("update", "update"),
    "data": ("data", "data"),
    "train": ("train", "train"),
    "evaluate": ("evaluate", "evaluate"),
    "tune": ("tune", "tune"),
    "completion": ("completion", "completion"),
}
INTERRUPTED = 130
DEBUG_VARIABLE = "MOVIEREC_DEBUG"


class Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, attribute = COMMANDS[cmd_name]
        command: click.Command = getattr(import_module(f"tui.cli.{module}"), attribute)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _plain_failures(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _plain_failures(ctx):
            return super().invoke(ctx)


@contextmanager
def _plain_failures(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except (NoArgsIsHelpError, Exit, BrokenPipeError):
        raise  # click shows the help, or ends without a word
    except (KeyboardInterrupt, click.Abort):
        click.echo("Interrupted.", err=True)
        ctx.exit(INTERRUPTED)
    except Exception as error:
        if is_closed_pipe(error):
            raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
        if os.environ.get(DEBUG_VARIABLE):
            raise
        if isinstance(error, MovierecError | OSError) and not isinstance(error, InputError):
            logging.getLogger(__name__).warning("%s failed: %s", ctx.invoked_subcommand, error)
        kind = _UsageFailure if isinstance(error, click.UsageError) else click.ClickException
        raise kind(printable_lines(_describe(error, ctx))) from None


class _UsageFailure(click.ClickException):
    """One line, where click's own would add the usage."""

    exit_code = click.UsageError.exit_code


def _describe(error: Exception, ctx: click.Context) -> str:
    match error:
        case click.UsageError():
            return f"{error.format_message()} See `{(error.ctx or ctx).command_path} --help`."
        case click.ClickException():
            return str(error)
        case MovierecError() | OSError():
            return describe(error)
        case MemoryError():
            return "Out of memory. Close other programs, or use a smaller data set."
        case _:
            return report_fault(error)


@click.group(
    cls=Root,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="movierec", message="movierec %(version)s")
@profile_option
@click.pass_context
def movierec(ctx: click.Context) -> None:
    """Tells you what to watch next. With no command, opens the app."""
    if ctx.invoked_subcommand is None:
        if not sys.stdin.isatty():
            raise click.UsageError("The app needs a terminal. In a script, give a command.")
        from tui.app import run

        ctx.exit(run(chosen_profile(ctx)))
