"""One profile's stored entries, held in memory and kept in step with the file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, reduce
from operator import attrgetter
from typing import TYPE_CHECKING

from engine.catalogue.key import FilmKey
from engine.core.errors import LibraryError, UnwritableLibraryError
from engine.core.home import Home
from engine.core.progress import OnProgress, Progress
from engine.datasets.dataset import Dataset
from engine.datasets.store import STARTER, DatasetStore
from engine.library.database import Database
from engine.library.entry import Entry, Marks
from engine.library.store import EntryStore

if TYPE_CHECKING:
    from engine.catalogue.matching.matcher import Matcher

_IDENTITY = attrgetter("key.imdb_id", "key.tmdb_id", "origin")
_QUICK_TO_MATCH = 200


class Ledger:
    """Several entries may be one film in this data set. They are stored apart, since in another
    they may not be, and shown as one."""

    def __init__(
        self, database: Database, profile_id: int, dataset: Dataset, on_progress: OnProgress
    ) -> None:
        self.database = database
        self._on_progress = on_progress
        self.profile_id = profile_id
        self._dataset = dataset
        self._store = EntryStore(database, profile_id, dataset.catalogue.version)
        self.stored: dict[int, Entry] = {}
        self.films: dict[int, Entry] = {}
        """By movie id: all of a film's entries as one."""
        self._entry_ids: dict[int, list[int]] = {}
        self.revision: int | None = None
        self._has_news = False
        self.refresh()

    @cached_property
    def matcher(self) -> "Matcher":
        from engine.catalogue.matching.matcher import Matcher  # most commands match nothing

        datasets = DatasetStore(Home(self.database.path.parent))
        return Matcher(self._dataset.catalogue, lambda: datasets.open(STARTER).catalogue)

    def refresh(self) -> bool:
        """Take in what others wrote, and say whether there was any since the last call."""
        try:
            self._catch_up()
        except UnwritableLibraryError:
            # Matches are saved only to spare the work next time, so reading goes on without.
            self.revision, self._has_news = self._store.revision(), True
            self._remember(self._matched(self._read()))
        has_news, self._has_news = self._has_news, False
        return has_news

    def entries_of(self, movie_id: int) -> list[Entry]:
        return [self.stored[entry_id] for entry_id in self._entry_ids.get(movie_id, ())]

    def settled(self) -> dict[int, FilmKey]:
        """The films that already have an entry, which no different film may be matched to."""
        return {movie_id: each.key for movie_id, each in self.films.items() if each.marks.listed}

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A transaction, inside which what is in memory is current."""
        before = self.revision
        try:
            with self.database.transaction():
                self._catch_up()
                yield
        except BaseException:
            # The file has rolled back, and memory must not show what was never saved.
            if self.revision != before:
                self.revision = None
                with suppress(LibraryError):
                    self._catch_up()
            raise

    def next_id(self) -> int:
        return self._store.next_id()

    def write(self, entries: Sequence[Entry], deleted: Sequence[int] = ()) -> None:
        """Store new or changed entries. Only inside `changing`."""
        if not (entries or deleted):
            return
        self._store.forget_matches(each.entry_id for each in entries if self._is_renamed(each))
        self._store.write(entries)
        self._store.delete(deleted)
        self.revision = self._store.revise()
        self._remember(entries, deleted)

    def _is_renamed(self, entry: Entry) -> bool:
        """Then it may be another film than was thought in other data sets."""
        old = self.stored.get(entry.entry_id)
        return old is not None and _IDENTITY(old) != _IDENTITY(entry)

    def _catch_up(self) -> None:
        if self._store.revision() != self.revision:
            self._load()
            self._has_news = True

    def _load(self) -> None:
        revision = self._store.revision()
        if self._read():
            with self.database.transaction():
                revision = self._store.revision()
                entries = self._matched(self._read())
                self._store.write(entries)
                self._remember(entries)
        self.revision = revision

    def _read(self) -> list[Entry]:
        """Load what has been matched in this data set, and return the rest."""
        matched, unmatched = self._store.read()
        self.stored, self.films, self._entry_ids = {}, {}, {}
        self._remember(matched)
        return unmatched

    def _matched(self, entries: list[Entry]) -> list[Entry]:
        if len(entries) > _QUICK_TO_MATCH:
            self._on_progress(Progress(f"Finding your films in {self._dataset.name}", 0))
        matches = self.matcher.match_all([entry.key for entry in entries], self.settled())
        return [
            replace(
                entry,
                key=self.matcher.enriched(entry.key, match),
                movie_id=match.movie_id,
                to_confirm=match.to_confirm,
            )
            for entry, match in zip(entries, matches, strict=True)
        ]

    def _remember(self, entries: Sequence[Entry], deleted: Sequence[int] = ()) -> None:
        touched = set()
        for entry_id in (*deleted, *(entry.entry_id for entry in entries)):
            old = self.stored.get(entry_id)
            if old and old.movie_id is not None:
                self._entry_ids[old.movie_id].remove(entry_id)
                touched.add(old.movie_id)
        for entry_id in deleted:
            del self.stored[entry_id]
        for entry in entries:
            self.stored[entry.entry_id] = entry
            if entry.movie_id is not None:
                self._entry_ids.setdefault(entry.movie_id, []).append(entry.entry_id)
                touched.add(entry.movie_id)
        for movie_id in touched:
            self._entry_ids[movie_id].sort()
            if group := self.entries_of(movie_id):
                self.films[movie_id] = as_one(group)
            else:
                del self.films[movie_id]


def as_one(group: Sequence[Entry]) -> Entry:
    if len(group) == 1:
        return group[0]
    return replace(group[0], marks=reduce(Marks.joined, (entry.marks for entry in group)))
