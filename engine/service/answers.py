"""Answers that take several calls of the recommender. They are worked out where it is open."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from engine.models.names import MODELS
from engine.person import Person
from engine.ranking.results import Pick

if TYPE_CHECKING:
    from engine.recommender import Recommender


@dataclass(frozen=True)
class Verdict:
    """What the models make of one film for one person."""

    estimates: dict[str, Pick]
    """By the name of each model that is ready."""
    why: str
    """Empty for a film that the person has rated."""


def verdict(recommender: Recommender, person: Person, movie_id: int) -> Verdict:
    ready = (model for model in MODELS if model in recommender.models)
    estimates = {model: recommender.estimate(person, [movie_id], model)[0] for model in ready}
    is_rated = movie_id in person.ratings
    return Verdict(estimates, "" if is_rated else why(recommender, person, [movie_id])[0])


def why(recommender: Recommender, /, person: Person, movie_ids: list[int]) -> list[str]:
    return [
        ", ".join(f"{reason.film.title} {reason.stars:g}★" for reason in reasons) or "Widely loved"
        for reasons in recommender.explain(person, movie_ids)
    ]


def side_by_side(
    recommender: Recommender, /, person: Person, n: int, models: Iterable[str], **options: Any
) -> dict[str, list[Pick]]:
    """The list of each of `models` that is ready."""
    ready = (model for model in models if model in recommender.models)
    return {model: recommender.recommend(person, n, model, **options) for model in ready}
