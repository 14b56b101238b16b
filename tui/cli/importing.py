"""`import`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.core.text import printable
from tui.cli.options import json_option, pass_workspace
from tui.cli.output import print_json, say, showing_progress
from tui.cli.windows import TypedPath

if TYPE_CHECKING:
    from engine.transfer.importing.history import FilmHistory
    from engine.transfer.importing.questions import Remembered
    from engine.transfer.importing.report import ImportReport, RecordResult
    from engine.workspace import Workspace

_PATH = TypedPath(readable=False)
_MOST_PROBLEMS_SHOWN = 20


@click.command("import")
@click.argument("path", type=_PATH, required=False)
@click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")
@click.option("--undo", is_flag=True, help="Take back the latest import.")
@click.option("--scale", type=click.Choice(["5", "10", "100"]), help="The file's top rating.")
@click.option(
    "--kind", type=click.Choice(["seen", "watchlist"]), help="What films without a rating are."
)
@click.option(
    "--column",
    multiple=True,
    metavar="HEADING=PART",
    help="What a sheet's column holds, such as title, year, rating, watched, note or ignore.",
)
@click.option(
    "--word",
    multiple=True,
    metavar="WORD=MEANING",
    help="What a status or type means: seen, watchlist, film or skip.",
)
@click.option("--person", metavar="NAME", help="Whose rows to take, such as a Netflix profile's.")
@click.option(
    "--dates", type=click.Choice(["day-first", "month-first"]), help="How to read 03/04/2020."
)
@click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1251.")
@json_option
@pass_workspace
def import_(
    workspace: "Workspace",
    path: Path | None,
    dry_run: bool,
    undo: bool,
    as_json: bool,
    column: tuple[str, ...],
    word: tuple[str, ...],
    **options: str | None,
) -> None:
    """Bring in a history from Letterboxd, IMDb, Trakt, Netflix, another tracker or a sheet."""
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
    given = {option: answer for option, answer in options.items() if answer}
    history = _read(path, given | _pairs(column, word), plan.remembered(workspace.profile))
    with showing_progress("Matching"):
        report = (plan.preview if dry_run else plan.apply)(workspace.profile, history)
    if as_json:
        print_json(_report_json(report))
    else:
        _print_summary(report)
    for advice in _advice(report):
        say(advice)


def _pairs(columns: tuple[str, ...], words: tuple[str, ...]) -> dict[str, str]:
    from engine.transfer.importing.kinds import STATUS_MEANINGS, TYPE_MEANINGS
    from engine.transfer.importing.questions import answer_key
    from engine.transfer.importing.sheet import PARTS

    given = {}
    for option, pairs, choices in (
        ("column", columns, PARTS),
        ("word", words, STATUS_MEANINGS | TYPE_MEANINGS),
    ):
        for subject, _, answer in (pair.rpartition("=") for pair in pairs):
            if not subject or (answer := answer.strip().lower()) not in choices:
                raise click.UsageError(
                    f"--{option} takes a {option}, then =, then one of: {', '.join(choices)}."
                )
            given[answer_key(option, subject)] = answer
    return given


def _read(path: Path, given: dict[str, str], remembered: "Remembered") -> "FilmHistory":
    from engine.transfer.importing.history import read_history
    from engine.transfer.importing.questions import UnclearError

    while True:
        try:
            with showing_progress("Reading"):
                return read_history(path, given, remembered)
        except UnclearError as unclear:
            if not sys.stdin.isatty():
                raise
            question = unclear.questions[0]
            choices = {printable(choice): choice for choice in question.choices}
            kind = click.Choice([*choices], case_sensitive=False)
            given[question.key] = choices[
                click.prompt(printable(question.text), type=kind, err=True)
            ]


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


def _advice(report: "ImportReport") -> list[str]:
    from engine.transfer.importing.report import RecordOutcome

    advice = list(map(printable, report.history.notes))
    if columns := report.history.columns_line():
        advice.insert(0, f"{printable(columns)} --column changes one.")
    if larger := report.larger_catalogue():
        advice.append(f"{larger} Run `movierec update`.")
    if not report.applied:
        return [*advice, "This was a dry run, and nothing has changed."]
    if report.outcomes[RecordOutcome.TO_CONFIRM]:
        advice.append("To confirm films, open the app and press Ctrl+G.")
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
        "viewings": report.viewings,
        "columns": report.history.columns(),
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
        "watched": row.watched and row.watched.isoformat(),
        "outcome": result.outcome,
        "effect": result.effect,
        "file": row.reading.file.name,
        "line": row.line,
        "problem": row.problem,
    }
