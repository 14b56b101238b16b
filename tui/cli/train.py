"""`movierec train`."""

import click

from engine.training.status import is_trained
from engine.workspace import Workspace
from tui.cli.options import device_option, pass_workspace
from tui.cli.output import say, showing_progress


@click.command()
@device_option
@click.option("--force", is_flag=True, help="Train again the models that are already there.")
@pass_workspace
def train(workspace: Workspace, device: str, force: bool) -> None:
    """Train every model on the active data set."""
    from engine.training import pipeline  # imports torch

    dataset = workspace.dataset
    was_trained = is_trained(dataset)
    with showing_progress() as on_progress:
        pipeline.train(dataset, device=device, on_progress=on_progress, force=force)
    if was_trained and not force:
        say(f"Every model is already trained on {dataset.name}. `--force` trains them again.")
    else:
        say(f"Trained every model on {dataset.name}.")
