"""`movierec search`, `rate`, `unrate` and `ratings`."""

from collections.abc import Sequence
from typing import Any

import click

from engine.catalogue.film import Film
from engine.catalogue.search.people import Filmmaker
from engine.core.stars import read_stars
from engine.library.entry import Entry
from engine.library.lookup import describe_coverage, describe_miss, describe_series
from engine.workspace import Workspace
from tui.cli.filters import filter_options, wish_option, wished_entries
from tui.cli.lists import print_entries
from tui.cli.naming import film_arguments, named_entry, named_target, new_option
from tui.cli.options import count_option, json_option, pass_workspace
from tui.cli.output import film_json, print_json, say
from tui.cli.table import print_table

_OFFER = 'To keep a film that is not here: `movierec rate "TITLE YEAR" STARS --new`.'


@click.command()
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@count_option(10)
@json_option
@pass_workspace
def search(workspace: Workspace, query: tuple[str, ...], count: int, as_json: bool) -> None:
    """Find films, best first: yours and the catalogue's, by title or by a director or actor.

    QUERY may end in a year, and may have typos. JSON holds the films alone.
    """
    text, catalogue = " ".join(query), workspace.dataset.catalogue
    hits = workspace.search.film_hits(text, count, credited=True)
    films = [hit.found for hit in hits]
    best = [] if as_json else workspace.search.hits(text, count)
    people = [hit.found for hit in best if isinstance(hit.found, Filmmaker)]
    if as_json:
        print_json([_film_json(workspace, film) for film in films])
    else:
        print_table([_film_row(workspace, film) for film in films])
        _print_people(people, after_films=bool(films))
    if series := describe_series(workspace.search, text):
        say(series)
    elif not (hits or people):
        say(f"{describe_miss(catalogue, text)}\n{_OFFER}")
    elif all(hit.is_guess for hit in (*hits, *best)):
        nearest = "No title is spelled so, and these are the nearest."
        say(f"{nearest} {describe_coverage(catalogue)}\n{_OFFER}")


def _film_json(workspace: Workspace, film: Film | Entry) -> dict[str, object]:
    if isinstance(film, Film):
        return {**film_json(film), "your_stars": workspace.profile.marks(film.movie_id).stars}
    named = {"movie_id": None, "title": film.key.title, "year": film.key.year}
    return {**named, "genres": [], "your_stars": film.marks.stars}


def _film_row(workspace: Workspace, film: Film | Entry) -> dict[str, object]:
    known = film if isinstance(film, Film) else None
    return {
        "Id": film.movie_id,
        "Film": film.label,
        "You": workspace.profile.marks(film).stars,
        "Director": known and ", ".join(known.directors[:2]),
        "IMDb": known and known.imdb_rating,
        "Ratings": f"{known.rating_count:,}" if known and known.rating_count else None,
        "Genres": ", ".join(known.main_genres) if known else "(your own entry)",
    }


def _print_people(people: Sequence[Filmmaker], after_films: bool) -> None:
    if people and after_films:
        click.echo()
    print_table(
        [{"Name": each.name, "Is": each.occupation, "Known for": each.known_for} for each in people]
    )


# So that -1 is refused as a rating, and not as an option.
@click.command(context_settings={"ignore_unknown_options": True})
@film_arguments
@click.argument("stars", callback=lambda ctx, param, typed: read_stars(typed))
@new_option
@pass_workspace
def rate(
    workspace: Workspace, title: tuple[str, ...], movie_id: int | None, stars: float, new: bool
) -> None:
    """Rate a film from 0.5 to 5 stars, in halves.

    TITLE may end in a year. Without one it must be the exact title of a well-known film or of one
    of yours. Otherwise the candidates are listed and nothing is rated.
    """
    film = named_target(workspace, title, movie_id, new)
    workspace.profile.rate(film, stars)
    say(f"Rated {film.label} {stars:g} of 5.")


def _rated(workspace: Workspace) -> list[Entry]:
    return [entry for entry in workspace.profile.entries() if entry.marks.stars]


@click.command()
@film_arguments
@pass_workspace
def unrate(workspace: Workspace, title: tuple[str, ...], movie_id: int | None) -> None:
    """Remove a rating."""
    entry = named_entry(workspace, title, movie_id, _rated(workspace), "the films you rated")
    workspace.profile.unrate(entry)
    say(f"Removed your rating of {entry.label}, which was {entry.marks.stars:g}.")


@click.command()
@wish_option
@filter_options
@json_option
@pass_workspace
def ratings(workspace: Workspace, as_json: bool, **narrowing: Any) -> None:
    """List your ratings, those of films outside the active catalogue included."""
    entries = _rated(workspace)
    print_entries(workspace, wished_entries(workspace, entries, narrowing), as_json)
    if not entries:
        say("No ratings yet. Try `movierec rate TITLE STARS` or `movierec import PATH`.")
