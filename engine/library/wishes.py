"""What a profile remembers of its wishes and filters."""

from collections.abc import Collection, Mapping
from typing import Any

from engine.catalogue.filters import CONTROLS, GENRE_FIELDS, Filters
from engine.catalogue.suitability import ADULT
from engine.catalogue.titles import literal
from engine.core.errors import InputError
from engine.library.profile import Profile

Preferences = Mapping[str, Any]
_LONGEST_NAME = 40


def read_filters(preferences: Preferences, known_genres: Collection[str]) -> Filters:
    """Genres that were picked in another data set, and that this one lacks, are left out."""
    stored = dict(preferences.get("filters", {}))
    for field in GENRE_FIELDS:
        stored[field] = tuple(genre for genre in stored.get(field, ()) if genre in known_genres)
    return Filters(**stored)


def write_filters(profile: Profile, filters: Filters) -> None:
    fields = (field for control in CONTROLS.values() for field in control.fields)
    profile.set_preference("filters", {field: getattr(filters, field) for field in fields})


def read_age(typed: str) -> int | None:
    """A child's age. Nothing at all stands for an adult."""
    if typed.strip() and typed.strip() not in map(str, range(ADULT)):
        raise InputError(f"Give a child's age in years, from 0 to {ADULT - 1}.")
    return int(typed) if typed.strip() else None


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
