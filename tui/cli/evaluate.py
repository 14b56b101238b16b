"""`movierec evaluate`."""

import shutil
import sys
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import click

from engine.evaluation.figures import (
    CUTOFFS,
    LIKE_FIGURES,
    STAR_FIGURES,
    Figure,
    K,
    list_figures,
    row_label,
)
from engine.evaluation.report import EvaluationReport
from engine.reports.reports import (
    further_reports,
    report_on_ratings,
    report_on_time,
    report_on_users,
)
from engine.workspace import Workspace
from tui import findings, scores
from tui.cli.options import device_option, json_option, pass_workspace
from tui.cli.output import print_json, showing_progress
from tui.cli.table import print_table

_SPLITS = {"users": report_on_users, "ratings": report_on_ratings, "time": report_on_time}


@click.command()
@click.option(
    "--split",
    type=click.Choice(list(_SPLITS)),
    default="users",
    help="Hold out whole users, or train again without a random or the latest fifth of ratings.",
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
    dataset = workspace.dataset
    with showing_progress() as on_progress:
        report = _SPLITS[split](dataset, device, on_progress)
        further = further_reports(dataset, on_progress) if split == "users" else None
    if as_json:
        parts = {name: asdict(part) for name, part in further._asdict().items()} if further else {}
        print_json({"dataset": dataset.name, **asdict(report), **parts})
        return
    found = findings.of_further(further) if further else []
    if split == "time":
        found.append(findings.of_time(report))
    for sentence in (findings.headline(report, cutoff), *(each.words for each in found)):
        _print_words(sentence)
    _print_words(report.split, spaced=True)
    *finding, disliked, coverage = list_figures(cutoff)
    _print_scores(report, "Predicted stars", STAR_FIGURES, timed=True)
    _print_scores(report, "Like or dislike", LIKE_FIGURES)
    _print_scores(report, f"Top {cutoff}: likes found", finding)
    _print_scores(report, f"Top {cutoff}: the rest", (disliked, coverage))
    for each in found:
        if each.report.models:
            _print_scores(each.report, each.title, each.figures)
            _print_words(each.meanings if each.report is report else each.small_print)
    click.echo(f"\n{scores.MARKS}")


def score_cells(
    report: EvaluationReport, name: str, figures: Sequence[Figure]
) -> Mapping[str, str]:
    return {f" {figure.label}": scores.score(report, name, figure) for figure in figures}


def _print_scores(
    report: EvaluationReport, title: str, figures: Sequence[Figure], timed: bool = False
) -> None:
    rows = [
        {
            title: row_label(name),
            **cells,
            "Training": scores.training(report, name) if timed else "",
        }
        for name in report.models
        if any((cells := score_cells(report, name, figures)).values())
    ]
    click.echo()
    print_table(rows)


def _print_words(words: str, spaced: bool = False) -> None:
    """A terminal would break its lines in the middle of a word."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    if words:
        click.echo("\n" * spaced + textwrap.fill(words, width))
