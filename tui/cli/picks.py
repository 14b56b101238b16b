"""Recommendations as tables and as JSON."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

import click

from engine.datasets.dataset import Dataset
from engine.evaluation.matrix import favourites
from engine.models.names import COMPARED, label_of
from engine.ranking.results import Pick, Reason
from tui.cli.output import film_json, print_json
from tui.cli.table import print_table


def print_picks(
    picks: Sequence[Pick], reasons: Sequence[Sequence[Reason]], whys: Sequence[str], as_json: bool
) -> None:
    if as_json:
        found = ([_reason_json(reason) for reason in each] for each in reasons)
        rows = zip(picks, found, whys, strict=True)
        print_json([_json(pick, reasons=named, why=why) for pick, named, why in rows])
    else:
        print_table([_row(pick, {"Stars": pick}) for pick in picks], notes=whys)


def print_favourites(dataset: Dataset, user_id: int, ratings: Mapping[int, float], n: int) -> None:
    """What a user of the data set liked, to be read above their list."""
    rows = [
        {
            "Id": film.movie_id,
            "Film": film.label,
            "Gave": f"{ratings[film.movie_id]:g}",
            "Genres": ", ".join(film.genres),
        }
        for film in favourites(dataset, ratings, n)
    ]
    click.echo(f"Favourites of user {user_id}, of {len(ratings):,} rated:{'' if rows else ' none'}")
    print_table(rows)
    click.echo(f"\nRecommended for user {user_id}:")


def print_shared(names: Sequence[str], rows: Sequence[Sequence[Pick]], as_json: bool) -> None:
    """Each row is one film, with a pick for each of `names`."""
    if as_json:
        stars = (dict(zip(names, (round(p.stars, 3) for p in row), strict=True)) for row in rows)
        print_json([_json(row[0], stars_for=each) for row, each in zip(rows, stars, strict=True)])
    else:
        headings = [f"For {name}" for name in names]
        print_table([_row(row[0], dict(zip(headings, row, strict=True))) for row in rows])


def print_side_by_side(lists: Mapping[str, Sequence[Pick]], as_json: bool) -> None:
    if as_json:
        print_json({model: [_json(pick) for pick in picks] for model, picks in lists.items()})
    else:
        columns = (
            [f"{pick.stars:.1f} {pick.label}" for pick in lists[model]] for model in COMPARED
        )
        headings = [label_of(model) for model in COMPARED]
        print_table([dict(zip(headings, cells, strict=True)) for cells in zip_longest(*columns)])


def _json(pick: Pick, **more: object) -> dict[str, object]:
    figures = {name: round(getattr(pick, name), 3) for name in ("stars", "low", "high")}
    return {**film_json(pick), **figures, "rough": pick.rough, **more}


def _reason_json(reason: Reason) -> dict[str, object]:
    film = reason.film
    return {
        "movie_id": film.movie_id,
        "title": film.title,
        "year": film.year,
        "stars": reason.stars,
        "shared": reason.shared,
    }


def _row(film: Pick, estimates: Mapping[str, Pick]) -> dict[str, object]:
    stars = {heading: _stars(pick) for heading, pick in estimates.items()}
    return {"Id": film.movie_id, "Film": film.label, **stars, "Genres": ", ".join(film.genres)}


def _stars(pick: Pick) -> str:
    return f"{'~' * pick.rough}{pick.stars:.1f} ({pick.low:.1f}-{pick.high:.1f})"
