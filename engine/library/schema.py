"""The library file's tables. A change to them needs a new format version and a migration."""

import sqlite3
from contextlib import closing

FORMAT_VERSION = 1
DEFAULT_PROFILE = "me"
_SCHEMA = f"""
CREATE TABLE profiles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    active INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0  -- changes whenever the profile's entries do
);
CREATE TABLE preferences (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    name TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (profile_id, name)
);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    title TEXT NOT NULL, year INTEGER, imdb_id INTEGER, tmdb_id INTEGER, number INTEGER,
    other_titles TEXT NOT NULL, link TEXT NOT NULL, ambiguous INTEGER NOT NULL,
    stars REAL, rated_at TEXT,
    seen INTEGER NOT NULL, watchlist INTEGER NOT NULL, hidden INTEGER NOT NULL,
    not_seen INTEGER NOT NULL, leaning INTEGER NOT NULL,
    origin TEXT
);
-- Which film each entry is in each data set, kept so that it is worked out or chosen only once.
CREATE TABLE matches (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    movie_id INTEGER,
    to_confirm INTEGER NOT NULL,
    PRIMARY KEY (entry_id, fingerprint)
) WITHOUT ROWID;
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    name TEXT NOT NULL,
    changes BLOB NOT NULL  -- zlib over JSON: [entry id, its columns before or null, and after]
);
INSERT INTO profiles (name, active) VALUES ('{DEFAULT_PROFILE}', 1);
PRAGMA user_version = {FORMAT_VERSION};
"""


def empty_library() -> bytes:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(_SCHEMA)
        return connection.serialize()
