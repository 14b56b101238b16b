"""The library file's tables, as the steps from each format to the next. Released steps stay."""

import random
import sqlite3

DEFAULT_PROFILE = "me"
_FORMAT_1 = f"""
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
INSERT INTO profiles (name, active) VALUES ('{DEFAULT_PROFILE}', 1)
"""
_FORMAT_2 = """
CREATE TABLE viewings (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    place INTEGER NOT NULL,
    day TEXT, stars REAL, note TEXT NOT NULL, rewatch INTEGER NOT NULL, logged_at TEXT,
    PRIMARY KEY (entry_id, place)
);
ALTER TABLE entries ADD COLUMN former_stars REAL;
ALTER TABLE entries ADD COLUMN former_rated_at TEXT;
-- The version of the catalogue that was searched. A film not found is looked for in the next.
ALTER TABLE matches ADD COLUMN catalogue TEXT;
-- The films that the person has said an entry is not.
CREATE TABLE refusals (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    movie_id INTEGER NOT NULL,
    PRIMARY KEY (entry_id, movie_id)
) WITHOUT ROWID;
-- Tells a library and its backups from one that was begun after it was lost.
CREATE TABLE lineage (token INTEGER NOT NULL);
INSERT INTO lineage VALUES (0)
"""
_STEPS = (_FORMAT_1, _FORMAT_2)
FORMAT_VERSION = len(_STEPS)


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """It commits nothing, so inside a transaction it is all or nothing."""
    for step in _STEPS[format_of(connection) :]:
        for statement in step.split(";\n"):
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def begin_library(connection: sqlite3.Connection) -> None:
    connection.execute("BEGIN")
    migrate(connection)
    connection.execute("UPDATE lineage SET token = ?", [new_token()])
    connection.commit()


def new_token() -> int:
    """Random, since a counter could repeat a value after a backup is restored."""
    return random.SystemRandom().getrandbits(62)
