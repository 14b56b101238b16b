"""`movierec recommend`, `compare` and `similar`. Each checks its input before torch is loaded."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from engine.catalogue.filters import Filters
from engine.catalogue.wishes.emptiness import open_to, why_empty, why_none_like
from engine.evaluation.matrix import ratings_of_user
from engine.models.names import BLEND, COSINE, MODELS
from engine.person import Person
from engine.service.answers import side_by_side
from engine.workspace import Workspace
from tui.cli.consulting import consulting
from tui.cli.exporting import asking_to_replace, force_option
from tui.cli.filters import chosen_filters, filter_options, wish_argument, wish_option
from tui.cli.naming import film_arguments, named_film
from tui.cli.options import (
    complete_profiles,
    count_option,
    device_option,
    json_option,
    pass_workspace,
)
from tui.cli.output import print_films, say
from tui.cli.picks import print_favourites, print_picks, print_shared, print_side_by_side
from tui.cli.windows import TypedPath


def _invite_ratings(person: Person) -> None:
    if not person.ratings:
        say(
            "You have no ratings of these films yet. `movierec rate TITLE STARS` makes it personal."
        )


def _explain_emptiness(workspace: Workspace, filters: Filters, *people: Person) -> None:
    catalogue = workspace.dataset.catalogue
    say(why_empty(filters, catalogue, open_to(catalogue, *people)))


@click.command()
@wish_argument
@click.option("--model", type=click.Choice(list(MODELS)), default=BLEND, help="Who ranks.")
@count_option(10)
@filter_options
@click.option(
    "--sort",
    type=click.Choice(["rank", "stars"]),
    default="rank",
    help="By the model's own order, or by predicted stars.",
)
@click.option(
    "--discover/--no-discover",
    default=True,
    help="Hold back the films that you have probably seen, or rank by fit alone.",
)
@click.option(
    "--with",
    "guests",
    multiple=True,
    metavar="PROFILE",
    shell_complete=complete_profiles,
    help="One list for you and this person. Repeat it for more people.",
)
@click.option(
    "--as-user",
    "user_id",
    type=int,
    metavar="ID",
    help="Show the favourites and the list of this user of the data set, not yours.",
)
@click.option(
    "--export",
    type=TypedPath(dir_okay=False),
    help="Also write the list as a CSV file for a Letterboxd list.",
)
@force_option
@device_option
@json_option
@pass_workspace
def recommend(
    workspace: Workspace,
    model: str,
    count: int,
    sort: str,
    discover: bool,
    guests: tuple[str, ...],
    user_id: int | None,
    export: Path | None,
    force: bool,
    device: str,
    as_json: bool,
    **narrowing: Any,
) -> None:
    """Rank the films that you have not seen.

    Each comes with its predicted stars, the range that holds four in five real ratings, and why it
    is there. A ~ marks a rough guess.

    WISH narrows the list in words, such as "korean thriller under 2h", "like Heat but newer" or
    "for a 7-year-old". It can also be the name of a saved wish.
    """
    if guests and (model != BLEND or sort != "rank" or not discover):
        raise click.UsageError("--with has its own order: drop --model, --sort and --no-discover.")
    if guests and user_id is not None:
        raise click.UsageError("--with joins profiles, so leave out --as-user.")
    people = (
        _household(workspace, guests) if user_id is None else _data_set_user(workspace, user_id)
    )
    filters = chosen_filters(workspace, *people.values(), **narrowing)
    if guests:
        with consulting(workspace, device) as recommender:
            rows = recommender.recommend_together(list(people.values()), count, filters=filters)
        picks = [row[0] for row in rows]
        print_shared(list(people), rows, as_json)
    else:
        (person,) = people.values()
        with consulting(workspace, device) as recommender:
            by_stars = sort == "stars"
            picks = recommender.recommend(
                person, count, model, filters=filters, discover=discover, by_stars=by_stars
            )
            movie_ids = [pick.movie_id for pick in picks]
            reasons = recommender.explain(person, movie_ids, model)
            whys = recommender.why(person, movie_ids, model)
        if user_id is not None and not as_json:
            print_favourites(workspace.dataset, user_id, person.ratings, count)
        print_picks(picks, reasons, whys, as_json)
        _invite_ratings(person)
    if not picks:
        _explain_emptiness(workspace, filters, *people.values())
    elif export:
        from engine.transfer.exporting import export_list  # seldom needed

        write = partial(export_list, picks, workspace.dataset.catalogue, export)
        say(str(asking_to_replace(write, force)))


def _data_set_user(workspace: Workspace, user_id: int) -> dict[str, Person]:
    return {f"User {user_id}": Person(ratings_of_user(workspace.dataset, user_id))}


def _household(workspace: Workspace, guests: Sequence[str]) -> dict[str, Person]:
    profiles = [workspace.profile, *map(workspace.open_profile, guests)]
    people = {profile.name: profile.person() for profile in profiles}
    if len(people) < len(profiles):
        raise click.UsageError("--with names someone who is on the list already.")
    return people


@click.command()
@wish_argument
@count_option(10)
@filter_options
@device_option
@json_option
@pass_workspace
def compare(workspace: Workspace, count: int, device: str, as_json: bool, **narrowing: Any) -> None:
    """Show the models' lists side by side. The JSON has the blend's too."""
    person = workspace.profile.person()
    filters = chosen_filters(workspace, person, **narrowing)
    with consulting(workspace, device) as recommender:
        lists = side_by_side(recommender, person, count, MODELS, filters=filters)
    print_side_by_side(lists, as_json)
    _invite_ratings(person)
    if not any(lists.values()):
        _explain_emptiness(workspace, filters, person)


@click.command()
@film_arguments
@click.option("--model", type=click.Choice([*MODELS, COSINE]), default=BLEND, help="Who judges.")
@count_option(10)
@wish_option
@filter_options
@device_option
@json_option
@pass_workspace
def similar(
    workspace: Workspace,
    title: tuple[str, ...],
    movie_id: int | None,
    model: str,
    count: int,
    device: str,
    as_json: bool,
    **narrowing: Any,
) -> None:
    """Find films like this one."""
    film = named_film(workspace, title, movie_id)
    filters = chosen_filters(workspace, workspace.profile.person(), **narrowing)
    with consulting(workspace, device) as recommender:
        films = recommender.similar(film.movie_id, count, model, filters=filters)
    say(f"Like {film.label}:")
    print_films(films, as_json)
    if not films:
        say(why_none_like(film, filters, workspace.dataset.catalogue))
