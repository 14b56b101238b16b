"""`movierec evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

import click

from engine.evaluation.figures import CUTOFFS, LIKE_FIGURES, STAR_FIGURES, Figure, K, list_figures
from engine.evaluation.report import EvaluationReport
from engine.models.names import label_of
from engine.reports import report_on_ratings, report_on_users
from engine.workspace import Workspace
from tui import scores
from tui.cli.options import device_option, json_option, pass_workspace
from tui.cli.output import print_json, showing_progress
from tui.cli.table import print_table

_SPLITS = {"users": report_on_users, "ratings": report_on_ratings}


@click.command()
@click.option(
    "--split",
    type=click.Choice(list(_SPLITS)),
    default="users",
    help="Hold out whole users, or a random fifth of the ratings, which trains again.",
)
@click.option(
    "-k",
    "cutoff",
    type=click.Choice(CUTOFFS),
    default=K,
    help="The length of the lists in the table. The JSON has every length.",
)
@device_option
@json_option
@pass_workspace
def evaluate(workspace: Workspace, split: str, cutoff: int, device: str, as_json: bool) -> None:
    """Measure every model and baseline on held-out data."""
    with showing_progress() as on_progress:
        report = _SPLITS[split](workspace.dataset, device, on_progress)
    if as_json:
        print_json({"dataset": workspace.dataset.name, **asdict(report)})
        return
    click.echo(report.split)
    *finding, disliked, coverage = list_figures(cutoff)
    _print_scores(report, "Predicted stars", STAR_FIGURES, timed=True)
    _print_scores(report, "Like or dislike", LIKE_FIGURES)
    _print_scores(report, f"Top {cutoff}: likes found", finding)
    _print_scores(report, f"Top {cutoff}: the rest", (disliked, coverage))
    click.echo(f"\n{scores.MARKS}")


def score_cells(
    report: EvaluationReport, name: str, figures: Sequence[Figure]
) -> Mapping[str, str]:
    return {f" {figure.label}": scores.score(report, name, figure) for figure in figures}


def _print_scores(
    report: EvaluationReport, title: str, figures: Sequence[Figure], timed: bool = False
) -> None:
    rows = [
        {title: label_of(name), **cells, "Training": scores.training(report, name) if timed else ""}
        for name in report.models
        if any((cells := score_cells(report, name, figures)).values())
    ]
    click.echo()
    print_table(rows)
