"""Answers that take several calls of the recommender. They are worked out where it is open."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from engine.models.names import MODELS
from engine.person import Person
from engine.ranking.results import Pick
from engine.service.preferences import BY_STARS
from engine.service.saved_list import LONGEST, SavedList

if TYPE_CHECKING:
    from engine.recommender import Recommender

_FILMS_IN_VIEW = 15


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
    return Verdict(estimates, "" if is_rated else recommender.why(person, [movie_id])[0])


def first_screen(
    recommender: Recommender, /, person: Person, preferences: Mapping[str, Any]
) -> SavedList:
    """For you as the next launch will find it."""
    from engine.library.wishes import read_filters  # brings in numpy

    filters = read_filters(preferences, recommender.catalogue.genres).for_people(person)
    by_stars = bool(preferences.get(BY_STARS))
    picks = recommender.recommend(person, LONGEST, filters=filters, by_stars=by_stars)
    in_view = [pick.movie_id for pick in picks[:_FILMS_IN_VIEW]]
    return SavedList(picks, dict(zip(in_view, recommender.why(person, in_view), strict=True)))


def side_by_side(
    recommender: Recommender, /, person: Person, n: int, models: Iterable[str], **options: Any
) -> dict[str, list[Pick]]:
    """The list of each of `models` that is ready."""
    ready = (model for model in models if model in recommender.models)
    return {model: recommender.recommend(person, n, model, **options) for model in ready}
