"""The library file: its schema, its profiles and their preferences."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import InputError, LibraryError

FORMAT_VERSION = 1
DEFAULT_PROFILE = "me"
_SCHEMA = (
    """CREATE TABLE profiles (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE COLLATE NOCASE,
        active INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
        title TEXT NOT NULL, year INTEGER, imdb_id INTEGER, tmdb_id INTEGER,
        stars REAL, rated_at TEXT,
        seen INTEGER NOT NULL, watchlist INTEGER NOT NULL,
        hidden INTEGER NOT NULL, not_seen INTEGER NOT NULL
    )""",
    """CREATE TABLE preferences (
        profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
        name TEXT NOT NULL,
        json TEXT NOT NULL,
        PRIMARY KEY (profile_id, name)
    )""",
)


class Library:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.connection = sqlite3.connect(path, isolation_level=None, timeout=30)
        self.connection.execute("PRAGMA foreign_keys = ON")
        with self.transaction():
            (version,) = self.connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise LibraryError(f"{path} is from a newer movierec. Upgrade to open it.")
            if version == 0:
                for statement in _SCHEMA:
                    self.connection.execute(statement)
                self.connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                self.add_profile(DEFAULT_PROFILE)

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield

    def profile_names(self) -> list[str]:
        return [name for (name,) in self.connection.execute("SELECT name FROM profiles")]

    def active_profile(self) -> str:
        query = "SELECT name FROM profiles ORDER BY active DESC, id"
        return str(self.connection.execute(query).fetchone()[0])

    def profile_id(self, name: str) -> int:
        row = self.connection.execute("SELECT id FROM profiles WHERE name = ?", (name,)).fetchone()
        if row is None:
            raise InputError(f"There is no profile named {name!r}. Add it first.")
        return int(row[0])

    def add_profile(self, name: str) -> None:
        self.connection.execute("INSERT INTO profiles (name) VALUES (?)", (name,))

    def use_profile(self, name: str) -> None:
        self.connection.execute("UPDATE profiles SET active = (id = ?)", (self.profile_id(name),))

    def remove_profile(self, name: str) -> None:
        self.connection.execute("DELETE FROM profiles WHERE id = ?", (self.profile_id(name),))

    def preference(self, profile_id: int, name: str, default: Any = None) -> Any:
        query = "SELECT json FROM preferences WHERE profile_id = ? AND name = ?"
        row = self.connection.execute(query, (profile_id, name)).fetchone()
        return json.loads(row[0]) if row else default

    def set_preference(self, profile_id: int, name: str, value: Any) -> None:
        query = "INSERT OR REPLACE INTO preferences VALUES (?, ?, ?)"
        self.connection.execute(query, (profile_id, name, json.dumps(value)))
