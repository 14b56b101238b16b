"""What the app asks of the models. Each function runs in the child that holds the recommender."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.catalogue.film import Film
from engine.catalogue.filters import Filters
from engine.models.names import BLEND, COMPARED, MODELS
from engine.person import Person
from engine.ranking.results import Pick, Reason, TasteGroup

if TYPE_CHECKING:
    from engine.recommender import Recommender


@dataclass(frozen=True)
class Verdict:
    """What the models make of one film for one person."""

    estimates: dict[str, Pick]
    """By the name of each model that is ready."""
    reasons: tuple[Reason, ...]


def picks(
    recommender: Recommender,
    person: Person,
    n: int,
    filters: Filters,
    by_stars: bool = False,
    among: Collection[int] | None = None,
) -> list[Pick]:
    return recommender.recommend(
        **vars(person), n=n, filters=filters, by_stars=by_stars, among=among
    )


def each_models_picks(recommender: Recommender, person: Person, n: int) -> dict[str, list[Pick]]:
    return {
        model: recommender.recommend(**vars(person), n=n, model=model)
        for model in COMPARED
        if model in recommender.models
    }


def shared_picks(
    recommender: Recommender, people: Sequence[Person], n: int, filters: Filters
) -> list[tuple[Pick, ...]]:
    return recommender.recommend_together(people, n, filters=filters)


def reasons(
    recommender: Recommender, person: Person, movie_ids: list[int]
) -> dict[int, tuple[Reason, ...]]:
    found = recommender.explain(movie_ids=movie_ids, **vars(person))
    return dict(zip(movie_ids, found, strict=True))


def verdict(recommender: Recommender, person: Person, movie_id: int) -> Verdict:
    estimates = {
        model: recommender.estimate(movie_ids=[movie_id], model=model, **vars(person))[0]
        for model in MODELS
        if model in recommender.models
    }
    rated = movie_id in person.ratings
    return Verdict(estimates, () if rated else reasons(recommender, person, [movie_id])[movie_id])


def similar(recommender: Recommender, movie_id: int, n: int, model: str = BLEND) -> list[Film]:
    return recommender.similar(movie_id, n, model)


def next_question(recommender: Recommender, person: Person, skip: Collection[int]) -> Film:
    return recommender.next_question(skip=skip, **vars(person))


def taste_groups(recommender: Recommender) -> list[TasteGroup]:
    return recommender.taste_groups()
