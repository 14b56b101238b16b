"""What the app remembers from one run to the next."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from engine.core.home import Home

if TYPE_CHECKING:
    from engine.catalogue.filters import Filters
    from engine.library.profile import Profile

# A file of its own, because the first paint needs it and must not wait for the library.
_THEME_FILE = "theme"
_STORED = ("genres", "without_genres", "first_year", "last_year", "popularity")


def read_theme() -> str | None:
    try:
        return (Home.locate().root / _THEME_FILE).read_text("utf-8", errors="replace")
    except OSError:
        return None


def write_theme(name: str) -> None:
    from engine.core.storage import write_text  # brings in numpy

    write_text(Home.locate().root / _THEME_FILE, name)


def read_filters(preferences: Mapping[str, Any], known_genres: Collection[str]) -> Filters:
    """Genres that were picked in another data set, and that this one lacks, are left out."""
    from engine.catalogue.filters import Filters  # brings in numpy

    stored = dict(preferences.get("filters", {}))
    for field in ("genres", "without_genres"):
        stored[field] = tuple(genre for genre in stored.get(field, ()) if genre in known_genres)
    return Filters(**stored)


def write_filters(profile: Profile, filters: Filters) -> None:
    profile.set_preference("filters", {name: getattr(filters, name) for name in _STORED})
