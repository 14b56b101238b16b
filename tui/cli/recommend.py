"""`movierec recommend`, `compare` and `similar`. Each checks its input before torch is loaded."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import click

from engine.models.names import BLEND, COMPARED, MODELS, label_of
from engine.person import Person
from engine.ranking.filters import Filters
from engine.ranking.results import Pick, Reason
from engine.workspace import Workspace
from tui.cli.filters import chosen_filters, filter_options
from tui.cli.naming import film_arguments, named_film
from tui.cli.options import (
    complete_profiles,
    count_option,
    device_option,
    json_option,
    pass_workspace,
)
from tui.cli.output import film_json, print_films, print_json, print_table, say, showing_progress

if TYPE_CHECKING:
    from engine.recommender import Recommender

_NOTHING_LEFT = "No film is left to recommend. Widen the filters, or add a larger data set."


def _open_recommender(workspace: Workspace, device: str) -> "Recommender":
    from engine.recommender import Recommender

    with showing_progress() as on_progress:
        return Recommender.open(workspace.dataset, device=device, on_progress=on_progress)


def _pick_json(pick: Pick) -> dict[str, object]:
    figures = {name: round(getattr(pick, name), 3) for name in ("stars", "low", "high")}
    return {**film_json(pick), **figures, "rough": pick.rough}


def _stars(pick: Pick) -> str:
    return f"{'~' * pick.rough}{pick.stars:.1f} ({pick.low:.1f}-{pick.high:.1f})"


def _invite_ratings(person: Person) -> None:
    if not person.ratings:
        say(
            "You have no ratings of these films yet. `movierec rate TITLE STARS` makes it personal."
        )


@click.command()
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
    "--with",
    "guests",
    multiple=True,
    metavar="PROFILE",
    shell_complete=complete_profiles,
    help="One list for you and this person. Repeat it for more people.",
)
@device_option
@json_option
@pass_workspace
def recommend(
    workspace: Workspace,
    model: str,
    count: int,
    sort: str,
    guests: tuple[str, ...],
    device: str,
    as_json: bool,
    **narrowing: Any,
) -> None:
    """Rank the films that you have not seen.

    Each comes with its predicted stars, the range that holds four in five real ratings, and the
    ratings of yours that raised it most. A ~ marks a rough guess.
    """
    filters = chosen_filters(workspace, **narrowing)
    if guests and (model != BLEND or sort != "rank"):
        raise click.UsageError("--with has its own order, so leave out --model and --sort.")
    if guests:
        picks = _movie_night(workspace, guests, count, filters, device, as_json)
    else:
        person = workspace.profile.person()
        recommender = _open_recommender(workspace, device)
        asking = {**vars(person), "model": model}
        picks = recommender.recommend(n=count, filters=filters, by_stars=sort == "stars", **asking)
        reasons = recommender.explain(movie_ids=[pick.movie_id for pick in picks], **asking)
        _print_picks(picks, reasons, as_json)
        _invite_ratings(person)
    if not picks:
        say(_NOTHING_LEFT)


def _print_picks(picks: Sequence[Pick], reasons: Sequence[Sequence[Reason]], as_json: bool) -> None:
    explained = list(zip(picks, reasons, strict=True))
    if as_json:
        print_json(
            [
                _pick_json(pick) | {"reasons": list(map(_reason_json, why))}
                for pick, why in explained
            ]
        )
        return
    rows = [
        {
            "Id": pick.movie_id,
            "Film": pick.label,
            "Stars": _stars(pick),
            "Genres": ", ".join(pick.genres),
        }
        for pick in picks
    ]
    print_table(rows, notes=[_because(why) for why in reasons])


def _reason_json(reason: Reason) -> dict[str, object]:
    film = reason.film
    return {
        "movie_id": film.movie_id,
        "title": film.title,
        "year": film.year,
        "stars": reason.stars,
    }


def _because(reasons: Sequence[Reason]) -> str:
    named = ", ".join(f"{reason.film.title} ({reason.stars:g})" for reason in reasons)
    return named and f"because you rated {named}"


def _movie_night(
    workspace: Workspace,
    guests: Sequence[str],
    count: int,
    filters: Filters,
    device: str,
    as_json: bool,
) -> list[Pick]:
    """Print one list for several people, and give back its films."""
    profiles = [workspace.profile, *map(workspace.open_profile, guests)]
    if len({workspace.library.profile_id(profile.name) for profile in profiles}) < len(profiles):
        raise click.UsageError("--with names someone who is on the list already.")
    people = [profile.person() for profile in profiles]
    rows = _open_recommender(workspace, device).recommend_together(people, count, filters=filters)
    named = [dict(zip((profile.name for profile in profiles), row, strict=True)) for row in rows]
    if as_json:
        print_json(
            [
                _pick_json(row[0])
                | {"stars_for": {name: round(pick.stars, 3) for name, pick in picks.items()}}
                for row, picks in zip(rows, named, strict=True)
            ]
        )
    else:
        print_table(
            [
                {"Id": row[0].movie_id, "Film": row[0].label}
                | {f"For {name}": _stars(pick) for name, pick in picks.items()}
                for row, picks in zip(rows, named, strict=True)
            ]
        )
    return [row[0] for row in rows]


@click.command()
@count_option(10)
@filter_options
@device_option
@json_option
@pass_workspace
def compare(workspace: Workspace, count: int, device: str, as_json: bool, **narrowing: Any) -> None:
    """Show the models' lists side by side. The JSON has the blend's too."""
    filters, person = chosen_filters(workspace, **narrowing), workspace.profile.person()
    recommender = _open_recommender(workspace, device)
    lists = {
        model: recommender.recommend(n=count, model=model, filters=filters, **vars(person))
        for model in (MODELS if as_json else COMPARED)
    }
    if as_json:
        print_json({model: list(map(_pick_json, picks)) for model, picks in lists.items()})
    else:
        rows = [
            {
                label_of(model): pick and f"{pick.stars:.1f} {pick.label}"
                for model, pick in zip(lists, picks, strict=True)
            }
            for picks in zip_longest(*lists.values())
        ]
        print_table(rows)
    _invite_ratings(person)
    if not any(lists.values()):
        say(_NOTHING_LEFT)


@click.command()
@film_arguments
@click.option("--model", type=click.Choice([*MODELS, "cosine"]), default=BLEND, help="Who judges.")
@count_option(10)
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
) -> None:
    """Find films like this one."""
    film = named_film(workspace, title, movie_id)
    films = _open_recommender(workspace, device).similar(film.movie_id, count, model)
    say(f"Like {film.label}:")
    print_films(films, as_json)
