"""The list that was on screen at the last quit, which the next launch shows while it opens.

Reading it must import nothing slow, and must not wait for the library.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.core.home import Home
from engine.ranking.results import Pick

_FILE = "last-list.json"
LONGEST = 60


@dataclass(frozen=True)
class SavedList:
    picks: Sequence[Pick]
    reasons: Mapping[int, str]
    """By movie id."""


def state_of(home: Home) -> list[Any]:
    """Changes with anything on disk that a list is made from."""
    files = [home.library, *home.datasets.glob(".active")]
    for pattern in ("*/summary.json", "*/models/*/*.safetensors"):
        files += sorted(home.datasets.glob(pattern))
    return [[file.name, (found := file.stat()).st_size, found.st_mtime_ns] for file in files]


def write(home: Home, saved: SavedList, state: list[Any], profiles: list[str | None]) -> None:
    """`profiles` are the names that it is for at launch, with None for giving no name."""
    from engine.core.storage import write_text  # brings in numpy

    picks = saved.picks[:LONGEST]
    rows = [[vars(pick), saved.reasons.get(pick.movie_id)] for pick in picks]
    write_text(_path(home), json.dumps({"state": state, "profiles": profiles, "rows": rows}))


def read(home: Home, profile_name: str | None) -> SavedList | None:
    """Nothing if anything has changed since, or if the file is damaged or another release's."""
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        stored = json.loads(_path(home).read_bytes())
        if profile_name in stored["profiles"] and stored["state"] == state_of(home):
            rows = [(_pick(fields), reason) for fields, reason in stored["rows"]]
            reasons = {pick.movie_id: reason for pick, reason in rows if reason is not None}
            return SavedList([pick for pick, _ in rows], reasons)
    return None


def _pick(stored: Mapping[str, Any]) -> Pick:
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
    }
    return Pick(**fields)


def _path(home: Home) -> Path:
    return home.root / _FILE
