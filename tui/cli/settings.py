"""A flag for each of the models' settings."""

from collections.abc import Callable, Iterable

import click

from engine.training.options import LIMITS, OWN_SCALE, models_with
from tui.cli.options import Callback


def setting_options(models: Iterable[str], metavar: str) -> Callable[[Callback], Callback]:
    """Each passes a tuple of what was typed, under the name of its setting."""
    names = [name for name in LIMITS if set(models_with(name)) & set(models)]

    def decorate(command: Callback) -> Callback:
        for name in reversed(names):
            flag = f"--{name.replace('_', '-')}"
            command = click.option(flag, multiple=True, metavar=metavar, help=_help(name))(command)
        return command

    return decorate


def _help(name: str) -> str:
    limit = LIMITS[name]
    apart = [
        f" Only by name, for {model}: {own.meaning.lower()}, {own}."
        for (model, setting), own in OWN_SCALE.items()
        if setting == name
    ]
    return f"{limit.meaning}, {limit} ({', '.join(models_with(name))}).{''.join(apart)}"
