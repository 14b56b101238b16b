"""One profile's part of the library as rows, with its matches in one data set."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any, NamedTuple

from engine.catalogue.key import FilmKey
from engine.core.errors import LibraryError
from engine.library.database import Database
from engine.library.entry import Entry, Marks
from engine.library.schema import new_token
from engine.library.viewing import Viewing

_COLUMNS = (
    *("title", "year", "imdb_id", "tmdb_id", "number", "other_titles", "link", "ambiguous"),
    *("stars", "rated_at", "seen", "watchlist", "hidden", "not_seen", "leaning"),
    *("former_stars", "former_rated_at", "origin"),
)
_KEY, _MARKS = slice(0, 8), slice(8, 17)
# By name, since a profile's id may go to another person after a backup is restored.
_OWNER = "(SELECT id FROM profiles WHERE name = ?)"
_OURS = f"JOIN entries ON entries.id = entry_id WHERE profile_id = {_OWNER}"
_SELECT = f"""
    SELECT {", ".join(_COLUMNS)}, id, movie_id, to_confirm, catalogue
    FROM entries LEFT JOIN matches ON entry_id = id AND fingerprint = ?
    WHERE profile_id = {_OWNER} ORDER BY id"""
_SELECT_VIEWINGS = f"""
    SELECT entry_id, day, viewings.stars, note, rewatch, logged_at
    FROM viewings {_OURS} ORDER BY entry_id, place"""
_UPSERT = f"""
    INSERT INTO entries (id, profile_id, {", ".join(_COLUMNS)})
    VALUES (?, {_OWNER}{", ?" * len(_COLUMNS)})
    ON CONFLICT (id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _COLUMNS)}"""
_IMPORTS = f"FROM imports WHERE profile_id = {_OWNER} ORDER BY id DESC"
_IMPORTS_KEPT = 10


def key_row(key: FilmKey) -> tuple[Any, ...]:
    ids = key.imdb_id, key.tmdb_id, key.number
    return key.title, key.year, *ids, "\t".join(key.other_titles), key.link, key.ambiguous


def read_key(row: Sequence[Any]) -> FilmKey:
    title, year, imdb_id, tmdb_id, number, others, link, ambiguous = row[_KEY]
    other_titles = tuple(others.split("\t")) if others else ()
    return FilmKey(title, year, imdb_id, tmdb_id, number, other_titles, link, bool(ambiguous))


def marks_row(marks: Marks) -> tuple[Any, ...]:
    flags = marks.seen, marks.watchlist, marks.hidden, marks.not_seen, marks.leaning
    return marks.stars, _text(marks.rated_at), *flags, marks.former[0], _text(marks.former[1])


def read_marks(row: Sequence[Any], viewings: Iterable[Viewing] = ()) -> Marks:
    stars, rated_at, seen, watchlist, hidden, not_seen, leaning, former_stars, former_at = row
    return Marks(
        stars,
        rated_at and datetime.fromisoformat(rated_at),
        bool(seen),
        bool(watchlist),
        bool(hidden),
        bool(not_seen),
        bool(leaning),
        tuple(viewings),
        (former_stars, former_at and datetime.fromisoformat(former_at)),
    )


def viewing_row(viewing: Viewing) -> tuple[Any, ...]:
    day, stars, note, rewatch, logged_at = viewing
    return _text(day), stars, note, rewatch, _text(logged_at)


def read_viewing(row: Sequence[Any]) -> Viewing:
    day, stars, note, rewatch, logged_at = row
    logged_at = logged_at and datetime.fromisoformat(logged_at)
    return Viewing(day and date.fromisoformat(day), stars, note, bool(rewatch), logged_at)


def _text(moment: date | None) -> str | None:
    return moment.isoformat() if moment else None


class PastMatches(NamedTuple):
    """By entry id, what was settled in any data set."""

    accepted: dict[int, set[int]]
    refused: dict[int, set[int]]
    turned_down: set[int]
    """Said to be none of the films offered, in format 1, which did not keep what those were."""


class ProfileStore:
    """Its writes belong inside a transaction."""

    def __init__(self, database: Database, name: str, fingerprint: str, version: str) -> None:
        """`fingerprint` is the data set's, and `version` that of its catalogue."""
        self._database = database
        self._name = name
        self._fingerprint, self._version = fingerprint, version

    def revision(self) -> int:
        rows = self._database.query("SELECT revision FROM profiles WHERE name = ?", self._name)
        if not rows:
            raise LibraryError(f"The profile {self._name} has been removed. Switch to another.")
        return int(rows[0][0])

    def revise(self) -> int:
        query, revision = "UPDATE profiles SET revision = ? WHERE name = ?", new_token()
        self._database.query(query, revision, self._name)
        return revision

    def read(self) -> tuple[int, list[Entry], set[int]]:
        """The revision, the entries, and the ids of those not yet looked for in this catalogue."""
        with self._database.snapshot():
            revision = self.revision()
            rows = self._database.query(_SELECT, self._fingerprint, self._name)
            viewing_rows = self._database.query(_SELECT_VIEWINGS, self._name)
        entries, unchecked, viewings = [], set(), defaultdict(list)
        with self.decoding():
            for row in viewing_rows:
                viewings[row[0]].append(read_viewing(row[1:]))
            for row in rows:
                origin, entry_id, movie_id, to_confirm, version = row[_MARKS.stop :]
                origin = origin and read_key(json.loads(origin))
                key, marks = read_key(row), read_marks(row[_MARKS], viewings.get(entry_id, ()))
                entries.append(Entry(entry_id, key, marks, movie_id, bool(to_confirm), origin))
                if version != self._version:
                    unchecked.add(entry_id)
        return revision, entries, unchecked

    @contextmanager
    def decoding(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, AttributeError) as error:
            raise self._database.give_up() from error

    def next_id(self) -> int:
        rows = self._database.query("SELECT seq FROM sqlite_sequence WHERE name = 'entries'")
        return int(rows[0][0]) + 1 if rows else 1

    def write(self, entries: Sequence[Entry]) -> None:
        self._database.execute_many(_UPSERT, map(self._row, entries))
        self._delete("viewings WHERE entry_id", (entry.entry_id for entry in entries))
        self._database.execute_many(
            "INSERT INTO viewings VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (entry.entry_id, place, *viewing_row(viewing))
                for entry in entries
                for place, viewing in enumerate(entry.marks.viewings)
            ),
        )
        self.write_matches(entries)

    def delete(self, entry_ids: Iterable[int]) -> None:
        self._delete("entries WHERE id", entry_ids)

    def write_matches(self, entries: Iterable[Entry]) -> None:
        self._database.execute_many(
            "INSERT OR REPLACE INTO matches VALUES (?, ?, ?, ?, ?)",
            (
                (each.entry_id, self._fingerprint, each.movie_id, each.to_confirm, self._version)
                for each in entries
            ),
        )

    def forget_matches(self, entry_ids: Iterable[int]) -> None:
        self._delete("matches WHERE entry_id", entry_ids)

    def refuse(self, entry_id: int, movie_ids: Iterable[int]) -> None:
        rows = ((entry_id, movie_id) for movie_id in movie_ids)
        self._database.execute_many("INSERT OR IGNORE INTO refusals VALUES (?, ?)", rows)

    def forget_refusals(self, entry_id: int) -> None:
        self._delete("refusals WHERE entry_id", [entry_id])

    def past_matches(self) -> PastMatches:
        past = PastMatches(defaultdict(set), defaultdict(set), set())
        query = f"SELECT entry_id, movie_id, origin, catalogue FROM matches {_OURS}"
        for entry_id, movie_id, origin, version in self._database.query(
            f"{query} AND NOT to_confirm", self._name
        ):
            if movie_id is not None:
                past.accepted[entry_id].add(movie_id)
            elif origin is not None and version is None:
                past.turned_down.add(entry_id)
        query = f"SELECT entry_id, movie_id FROM refusals {_OURS}"
        for entry_id, movie_id in self._database.query(query, self._name):
            past.refused[entry_id].add(movie_id)
        return past

    def preferences(self) -> dict[str, str]:
        """As JSON."""
        query = f"SELECT name, json FROM preferences WHERE profile_id = {_OWNER}"
        return dict(self._database.query(query, self._name))

    def set_preference(self, name: str, encoded: str) -> None:
        query = "INSERT OR REPLACE INTO preferences SELECT id, ?, ? FROM profiles WHERE name = ?"
        self._database.execute_many(query, [(name, encoded, self._name)])

    def add_import(self, name: str, changes: bytes) -> None:
        query = self._database.query
        query(f"INSERT INTO imports VALUES (NULL, {_OWNER}, ?, ?)", self._name, name, changes)
        older = f"SELECT id {_IMPORTS} LIMIT -1 OFFSET {_IMPORTS_KEPT}"
        query(f"DELETE FROM imports WHERE id IN ({older})", self._name)

    def last_import(self) -> tuple[str, bytes] | None:
        """Its file's name, and what it changed."""
        rows = self._database.query(f"SELECT name, changes {_IMPORTS} LIMIT 1", self._name)
        return rows[0] if rows else None

    def remove_last_import(self) -> None:
        query = f"DELETE FROM imports WHERE id = (SELECT id {_IMPORTS} LIMIT 1)"
        self._database.query(query, self._name)

    def _delete(self, rows: str, ids: Iterable[int]) -> None:
        self._database.execute_many(f"DELETE FROM {rows} = ?", ((each,) for each in ids))

    def _row(self, entry: Entry) -> tuple[Any, ...]:
        origin = entry.origin and json.dumps(key_row(entry.origin))
        return entry.entry_id, self._name, *key_row(entry.key), *marks_row(entry.marks), origin
