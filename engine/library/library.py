"""The library file: its profiles and their preferences."""

import json
import unicodedata
from pathlib import Path
from typing import Any

from engine.core.errors import InputError
from engine.core.text import printable
from engine.library import files
from engine.library.database import Database

_LONGEST_NAME = 40


class Library:
    """Any thread may use it, and any number of processes may have the file open."""

    def __init__(self, path: Path) -> None:
        self.database = Database(path)

    def close(self) -> None:
        self.database.close()

    def profile_names(self) -> list[str]:
        return [name for (name,) in self.database.query("SELECT name FROM profiles ORDER BY id")]

    def active_profile(self) -> str:
        return str(self.database.query("SELECT name FROM profiles ORDER BY active DESC, id")[0][0])

    def find_profile(self, name: str) -> tuple[int, str]:
        """A profile's id and its name as it was first spelled."""
        for profile_id, known in self.database.query("SELECT id, name FROM profiles"):
            if _is_same_name(known, name):
                return profile_id, known
        known = ", ".join(self.profile_names())
        raise InputError(f"There is no profile named {name!r}. Add it, or choose from: {known}.")

    def profile_id(self, name: str) -> int:
        return self.find_profile(name)[0]

    def add_profile(self, name: str) -> None:
        name = name.strip()
        if not 0 < len(name) <= _LONGEST_NAME or printable(name) != name:
            raise InputError(
                f"A profile's name is 1 to {_LONGEST_NAME} printable characters. Choose another."
            )
        with self.database.transaction():
            if any(_is_same_name(known, name) for known in self.profile_names()):
                raise InputError(f"There is already a profile named {name!r}. Choose another name.")
            self.database.query("INSERT INTO profiles (name) VALUES (?)", name)

    def use_profile(self, name: str) -> None:
        with self.database.transaction():
            self.database.query("UPDATE profiles SET active = (id = ?)", self.profile_id(name))

    def remove_profile(self, name: str) -> Path:
        """Gives a backup that still holds it. If it was active, the oldest one takes over."""
        with self.database.transaction():
            profile_id = self.profile_id(name)
            if len(self.profile_names()) == 1:
                raise InputError(f"{name!r} is the only profile. Add another before removing it.")
            backup = files.keep_before_removal(self.database.path, self.database.snapshot())
            self.database.query("DELETE FROM profiles WHERE id = ?", profile_id)
        return backup

    def preference(self, profile_id: int, name: str, default: Any = None) -> Any:
        query = "SELECT json FROM preferences WHERE profile_id = ? AND name = ?"
        rows = self.database.query(query, profile_id, name)
        return json.loads(rows[0][0]) if rows else default

    def preferences(self, profile_id: int) -> dict[str, Any]:
        query = "SELECT name, json FROM preferences WHERE profile_id = ?"
        return {name: json.loads(text) for name, text in self.database.query(query, profile_id)}

    def set_preference(self, profile_id: int, name: str, value: Any) -> None:
        query = "INSERT OR REPLACE INTO preferences SELECT id, ?, ? FROM profiles WHERE id = ?"
        with self.database.transaction():
            self.database.query(query, name, json.dumps(value), profile_id)


def _is_same_name(one: str, other: str) -> bool:
    folded = {unicodedata.normalize("NFC", name.strip()).casefold() for name in (one, other)}
    return len(folded) == 1
