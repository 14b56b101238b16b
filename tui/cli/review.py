"""`movierec review`."""

import shutil
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from engine.library import year_in_review
from engine.library.hindsight import Hindsight, Trial
from engine.library.year_in_review import Count, YearInReview
from engine.workspace import Workspace
from tui.cli.consulting import consulting
from tui.cli.exporting import asking_to_replace, force_option
from tui.cli.options import json_option, pass_workspace
from tui.cli.output import print_json, say
from tui.cli.windows import TypedPath
from tui.review_layout import Runs, hindsight_lines, review_lines

_ALL_TIME = "all"
_WIDEST = 120
_STYLES: dict[str, dict[str, Any]] = {
    "stars": {"fg": "yellow", "bold": True},
    "accent": {"fg": "cyan"},
    "quiet": {"dim": True},
}


@click.command()
@click.argument("period", metavar="[YEAR|all]", required=False)
@click.option(
    "--html",
    type=TypedPath(dir_okay=False),
    help="Save it as one page, for a browser. It quotes a few of your notes.",
)
@force_option
@click.option("--no-guesses", is_flag=True, help="Leave out the predictions, which take a moment.")
@json_option
@pass_workspace
def review(
    workspace: Workspace,
    period: str | None,
    html: Path | None,
    force: bool,
    no_guesses: bool,
    as_json: bool,
) -> None:
    """Look back on a year of your diary, by default the latest, or on all time."""
    profile = workspace.profile
    looked_back = year_in_review.review(profile, _year(workspace, period))
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    if not looked_back.watched:
        say("No viewings then. `movierec log TITLE` records one, and `review all` counts ratings.")
    elif not (html or as_json):
        _print([[(looked_back.title, "stars")], *review_lines(looked_back, width)])
    hindsight = None if no_guesses else _hindsight(workspace, looked_back)
    if html:
        from engine.transfer.review_page import save_review

        saved = asking_to_replace(
            partial(save_review, profile, looked_back, hindsight, html), force
        )
        say(f"Saved {looked_back.title} as {saved}.")
    if as_json:
        print_json(_record(looked_back, hindsight))
    elif hindsight and not html:
        _print(hindsight_lines(hindsight, width))


def _year(workspace: Workspace, period: str | None) -> int | None:
    if period is None:
        return year_in_review.likeliest_year(year_in_review.years_of(workspace.profile))
    if period.lower() == _ALL_TIME:
        return None
    if not (period.isdecimal() and len(period) == 4 and int(period)):
        raise click.UsageError(f"{period!r} is not a year. Give one in full, or {_ALL_TIME}.")
    return int(period)


def _hindsight(workspace: Workspace, looked_back: YearInReview) -> Hindsight | None:
    """Looking back is no reason to train, so it uses only models that are there."""
    from engine.training.status import is_trained

    trial = Trial.of(workspace.profile, looked_back)
    if trial is None:
        return None
    if not is_trained(workspace.dataset):
        say("After `movierec train`, this also says how well the predictions held.")
        return None
    with consulting(workspace) as recommender:
        return trial.judged(recommender.predict(trial.earlier, trial.later), recommender.catalogue)


def _print(lines: list[Runs]) -> None:
    for runs in lines:
        styled = (click.style(words, **_STYLES[tone]) if tone else words for words, tone in runs)
        click.echo("".join(styled).rstrip())


def _record(looked_back: YearInReview, hindsight: Hindsight | None) -> dict[str, object]:
    def records(counts: list[Count]) -> list[dict[str, object]]:
        return [count._asdict() for count in counts]

    surprises = [surprise._asdict() for surprise in hindsight.surprises] if hindsight else []
    return {
        "year": looked_back.year,
        "films": len(looked_back.watched),
        "viewings": looked_back.viewings,
        "rewatches": looked_back.rewatches,
        "hours": round(looked_back.minutes / 60, 1),
        "films_of_unknown_length": looked_back.of_unknown_length,
        "mean_stars": looked_back.mean_stars,
        "days": {day.isoformat(): count for day, count in sorted(looked_back.days.items())},
        **{name.lower(): records(counts) for name, counts in looked_back.charts.items()},
        "finds": records(looked_back.finds),
        "rewatched": records(looked_back.rewatched),
        "predictions": hindsight and asdict(hindsight) | {"surprises": surprises},
    }
