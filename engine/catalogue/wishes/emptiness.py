"""Saying which part of a wish left no film."""

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.filters import Filters, Limit, Mask, Released
from engine.core.text import count
from engine.person import Person


def open_to(catalogue: Catalogue, *people: Person) -> Mask:
    """The films that could still be recommended to all of them."""
    mask = catalogue.is_film.copy()
    for person in people:
        mask[catalogue.positions([*person.ratings, *person.seen, *person.hidden])] = False
    return mask


def why_empty(
    filters: Filters, catalogue: Catalogue, pool: Mask, where: str = "left to see"
) -> str:
    """`pool` holds the films that the list is drawn from, which `where` describes."""
    pool = pool & ~np.isin(catalogue.movie_ids, filters.like)
    limits = {limit: limit.passing(catalogue) for limit in filters.limits(catalogue)}

    def passing(*kept: Limit) -> int:
        return int(np.all([pool, *map(limits.__getitem__, kept)], 0).sum())

    if not passing() or passing(*limits):
        return f"No film is {where}."
    if alone := next((limit for limit in limits if not passing(limit)), None):
        return _why_alone(alone, catalogue, where)
    freed = {limit: passing(*limits.keys() - {limit}) for limit in limits}
    if ways := [f"{count(n, 'film')} without {_quoted(limit)}" for limit, n in freed.items() if n]:
        return f"No film passes all of this. There would be {', or '.join(ways)}."
    order = list(limits)
    last = next(at for at in range(len(order)) if not passing(*order[: at + 1]))
    passed = f"{count(passing(*order[:last]), 'film')} passed {_quoted(*order[:last])}"
    return f"{_quoted(order[last])} emptied the list: {passed}."


def why_none_like(film: Film, filters: Filters, catalogue: Catalogue) -> str:
    others = catalogue.is_film & (catalogue.movie_ids != film.movie_id)
    return why_empty(filters, catalogue, others, "left beside this one")


def _why_alone(limit: Limit, catalogue: Catalogue, where: str) -> str:
    emptied, last_year = f"{_quoted(limit)} emptied the list", catalogue.last_year or 0
    if isinstance(limit, Released) and (limit.least or 0) > last_year:
        return f"{emptied}: this catalogue ends in {last_year}. `movierec update` refreshes it."
    if total := int((limit.passing(catalogue) & catalogue.is_film).sum()):
        return f"{emptied}: it allows {count(total, 'film')}, and none is {where}."
    return f"{emptied}: no film passes it."


def _quoted(*limits: Limit) -> str:
    return ", ".join(f"“{limit.label}”" for limit in limits)
