"""`movierec show`."""

import shutil
import textwrap
from dataclasses import asdict

import click

from engine.catalogue.film import Film
from engine.catalogue.links import links
from engine.core.errors import MovierecError
from engine.core.text import printable
from engine.datasets.leads import Lead, Leads
from engine.service.preferences import WIKIPEDIA_CONSENT
from engine.sources import credits
from engine.workspace import Workspace
from tui.cli.naming import film_arguments, named_film
from tui.cli.options import json_option, pass_workspace
from tui.cli.output import film_json, print_json, say

_MARGIN = 12
_CAST_SHOWN = _TAGS_SHOWN = 12


@click.command()
@film_arguments
@click.option("--about", is_flag=True, help="Ask Wikipedia what the film is about.")
@json_option
@pass_workspace
def show(
    workspace: Workspace, title: tuple[str, ...], movie_id: int | None, about: bool, as_json: bool
) -> None:
    """Print all that is known of one film."""
    film, leads = named_film(workspace, title, movie_id), Leads(workspace.home)
    if about or workspace.profile.preference(WIKIPEDIA_CONSENT):
        try:
            leads.fetch([film])
        except MovierecError as error:
            say(f"Could not get what it is about. {error}")
    lead, stars = leads.kept(film), workspace.profile.marks(film.movie_id).stars
    if as_json:
        more = ("writers", "companies", "subgenres", "series", "age_ratings", "tags", "histogram")
        facts = {name: getattr(film, name) for name in (*more, "original_title", "is_film")}
        own = {"stars": stars, "lead": lead and asdict(lead), "links": links(film)}
        print_json(film_json(film) | facts | own)
    else:
        click.echo(_page(film, stars, lead))
    if not workspace.dataset.catalogue.has_facts:
        say("`movierec update` gets each film's director, cast, length and more.")
    elif about and not lead and not leads.lacks(film):
        say("No article on this film is known.")
    elif not (about or as_json) and leads.lacks(film):
        say("--about asks Wikipedia what it is about.")


def _page(film: Film, stars: float | None, lead: Lead | None) -> str:
    rows = {
        "Original": film.original_title,
        "Also": "; ".join(name for name in film.other_titles if name != film.original_title),
        "Kind": not film.is_film and "A series, an episode or a game",
        "Length": film.minutes and f"{film.minutes} min",
        "Genres": ", ".join(film.main_genres),
        "Style": ", ".join(
            name for name in film.subgenres if name.lower() not in map(str.lower, film.genres)
        ),
        "Director": ", ".join(film.directors),
        "Writers": ", ".join(film.writers),
        "Cast": ", ".join(film.cast[:_CAST_SHOWN]),
        "Languages": ", ".join(film.languages),
        "Countries": ", ".join(film.countries),
        "Companies": ", ".join(film.companies),
        "Series": ", ".join(film.series),
        "Age rating": ", ".join(film.age_ratings),
        "Tags": ", ".join(film.tags[:_TAGS_SHOWN]),
        "IMDb": film.imdb_rating and f"{film.imdb_rating} of 10, from {film.votes:,} votes",
        "Community": film.mean_stars and f"{film.mean_stars:.1f} of 5, from {film.rating_count:,}",
        "You": stars and f"{stars:g} of 5",
        "Id": str(film.movie_id),
    }
    facts = [_wrapped(str(text), label.ljust(_MARGIN)) for label, text in rows.items() if text]
    parts = ["\n".join([printable(film.label), *facts]), "\n".join(links(film).values())]
    if lead:
        parts[1:1] = [*map(_wrapped, lead.text.split("\n")), f"{credits.WIKIPEDIA} {lead.url}"]
    owed = [credits.IMDB] * bool(film.votes) + [credits.WIKIDATA] * bool(
        film.directors or film.cast
    )
    return "\n\n".join(filter(None, [*parts, "\n".join(owed)]))


def _wrapped(text: str, label: str = "") -> str:
    width = min(max(shutil.get_terminal_size().columns, 3 * _MARGIN), 100)
    return textwrap.fill(
        printable(text), width, initial_indent=label, subsequent_indent=" " * len(label)
    )
