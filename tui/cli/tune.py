"""`movierec tune`."""

from collections.abc import Sequence

import click

from engine.evaluation.figures import FIGURES
from engine.evaluation.report import EvaluationReport
from engine.reports.reports import report_on_settings
from engine.training.candidates import MOST_CANDIDATES, USUAL_GRIDS, candidates, model_for
from engine.training.options import current_settings
from engine.workspace import Workspace
from tui import scores
from tui.cli.evaluate import score_cells
from tui.cli.options import device_option, json_option, pass_workspace
from tui.cli.output import print_json, say, showing_progress
from tui.cli.settings import setting_options
from tui.cli.table import print_table
from tui.cli.train import train_with

_GOALS = {"ndcg": FIGURES["ndcg_at_10"], "rmse": FIGURES["rmse"], "auc": FIGURES["auc"]}


@click.command(epilog=f"One run compares {MOST_CANDIDATES} combinations at most.")
@click.option(
    "--model",
    type=click.Choice(list(USUAL_GRIDS)),
    help="By default, the first of these that has the settings given.",
)
@click.option("--by", type=click.Choice(list(_GOALS)), default="ndcg", help="What decides.")
@click.option("--keep", is_flag=True, help="Then train the served models with the best.")
@setting_options(USUAL_GRIDS, "A,B,...")
@device_option
@json_option
@pass_workspace
def tune(
    workspace: Workspace,
    model: str | None,
    by: str,
    keep: bool,
    device: str,
    as_json: bool,
    **flags: Sequence[str],
) -> None:
    """Compare settings of one model on the validation users.

    Tries every combination, such as `--hidden-size 32,64,128 --dropout 0.1,0.3`, beside the
    current settings. With none given, it tries three sizes of the model.
    """
    dataset = workspace.dataset
    grid = {name: ",".join(typed).split(",") for name, typed in flags.items() if typed}
    model, current = model or model_for(grid), current_settings(dataset)
    tried = candidates(current, model, grid or USUAL_GRIDS[model])
    with showing_progress() as on_progress:
        report = report_on_settings(dataset, model, tried, device, on_progress)

    now = next(name for name, settings in tried.items() if settings == current)
    goal = _GOALS[by]
    best = report.best(goal.name) or now
    if as_json:
        shared = {part: getattr(report, part) for part in ("split", "intervals", "leaders")}
        choice = {"model": model, "by": goal.name, "best": best, "current": now}
        print_json({**choice, "candidates": report.models, **shared})
    else:
        _print_candidates(report, model, now)
    if best == now:
        say(f"The current settings have the best {goal.label}.")
    else:
        is_noise = now in report.leaders.get(goal.name, [now])
        doubt = ", but its lead over the current settings could be noise" if is_noise else ""
        say(
            f"{best} has the best {goal.label}{doubt}.{'' if keep else ' `--keep` trains with it.'}"
        )
    if keep:
        train_with(tried[best], dataset, device)
        say(f"The models on {dataset.name} now use {best} for {model}.")


def _print_candidates(report: EvaluationReport, model: str, now: str) -> None:
    rows = [
        {
            model: f"{name} (current)" if name == now else name,
            **score_cells(report, name, list(_GOALS.values())),
            "Training": scores.training(report, name),
        }
        for name in report.models
    ]
    click.echo(f"{report.split}\n")
    print_table(rows)
    click.echo(f"\n{scores.MARKS}")
