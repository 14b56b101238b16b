"""`movierec train`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from engine.datasets.dataset import Dataset
from engine.evaluation.report import discard_damaged_report
from engine.models.settings import Settings
from engine.training import options
from engine.training.status import is_trained
from engine.workspace import Workspace
from tui.cli.options import device_option, pass_workspace
from tui.cli.output import say, showing_progress
from tui.cli.settings import setting_options
from tui.cli.windows import TypedPath


@click.command()
@device_option
@click.option("--force", is_flag=True, help="Train again the models that are already there.")
@click.option(
    "--config",
    type=TypedPath(dir_okay=False),
    help="Start from the defaults and this TOML file.",
)
@click.option("--defaults", is_flag=True, help="Start from the default settings.")
@click.option("--show-settings", is_flag=True, help="Print the settings as TOML; train nothing.")
@click.option("--seed", metavar="N", help=f"{options.SEED.meaning}, {options.SEED}.")
@setting_options(options.DEFAULTS, "[MODEL=]VALUE")
@pass_workspace
def train(
    workspace: Workspace,
    device: str,
    force: bool,
    config: Path | None,
    defaults: bool,
    show_settings: bool,
    seed: str | None,
    **flags: Sequence[str],
) -> None:
    """Train every model on the active data set.

    Flags change the settings of the last training, and the result is remembered. `--epochs 20`
    goes to every model with that setting and `--epochs ncf=20` to one; `auto` is the default.
    The old models recommend until the new ones are done.
    """
    dataset = workspace.dataset
    current = options.current_settings(dataset)
    start = options.read_config(config) if config else Settings() if defaults else current
    settings = _with_flags(start if seed is None else options.change(start, "seed", seed), flags)
    if show_settings:
        click.echo(options.as_toml(settings))
        return
    discard_damaged_report(dataset)
    was_trained = is_trained(dataset) and settings == current and not force
    train_with(settings, dataset, device, force)
    if was_trained:
        say(f"Every model is already trained on {dataset.name}. `--force` trains them again.")
    else:
        say(f"Trained every model on {dataset.name}.")


def train_with(settings: Settings, dataset: Dataset, device: str, force: bool = False) -> None:
    if departures := options.departures(settings):
        say(f"Settings: {', '.join(departures)}. `movierec train --defaults` goes back.")
    with showing_progress() as on_progress:
        from engine import pipeline  # imports torch

        pipeline.train(
            dataset, device=device, on_progress=on_progress, force=force, settings=settings
        )


def _with_flags(settings: Settings, flags: Mapping[str, Sequence[str]]) -> Settings:
    for name, values in flags.items():
        # A value for one model wins over a value for all, in whichever order they were typed.
        for typed in sorted(values, key=lambda typed: "=" in typed):
            model, _, value = typed.rpartition("=")
            settings = options.change(settings, name, value, model or None)
    return settings
