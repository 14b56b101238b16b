"""A wish in words and the options beside it, which narrow any list of films."""

from dataclasses import replace
from typing import Any

import click

from engine.catalogue.filters import CONTROLS, Filters
from engine.catalogue.wishes.wish import EXAMPLES
from engine.core.errors import InputError
from engine.library.entry import Entry
from engine.library.shelves import why_none, wished_for
from engine.library.wishes import saved_wishes, spelled_out
from engine.person import Person
from engine.workspace import Workspace
from tui.cli.consulting import consulting
from tui.cli.options import Callback, open_workspace
from tui.cli.output import say


def _complete_genres(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    with ctx.scope():
        genres = open_workspace().dataset.catalogue.genres
    return [genre for genre in genres if genre.lower().startswith(typed.lower())]


def _complete_wish(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    with ctx.scope():
        workspace = open_workspace()
        saved = saved_wishes(workspace.profile.preferences())
        return workspace.dataset.wishes.completions(typed, saved)


wish_argument = click.argument("wish", nargs=-1, metavar="[WISH]", shell_complete=_complete_wish)
wish_option = click.option(
    "--wish",
    multiple=True,
    metavar="WISH",
    shell_complete=_complete_wish,
    help='Narrow the list in words, such as "korean thriller under 2h".',
)


def filter_options(command: Callback) -> Callback:
    for name, control in reversed(CONTROLS.items()):
        command = click.option(
            control.option,
            name,
            type=str if control.read or control.takes_genres else float,
            multiple=control.takes_genres,
            metavar=control.metavar,
            shell_complete=_complete_genres if control.takes_genres else None,
            help=control.help,
        )(command)
    return command


def chosen_filters(
    workspace: Workspace, *people: Person, wish: tuple[str, ...], **typed: Any
) -> Filters:
    """Says what was understood and what was not. A slip is named before any model is trained."""
    catalogue, filters = workspace.dataset.catalogue, Filters()
    for name, control in CONTROLS.items():
        filters = control.set_to(typed[name], filters)
    filters.limits(catalogue)
    notes: list[str] = []
    if "".join(wish).strip():
        text = spelled_out(" ".join(wish), saved_wishes(workspace.profile.preferences()))
        read = workspace.dataset.wishes.read(text)
        filters, notes = read.added_to(filters), list(read.doubts())
        if read.usable:
            notes.insert(0, f"Wish: {' · '.join(each.label for each in read.usable)}")
        elif read.unknown:
            raise InputError(" ".join([*notes, f"Try words such as: {EXAMPLES}"]))
        elif not read.parts:
            notes.append("Those words ask for nothing in particular, so this is the usual list.")
    filters = filters.for_people(*people)
    for note in (*notes, *filters.grounds(catalogue)):
        say(note)
    return filters


def wished_entries(
    workspace: Workspace, entries: list[Entry], narrowing: dict[str, Any]
) -> list[Entry]:
    """A child's own films are no recommendation, so the age limit hides none of them."""
    if not any(narrowing.values()):
        return entries
    catalogue, person = workspace.dataset.catalogue, workspace.profile.person()
    filters = chosen_filters(workspace, replace(person, age=None), **narrowing)
    likeness: dict[int, float] = {}
    if filters.like and (ids := [entry.movie_id for entry in entries if entry.movie_id]):
        with consulting(workspace) as recommender:
            likeness = dict(zip(ids, recommender.likeness(ids, filters.like), strict=True))
    chosen = wished_for(entries, filters, catalogue, likeness)
    if entries and not chosen:
        say(why_none(entries, filters, catalogue))
    return chosen
