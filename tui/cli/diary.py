"""`movierec log` and `diary`."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import label
from engine.core.errors import InputError
from engine.core.stars import LEVELS, read_stars
from engine.library.change import Change
from engine.library.days import NO_DAY, read_day
from engine.library.diary import DiaryLine, diary_of, mentioning, viewing_on
from engine.library.viewing import Viewing
from engine.tabular.cells import number
from engine.workspace import Workspace
from tui.cli.naming import film_arguments, id_option, named_entry, named_target, new_option
from tui.cli.options import json_option, pass_workspace
from tui.cli.output import print_json, say
from tui.cli.table import print_table

_DAYS = f"2026-12-31, yesterday, last friday, or {NO_DAY}"
_NO_STARS = "none"
_TOP_OF_ANY_SCALE = 10
note_option = click.option("--note", metavar="TEXT", help="What you thought, or where you were.")
rewatch_option = click.option(
    "--rewatch/--no-rewatch", default=None, help="Whether you had seen it, if the library is wrong."
)
on_option = click.option("--on", metavar="DAY", help="Which viewing, if the film has several.")


@click.command()
@click.argument("words", nargs=-1, metavar="[TITLE] [STARS]")
@id_option
@click.option("--date", "when", metavar="DAY", default="today", help=f"Such as {_DAYS}.")
@note_option
@rewatch_option
@new_option
@pass_workspace
def log(
    workspace: Workspace,
    words: tuple[str, ...],
    movie_id: int | None,
    when: str,
    note: str | None,
    rewatch: bool | None,
    new: bool,
) -> None:
    """Record that you watched a film. Its rating becomes the latest stars that you gave it.

    TITLE may end in a year. Put it in quotes if it ends in a number from 1 to 5.
    """
    day = read_day(when)
    title, stars = _title_and_stars(workspace, words, movie_id)
    film = named_target(workspace, title, movie_id, new)
    change = workspace.profile.log(film, day, stars, note or "", rewatch)
    viewing = [each for each in change.after.viewings if each.day == day][-1]
    say(f"Logged {film.label}: {_described(viewing)}.{_rating_news(change, viewing)}")


def _title_and_stars(
    workspace: Workspace, words: Sequence[str], movie_id: int | None
) -> tuple[Sequence[str], float | None]:
    stars = number(words[-1]) if len(words) > (movie_id is None) else None
    if stars is None or (stars > _TOP_OF_ANY_SCALE and movie_id is None):
        return words, None
    # Two words are TITLE STARS, if they can be: `log Alien 3`, but `log District 9`.
    if movie_id is None and (len(words) > 2 or stars not in LEVELS):
        whole = None
        with suppress(InputError):
            whole = named_target(workspace, words, None, False)
        if whole and stars not in LEVELS:
            return words, None
        if whole:
            raise InputError(
                f"That could be {whole.label}, or {words[-1]} stars. Put the title in quotes."
            )
    return words[:-1], read_stars(words[-1])


@click.group(invoke_without_command=True)
@click.option("--year", type=click.IntRange(1, 9999), metavar="YEAR", help="Only that year's.")
@click.option("--search", metavar="WORDS", help="Only those with these words in the note or title.")
@json_option
@pass_workspace
def diary(workspace: Workspace, year: int | None, search: str | None, as_json: bool) -> None:
    """List your viewings, the latest first, or change one."""
    if click.get_current_context().invoked_subcommand:
        return
    lines = diary_of(workspace.profile, year)
    lines = mentioning(lines, search or "", workspace.dataset.catalogue)
    records = [_record(line, workspace.dataset.catalogue) for line in lines]
    if as_json:
        print_json(records)
    else:
        print_table(list(map(_row, records)), [" ".join(r["note"].split()) for r in records])
    if not lines:
        say("No viewings here. `movierec log TITLE` records one.")


@diary.command()
@film_arguments
@on_option
@click.option("--date", "when", metavar="DAY", help=f"Its new date: {_DAYS}.")
@click.option("--stars", metavar="STARS", help=f"0.5 to 5, or {_NO_STARS}.")
@note_option
@rewatch_option
@pass_workspace
def edit(
    workspace: Workspace,
    title: tuple[str, ...],
    movie_id: int | None,
    on: str | None,
    when: str | None,
    stars: str | None,
    **given: Any,
) -> None:
    """Change a viewing's date, stars or note."""
    changes = {name: value for name, value in given.items() if value is not None}
    if when is not None:
        changes["day"] = read_day(when)
    if stars is not None:
        changes["stars"] = None if stars.lower() == _NO_STARS else read_stars(stars)
    if not changes:
        raise click.UsageError("Say what to change: --date, --stars, --note or --rewatch.")
    entry, old = _named_line(workspace, title, movie_id, on)
    viewing = old._replace(**changes)
    change = workspace.profile.edit_viewing(entry, old, viewing)
    say(f"Changed {entry.label}: {_described(viewing)}.{_rating_news(change, viewing)}")


@diary.command()
@film_arguments
@on_option
@pass_workspace
def remove(
    workspace: Workspace, title: tuple[str, ...], movie_id: int | None, on: str | None
) -> None:
    """Take a viewing out of the diary."""
    entry, viewing = _named_line(workspace, title, movie_id, on)
    change = workspace.profile.remove_viewing(entry, viewing)
    say(f"Removed {entry.label}: {_described(viewing)}.{_rating_news(change, None)}")
    if viewing.note:
        say(f"Its note was: {viewing.note}")


def _named_line(
    workspace: Workspace, title: Sequence[str], movie_id: int | None, on: str | None
) -> DiaryLine:
    logged = [entry for entry in workspace.profile.entries() if entry.marks.viewings]
    entry = named_entry(workspace, title, movie_id, logged, "the films in your diary")
    day = None if on is None else read_day(on)
    return DiaryLine(entry, viewing_on(entry, day, on is not None))


def _described(viewing: Viewing) -> str:
    day = f"{viewing.day:%A} {viewing.day}" if viewing.day else "no date"
    stars = f", {viewing.stars:g} of 5" if viewing.stars else ""
    return day + stars + ", a rewatch" * viewing.rewatch


def _rating_news(change: Change, viewing: Viewing | None) -> str:
    """Only where the rating is not simply this viewing's stars."""
    now, given = change.after.stars, viewing.stars if viewing else None
    if now != change.before.stars and (now is None or now != given):
        return f" Your rating is {now:g} again." if now else " It has no rating now."
    return f" Your later rating, {now:g}, stands." if now and given and now != given else ""


def _record(line: DiaryLine, catalogue: Catalogue) -> dict[str, Any]:
    entry, viewing = line
    title, year, _ = entry.outline(catalogue)
    return {
        "date": viewing.day and viewing.day.isoformat(),
        "title": title,
        "year": year,
        "movie_id": entry.movie_id,
        "stars": viewing.stars,
        "note": viewing.note,
        "rewatch": viewing.rewatch,
    }


def _row(record: dict[str, Any]) -> dict[str, object]:
    return {
        "Date": record["date"] or NO_DAY,
        "Film": label(record["title"], record["year"]),
        "Stars": record["stars"],
        "Rewatch": "yes" * record["rewatch"],
    }
