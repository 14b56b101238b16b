"""The directors, actors, languages and countries that a person rates highest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.core.stars import LIKED
from engine.person import Person

FAVOURED = ("directors", "cast", "languages", "countries")
PRIOR_FILMS = 3
"""Each name starts with this many films at the person's mean, so one 5★ makes no favourite."""
_LISTED, _DIRECTORS_FOLLOWED = 50, 15


@dataclass(frozen=True)
class Favourite:
    name: str
    index: int
    """In the names of its facet, which tells namesakes apart."""
    films: int
    """How many of them the person has rated."""
    mean: float
    score: float
    """The mean, drawn towards that of all the person's ratings."""


def favourites(catalogue: Catalogue, ratings: Mapping[int, float], facet: str) -> list[Favourite]:
    """The highest score first, and of two with one score the one with more films."""
    facts = catalogue.facts[facet]
    if not ratings:
        return []
    values, sizes = facts.rows(catalogue.positions(ratings))
    stars = np.fromiter(ratings.values(), float)
    names, places, films = np.unique(values, return_inverse=True, return_counts=True)
    totals = np.bincount(places, np.repeat(stars, sizes), len(names))
    scores = (totals + PRIOR_FILMS * stars.mean()) / (films + PRIOR_FILMS)
    return [
        Favourite(
            facts.names[names.item(at)],
            names.item(at),
            films.item(at),
            totals.item(at) / films.item(at),
            scores.item(at),
        )
        for at in np.lexsort((-films, -scores.round(9)))[:_LISTED].tolist()
    ]


def unseen_by(
    catalogue: Catalogue, person: Person, directors: Sequence[Favourite]
) -> dict[int, str]:
    """The films still to see by the best loved of `directors`, each with the director's name."""
    usual = np.mean(list(person.ratings.values())) if person.ratings else 0
    loved = [each for each in directors if each.mean >= max(LIKED, usual)][:_DIRECTORS_FOLLOWED]
    closed = {*person.ratings, *person.seen, *person.hidden}
    films: dict[int, str] = {}
    for director in reversed(loved):
        theirs = catalogue.facts["directors"].films_with([director.index]) & catalogue.is_film
        films |= dict.fromkeys({*catalogue.movie_ids[theirs].tolist()} - closed, director.name)
    return films
