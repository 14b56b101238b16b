"""One profile's stored entries, held in memory and kept in step with the file."""

import threading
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
from engine.library.rematching import Rematcher
from engine.library.store import ProfileStore

if TYPE_CHECKING:
    from engine.catalogue.matching.matcher import Matcher

_IDENTITY = attrgetter("key.imdb_id", "key.tmdb_id", "origin")
_QUICK_TO_MATCH = 200


class Ledger:
    """Several entries may be one film in this data set. They are stored apart, since in another
    they may not be, and shown as one."""

    def __init__(
        self, database: Database, profile_name: str, dataset: Dataset, on_progress: OnProgress
    ) -> None:
        self.database = database
        self._on_progress = on_progress
        self._dataset = dataset
        versions = dataset.summary.fingerprint, dataset.catalogue.version
        self.store = ProfileStore(database, profile_name, *versions)
        self.stored: dict[int, Entry] = {}
        self.films: dict[int, Entry] = {}
        """By movie id: all of a film's entries as one."""
        self._entry_ids: dict[int, list[int]] = {}
        self.revision: int | None = None
        self._has_news = False
        self._lock = threading.RLock()
        self.refresh()

    @cached_property
    def matcher(self) -> "Matcher":
        from engine.catalogue.matching.matcher import Matcher  # most commands match nothing

        datasets = DatasetStore(Home(self.database.path.parent))
        return Matcher(self._dataset.search, lambda: datasets.own_films(STARTER))

    def refresh(self) -> bool:
        """Take in what others wrote, and say whether there was any since the last call."""
        with self._lock:
            self._catch_up()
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
        with self._lock:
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
        return self.store.next_id()

    def write(self, entries: Sequence[Entry], deleted: Sequence[int] = ()) -> None:
        """Store new or changed entries. Only inside `changing`."""
        if not (entries or deleted):
            return
        self.store.forget_matches(each.entry_id for each in entries if self._is_renamed(each))
        self.store.write(entries)
        self.store.delete(deleted)
        self.revision = self.store.revise()
        self._remember(entries, deleted)

    def _is_renamed(self, entry: Entry) -> bool:
        """Then it may be another film than was thought in other data sets."""
        old = self.stored.get(entry.entry_id)
        return old is not None and _IDENTITY(old) != _IDENTITY(entry)

    def _catch_up(self) -> None:
        while self.store.revision() != self.revision:
            self._load()
            self._has_news = True

    def _load(self) -> None:
        revision, entries, unchecked = self.store.read()
        catalogue, learned = self._dataset.catalogue, []
        # A film that was found stays found for as long as the catalogue has it.
        lost = {
            entry.entry_id: entry
            for entry in entries
            if entry.entry_id in unchecked and entry.movie_id not in catalogue
        }
        if lost:
            if len(lost) > _QUICK_TO_MATCH:
                self._on_progress(Progress(f"Finding your films in {self._dataset.name}", 0))
            rematcher = Rematcher(self.matcher, catalogue, self.store.past_matches())
            found = rematcher.rematched(entries, list(lost.values()))
            learned = [entry for entry in found.values() if entry.key != lost[entry.entry_id].key]
            entries = [found.get(entry.entry_id, entry) for entry in entries]
        if unchecked:
            # Matches are saved only to spare the work next time, so reading goes on without.
            with suppress(UnwritableLibraryError), self.database.transaction():
                if self.store.revision() == revision:
                    self.store.write(learned)
                    self.store.write_matches(e for e in entries if e.entry_id in unchecked)
                    for entry_id, movie_ids in rematcher.refusals.items() if lost else ():
                        self.store.refuse(entry_id, movie_ids)
        self._replace_all(entries)
        self.revision = revision

    def _replace_all(self, entries: Sequence[Entry]) -> None:
        """At a stroke, since other threads read without the lock."""
        groups: dict[int, list[Entry]] = {}
        for entry in entries:
            if entry.movie_id is not None:
                groups.setdefault(entry.movie_id, []).append(entry)
        self.stored, self.films, self._entry_ids = (
            {entry.entry_id: entry for entry in entries},
            {movie_id: as_one(group) for movie_id, group in groups.items()},
            {movie_id: [entry.entry_id for entry in group] for movie_id, group in groups.items()},
        )

    def _remember(self, entries: Sequence[Entry], deleted: Sequence[int]) -> None:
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
