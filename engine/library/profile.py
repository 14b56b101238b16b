"""One person's part of the library, seen through the active catalogue."""

from dataclasses import astuple, replace
from datetime import UTC, datetime
from typing import Any

from engine.catalogue.matching import Matcher
from engine.datasets.dataset import Dataset
from engine.library.entry import Entry, FilmKey, Marks
from engine.library.library import Library
from engine.person import Person
from engine.stars import check_stars

_COLUMNS = "title, year, imdb_id, tmdb_id, stars, rated_at, seen, watchlist, hidden, not_seen"


class Profile:
    """Every change is on disk when its call returns."""

    def __init__(self, library: Library, name: str, dataset: Dataset) -> None:
        self.name = name
        self._library = library
        self._id = library.profile_id(name)
        self._dataset = dataset
        self._entries: dict[int, Entry] = {}
        self._by_film: dict[int, Entry] = {}
        self._data_version: int | None = None
        self.refresh()

    def refresh(self) -> bool:
        """Take in what other processes wrote, and say whether there was any."""
        (version,) = self._library.connection.execute("PRAGMA data_version").fetchone()
        if version == self._data_version:
            return False
        self._data_version = version
        self._entries, self._by_film = {}, {}
        matcher = Matcher(self._dataset.catalogue)
        query = f"SELECT id, {_COLUMNS} FROM entries WHERE profile_id = ?"
        for row in self._library.connection.execute(query, (self._id,)):
            key, rated_at = FilmKey(*row[1:5]), row[6] and datetime.fromisoformat(row[6])
            marks = Marks(row[5], rated_at, *map(bool, row[7:]))
            self._remember(Entry(row[0], key, marks, matcher.match(key)))
        return True

    def entries(self) -> list[Entry]:
        """Every entry, in the active catalogue or not."""
        return [entry for entry in self._entries.values() if entry.marks != Marks()]

    def marks(self, movie_id: int) -> Marks:
        entry = self._by_film.get(movie_id)
        return entry.marks if entry else Marks()

    def person(self) -> Person:
        marked = [(movie_id, entry.marks) for movie_id, entry in self._by_film.items()]
        return Person(
            ratings={movie_id: marks.stars for movie_id, marks in marked if marks.stars},
            seen={movie_id for movie_id, marks in marked if marks.seen and not marks.stars},
            not_seen={movie_id for movie_id, marks in marked if marks.not_seen},
            hidden={movie_id for movie_id, marks in marked if marks.hidden},
            leanings=self.leanings(),
        )

    def rate(self, movie_id: int, stars: float) -> None:
        self.mark(
            movie_id,
            stars=check_stars(stars),
            rated_at=datetime.now(UTC),
            watchlist=False,
            not_seen=False,
        )

    def unrate(self, movie_id: int) -> None:
        self.mark(movie_id, stars=None, rated_at=None)

    def mark(self, movie_id: int, **changes: Any) -> None:
        """Change some of a film's `Marks`, as in `mark(1, watchlist=True)`."""
        film = self._dataset.catalogue.film(movie_id)
        with self._library.transaction():
            self.refresh()
            old = self._by_film.get(movie_id)
            key, marks = FilmKey.of(film), replace(self.marks(movie_id), **changes)
            rated_at = marks.rated_at and marks.rated_at.isoformat()
            values = (*astuple(key), marks.stars, rated_at, *astuple(marks)[2:])
            cursor = self._library.connection.execute(
                f"INSERT OR REPLACE INTO entries (id, profile_id, {_COLUMNS})"
                f" VALUES (?, ?{', ?' * len(values)})",
                (old and old.entry_id, self._id, *values),
            )
        self._remember(Entry(cursor.lastrowid or 0, key, marks, movie_id))

    def leanings(self) -> list[int]:
        """The films of the taste groups that were picked. They are never stored as ratings."""
        keys = [FilmKey(*key) for key in self.preference("leanings", [])]
        matches = map(Matcher(self._dataset.catalogue).match, keys) if keys else ()
        return [movie_id for movie_id in matches if movie_id is not None]

    def set_leanings(self, movie_ids: list[int]) -> None:
        films = map(self._dataset.catalogue.film, movie_ids)
        self.set_preference("leanings", [astuple(FilmKey.of(film)) for film in films])

    def preference(self, name: str, default: Any = None) -> Any:
        return self._library.preference(self._id, name, default)

    def set_preference(self, name: str, value: Any) -> None:
        """Remember any value that JSON can hold."""
        self._library.set_preference(self._id, name, value)

    def _remember(self, entry: Entry) -> None:
        self._entries[entry.entry_id] = entry
        if entry.movie_id is not None:
            self._by_film[entry.movie_id] = entry
