"""One profile's entries as rows, with their matches in one data set."""

import json
import random
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from engine.catalogue.key import FilmKey
from engine.core.errors import LibraryError
from engine.library.database import Database
from engine.library.entry import Entry, Marks

_COLUMNS = (
    *("title", "year", "imdb_id", "tmdb_id", "number", "other_titles", "link", "ambiguous"),
    *("stars", "rated_at", "seen", "watchlist", "hidden", "not_seen", "leaning"),
    "origin",
)
_SELECT = f"""
    SELECT {", ".join(_COLUMNS)}, id, movie_id, to_confirm
    FROM entries LEFT JOIN matches ON entry_id = id AND fingerprint = ?
    WHERE profile_id = ? ORDER BY id"""
_UPSERT = f"""
    INSERT INTO entries (id, profile_id, {", ".join(_COLUMNS)}) VALUES (?, ?{", ?" * len(_COLUMNS)})
    ON CONFLICT (id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _COLUMNS)}"""
_KEY, _MARKS = slice(0, 8), slice(8, 15)


def key_row(key: FilmKey) -> tuple[Any, ...]:
    ids = key.imdb_id, key.tmdb_id, key.number
    return key.title, key.year, *ids, "\t".join(key.other_titles), key.link, key.ambiguous


def read_key(row: Sequence[Any]) -> FilmKey:
    title, year, imdb_id, tmdb_id, number, others, link, ambiguous = row[_KEY]
    other_titles = tuple(others.split("\t")) if others else ()
    return FilmKey(title, year, imdb_id, tmdb_id, number, other_titles, link, bool(ambiguous))


def marks_row(marks: Marks) -> tuple[Any, ...]:
    flags = marks.seen, marks.watchlist, marks.hidden, marks.not_seen, marks.leaning
    return marks.stars, marks.rated_at and marks.rated_at.isoformat(), *flags


def read_marks(row: Sequence[Any]) -> Marks:
    stars, rated_at, *flags = row
    return Marks(stars, rated_at and datetime.fromisoformat(rated_at), *map(bool, flags))


class EntryStore:
    """Its writes belong inside a transaction."""

    def __init__(self, database: Database, profile_id: int, fingerprint: str) -> None:
        self._database = database
        self._profile_id = profile_id
        self._fingerprint = fingerprint

    def revision(self) -> int:
        rows = self._database.query("SELECT revision FROM profiles WHERE id = ?", self._profile_id)
        if not rows:
            raise LibraryError("This profile has been removed. Switch to another.")
        return int(rows[0][0])

    def revise(self) -> int:
        # A counter could repeat a value after a backup is restored.
        revision = random.SystemRandom().getrandbits(62)
        query = "UPDATE profiles SET revision = ? WHERE id = ?"
        self._database.query(query, revision, self._profile_id)
        return revision

    def read(self) -> tuple[list[Entry], list[Entry]]:
        """The entries that have been looked for in this data set, and those that have not."""
        matched: list[Entry] = []
        unmatched: list[Entry] = []
        try:
            for row in self._database.query(_SELECT, self._fingerprint, self._profile_id):
                origin, entry_id, movie_id, to_confirm = row[_MARKS.stop :]
                origin = origin and read_key(json.loads(origin))
                key, marks = read_key(row), read_marks(row[_MARKS])
                entry = Entry(entry_id, key, marks, movie_id, bool(to_confirm), origin)
                (unmatched if to_confirm is None else matched).append(entry)
        except (ValueError, TypeError, AttributeError) as error:
            raise self._database.give_up() from error
        return matched, unmatched

    def next_id(self) -> int:
        rows = self._database.query("SELECT seq FROM sqlite_sequence WHERE name = 'entries'")
        return int(rows[0][0]) + 1 if rows else 1

    def write(self, entries: Sequence[Entry]) -> None:
        self._database.execute_many(_UPSERT, map(self._row, entries))
        self._database.execute_many(
            "INSERT OR REPLACE INTO matches VALUES (?, ?, ?, ?)",
            (
                (each.entry_id, self._fingerprint, each.movie_id, each.to_confirm)
                for each in entries
            ),
        )

    def forget_matches(self, entry_ids: Iterable[int]) -> None:
        rows = ((entry_id,) for entry_id in entry_ids)
        self._database.execute_many("DELETE FROM matches WHERE entry_id = ?", rows)

    def delete(self, entry_ids: Iterable[int]) -> None:
        rows = ((entry_id,) for entry_id in entry_ids)
        self._database.execute_many("DELETE FROM entries WHERE id = ?", rows)

    def _row(self, entry: Entry) -> tuple[Any, ...]:
        origin = entry.origin and json.dumps(key_row(entry.origin))
        ids = entry.entry_id, self._profile_id
        return *ids, *key_row(entry.key), *marks_row(entry.marks), origin
