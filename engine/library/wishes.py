"""What a profile remembers of its wishes and filters, and what they make of its shelves."""

import random
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Filters
from engine.catalogue.suitability import ADULT
from engine.catalogue.titles import literal
from engine.catalogue.wishes.emptiness import why_empty
from engine.core.errors import InputError
from engine.library.entry import Entry
from engine.library.profile import Profile

Preferences = Mapping[str, Any]
_STORED = ("genres", "without_genres", "first_year", "last_year", "popularity")
_LONGEST_NAME = 40


def read_filters(preferences: Preferences, known_genres: Collection[str]) -> Filters:
    """Genres that were picked in another data set, and that this one lacks, are left out."""
    stored = dict(preferences.get("filters", {}))
    for field in ("genres", "without_genres"):
        stored[field] = tuple(genre for genre in stored.get(field, ()) if genre in known_genres)
    return Filters(**stored)


def write_filters(profile: Profile, filters: Filters) -> None:
    profile.set_preference("filters", {name: getattr(filters, name) for name in _STORED})


def read_age(typed: str) -> int | None:
    """A child's age. Nothing at all stands for an adult."""
    if typed.strip() and typed.strip() not in map(str, range(ADULT)):
        raise InputError(f"Give a child's age in years, from 0 to {ADULT - 1}.")
    return int(typed) if typed.strip() else None


def set_age(profile: Profile, age: int | None) -> None:
    """Make a profile a child's, or with None an adult's."""
    profile.set_preference("age", age)


def saved_wishes(preferences: Preferences) -> dict[str, str]:
    """They are kept as words, so "new" moves on with the years and with the catalogue."""
    return dict(preferences.get("wishes", {}))


def save_wish(profile: Profile, name: str, text: str) -> None:
    """It replaces a wish of the same name."""
    name, saved = " ".join(name.split()), saved_wishes(profile.preferences())
    if not any(map(str.isalnum, name)) or len(name) > _LONGEST_NAME or {",", ";"} & {*name}:
        raise InputError(f"Give a name of up to {_LONGEST_NAME} characters, without commas.")
    wish = profile.dataset.wishes.read(spelled_out(text, saved))
    if wish.unknown or not wish.parts:
        raise InputError(" ".join(wish.doubts()) or "That asks for nothing. Type a wish first.")
    profile.set_preference("wishes", {**_all_but(saved, name), name: wish.text})


def forget_wish(profile: Profile, name: str) -> None:
    saved = saved_wishes(profile.preferences())
    if (kept := _all_but(saved, name)) == saved:
        raise InputError(f"No wish is saved as {name!r}. `movierec wish list` shows them.")
    profile.set_preference("wishes", kept)


def _all_but(saved: Mapping[str, str], name: str) -> dict[str, str]:
    return {other: text for other, text in saved.items() if literal(other) != literal(name)}


def spelled_out(text: str, saved: Mapping[str, str]) -> str:
    """A saved wish's name stands for its words, alone or between commas: "friday, under 2h"."""
    texts = {literal(name): f"{words};" for name, words in saved.items()}
    whole = ",".join(texts.get(literal(part), part) for part in text.split(","))
    return whole if whole == text else whole.replace(";,", ";").removesuffix(";")


def wished_for(
    entries: Sequence[Entry],
    filters: Filters,
    catalogue: Catalogue,
    likeness: Mapping[int, float] | None = None,
    *,
    keep_order: bool = False,
) -> list[Entry]:
    """The entries within the limits, the best fit first, and otherwise in the order given.

    Nothing is known of a film outside the catalogue, so it passes no limit. `likeness` is by
    movie id, to the films of `filters.like`.
    """
    if filters == Filters():
        return list(entries)
    keep_order |= not filters.ranks
    outside = [entry for entry in entries if entry.movie_id is None]
    inside = [entry for entry in entries if entry.movie_id is not None]
    movie_ids = [entry.movie_id or 0 for entry in inside]
    positions, fit = catalogue.positions(movie_ids), np.zeros(len(inside))
    if (mood := filters.mood(catalogue)) is not None:
        fit += mood[positions]
    if likeness:
        fit += _as_shares(np.array([likeness.get(movie_id, 0) for movie_id in movie_ids]))
    fit += filters.popularity * _as_shares(catalogue.fame[positions])
    if filters.surprise:
        fit += [random.random() for _ in inside]
    order = np.arange(len(inside)) if keep_order else np.argsort(-fit, kind="stable")
    chosen = [inside[at] for at in order[filters.passing(catalogue)[positions][order]].tolist()]
    return chosen if filters.limits(catalogue) else [*chosen, *outside]


def why_none(entries: Sequence[Entry], filters: Filters, catalogue: Catalogue) -> str:
    """Which limit none of the entries passes."""
    shelved = np.isin(catalogue.movie_ids, [entry.movie_id or -1 for entry in entries])
    return why_empty(filters, catalogue, shelved, "on this shelf")


def _as_shares(values: NDArray[np.floating]) -> NDArray[np.floating]:
    """From 0 for the least to 1 for the most."""
    return (values - values.min()) / (np.ptp(values) or 1) if len(values) else values
