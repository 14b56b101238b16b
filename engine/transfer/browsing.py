"""What a file picker offers for a path as far as it has been typed."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import platformdirs

from engine.transfer.importing.files import is_export_folder

_SUFFIXES = {".zip", ".csv", ".tsv", ".txt", ".json", ".xlsx"}


@dataclass(frozen=True)
class Place:
    path: Path
    label: str
    opens: bool
    """It is a folder to go into, not something to import."""
    changed: datetime | None = None


def start_folder() -> Path:
    downloads = platformdirs.user_downloads_path()
    return downloads if downloads.is_dir() else Path.cwd()


def as_typed(folder: Path) -> str:
    return str(folder).rstrip(os.sep) + os.sep


def places(typed: str) -> list[Place]:
    """The newest files first, since an export has usually just been downloaded. Then folders."""
    with suppress(OSError, ValueError, RuntimeError):
        text = _last_path(typed)
        path = Path(text).expanduser().absolute()
        if text.endswith(("/", os.sep)) or not text:
            whole = [Place(path, "This folder, a Letterboxd export", False)]
            return (
                whole * is_export_folder(path)
                + _within(path, "")
                + [Place(path.parent, "../", True)]
            )
        found = [place for place in _within(path.parent, path.name) if place.path != path]
        return [_place(path), *found] if path.exists() else found
    return []


def _last_path(typed: str) -> str:
    """A file dropped on a terminal arrives quoted or escaped, after what was already there."""
    text = typed.strip()
    if not Path(text).exists():
        if text[-1:] in ("'", '"') and text.count(text[-1]) > 1:
            return text.split(text[-1])[-2]
        if os.sep == "/":
            text = text.replace("\\", "")
            for restart, start in (("//", "/"), ("/~", "~")):
                if restart in text:
                    return start + text.rpartition(restart)[2]
    return text


def _within(folder: Path, part: str) -> list[Place]:
    found = []
    for path in folder.iterdir():
        is_shown = not path.name.startswith(".") or part.startswith(".")
        if is_shown and part.casefold() in path.name.casefold():
            with suppress(OSError):  # a broken link
                if path.is_dir() or path.suffix.lower() in _SUFFIXES:
                    found.append(_place(path))
    files = sorted((each for each in found if not each.opens), key=lambda each: str(each.changed))
    return files[::-1] + sorted(
        (each for each in found if each.opens), key=lambda e: e.label.lower()
    )


def _place(path: Path) -> Place:
    changed = datetime.fromtimestamp(path.stat().st_mtime)
    return Place(path, path.name + "/" * path.is_dir(), path.is_dir(), changed)
