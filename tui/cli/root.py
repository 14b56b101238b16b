"""The `movierec` command: it finds subcommands, and turns every failure into one message."""

import errno
from importlib import import_module
from typing import Any

import click

from engine.errors import MovierecError, describe_os_error
from engine.text import printable_lines
from tui.cli.options import chosen_profile, profile_option

# Name: (module, attribute). A module is imported only when its command is asked for.
COMMANDS = {
    "search": ("films", "search"),
    "rate": ("films", "rate"),
    "unrate": ("films", "unrate"),
    "ratings": ("films", "ratings"),
    "watchlist": ("lists", "watchlist"),
    "seen": ("lists", "seen"),
    "hidden": ("lists", "hidden"),
    "recommend": ("recommend", "recommend"),
    "compare": ("recommend", "compare"),
    "similar": ("recommend", "similar"),
    "profile": ("profile", "profile"),
    "data": ("data", "data"),
    "train": ("train", "train"),
    "completion": ("completion", "completion"),
}
INTERRUPTED = 130


class Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, attribute = COMMANDS[cmd_name]
        command: click.Command = getattr(import_module(f"tui.cli.{module}"), attribute)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            command = (error.ctx or ctx).command_path
            failure = _failure(f"{error.format_message()} See `{command} --help`.")
            failure.exit_code = error.exit_code  # type: ignore[misc]
            raise failure from None
        except MovierecError as error:
            raise _failure(str(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # The reader has left, so click ends without a word.
            raise _failure(describe_os_error(error)) from None
        except MemoryError:
            raise _failure("Out of memory. Close other programs, or use less data.") from None
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(INTERRUPTED)


def _failure(message: str) -> click.ClickException:
    return click.ClickException(printable_lines(message))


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
        from tui.app import run

        ctx.exit(run(chosen_profile(ctx)))
