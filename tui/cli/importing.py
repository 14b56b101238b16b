"""`import`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from engine.core.errors import UnclearError
from engine.core.text import printable
from tui.cli.options import json_option, pass_workspace
from tui.cli.output import print_json, say, showing_progress

if TYPE_CHECKING:
    from engine.transfer.importing.history import FilmHistory
    from engine.transfer.importing.report import ImportReport, RecordResult
    from engine.workspace import Workspace

_PATH = click.Path(path_type=Path, readable=False)
_MOST_PROBLEMS_SHOWN = 20


@click.command("import")
@click.argument("path", type=_PATH, required=False)
@click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")
@click.option("--undo", is_flag=True, help="Take back the latest import.")
@click.option("--scale", type=click.Choice([5, 10, 100]), help="A typed sheet's top rating.")
@click.option(
    "--kind", type=click.Choice(["seen", "watchlist"]), help="What films without a rating are."
)
@json_option
@pass_workspace
def import_(
    workspace: "Workspace",
    path: Path | None,
    dry_run: bool,
    undo: bool,
    as_json: bool,
    **answers: Any,
) -> None:
    """Bring in a history from Letterboxd, IMDb, Trakt, TMDB, movielens.org or a sheet."""
    from engine.library import journal
    from engine.transfer.importing import plan

    if undo == (path is not None) or (undo and dry_run):
        raise click.UsageError("Give a PATH to import, or --undo alone.")
    if path is None:
        with showing_progress("Undoing"):
            undone = journal.undo(workspace.profile)
        if as_json:
            print_json(vars(undone))
        else:
            click.echo(str(undone))
        return
    history = _read(path, answers)
    with showing_progress("Matching"):
        report = (plan.preview if dry_run else plan.apply)(workspace.profile, history)
    if as_json:
        print_json(_report_json(report))
    else:
        _print_summary(report)
    for advice in _advice(workspace, report):
        say(advice)


def _read(path: Path, answers: dict[str, Any]) -> "FilmHistory":
    from engine.transfer.importing.history import read_history

    while True:
        try:
            with showing_progress("Reading"):
                return read_history(path, **answers)
        except UnclearError as unclear:
            if not sys.stdin.isatty():
                raise
            question, choices = printable(unclear.question), click.Choice(unclear.choices)
            answers[unclear.option] = click.prompt(question, type=choices, err=True)


def _print_summary(report: "ImportReport") -> None:
    from engine.transfer.importing.report import RecordOutcome

    bad = [result.row for result in report.results if result.outcome == RecordOutcome.INVALID]
    lines = [f"{report.history.name}: {report.headline()}"]
    lines += [f"  {line}" for line in report.outcome_lines()]
    lines += [f"    {row.place}: {row.problem}" for row in bad[:_MOST_PROBLEMS_SHOWN]]
    if len(bad) > _MOST_PROBLEMS_SHOWN:
        lines.append(f"    and {len(bad) - _MOST_PROBLEMS_SHOWN:,} more, which --json lists")
    lines.append(report.effect_line())
    click.echo("\n".join(map(printable, lines)))


def _advice(workspace: "Workspace", report: "ImportReport") -> list[str]:
    from engine.sources.movielens.releases import FULL
    from engine.transfer.importing.report import RecordOutcome

    advice = list(report.history.notes)
    if larger := report.larger_catalogue():
        step = "use" if workspace.datasets.has(FULL) else "add"
        advice.append(f"{larger} Run `movierec data {step} {FULL}`.")
    if not report.applied:
        return [*advice, "This was a dry run, and nothing has changed."]
    if report.outcomes[RecordOutcome.TO_CONFIRM]:
        advice.append("To confirm films, open the app and press Shift+I.")
    if report.changes:
        advice.append("`movierec import --undo` takes this back.")
    return advice


def _report_json(report: "ImportReport") -> dict[str, object]:
    from engine.transfer.importing.report import Effect, RecordOutcome

    return {
        "source": report.history.source,
        "dry_run": not report.applied,
        "outcomes": {outcome: report.outcomes[outcome] for outcome in RecordOutcome},
        "effects": {effect: report.effects[effect] for effect in Effect},
        "notes": [*report.history.notes, *filter(None, [report.larger_catalogue()])],
        "rows": [_row_json(result) for result in report.results],
    }


def _row_json(result: "RecordResult") -> dict[str, object]:
    row = result.row
    return {
        "title": row.title,
        "year": row.year,
        "stars": row.marks.stars,
        "movie_id": result.movie_id,
        "kind": row.kind,
        "outcome": result.outcome,
        "effect": result.effect,
        "file": row.file.name,
        "line": row.line,
        "problem": row.problem,
    }
