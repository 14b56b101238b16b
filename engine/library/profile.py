"""One person's part of the library, seen through the active catalogue."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.core.errors import InputError
from engine.core.progress import OnProgress, ignore_progress
from engine.core.stars import check_stars
from engine.datasets.dataset import Dataset
from engine.library.entry import Entry, Marks
from engine.library.ledger import Ledger
from engine.library.library import Library
from engine.person import Person

Target = int | Entry
"""A movie id, or an entry, which also reaches a film outside the active catalogue."""


class Profile:
    """Every change is on disk when its call returns."""

    def __init__(
        self,
        library: Library,
        name: str,
        dataset: Dataset,
        on_progress: OnProgress = ignore_progress,
    ) -> None:
        self._id, self.name = library.find_profile(name)
        self._library = library
        self.dataset = dataset
        self.ledger = Ledger(library.database, self._id, dataset, on_progress)

    def refresh(self) -> bool:
        """Take in what other processes wrote, and say whether there was any."""
        return self.ledger.refresh()

    def entries(self) -> list[Entry]:
        """One entry for each film, in the active catalogue or not, oldest first."""
        stored = list(self.ledger.stored.values())
        outside = [entry for entry in stored if entry.movie_id is None]
        entries = [each for each in (*self.ledger.films.values(), *outside) if each.marks.listed]
        return sorted(entries, key=lambda entry: entry.entry_id)

    def marks(self, film: Target) -> Marks:
        if isinstance(film, Entry):
            entry = self.ledger.stored.get(film.entry_id)
            if entry and entry.movie_id is not None:
                return self.marks(entry.movie_id)
        else:
            entry = self.ledger.films.get(film)
        return entry.marks if entry else Marks()

    def person(self) -> Person:
        marked = [(movie_id, entry.marks) for movie_id, entry in self.ledger.films.copy().items()]
        return Person(
            ratings={movie_id: marks.stars for movie_id, marks in marked if marks.stars},
            seen={movie_id for movie_id, marks in marked if marks.seen and not marks.stars},
            not_seen={movie_id for movie_id, marks in marked if marks.not_seen},
            hidden={movie_id for movie_id, marks in marked if marks.hidden},
            leanings=[movie_id for movie_id, marks in marked if marks.leaning],
            watchlist={movie_id for movie_id, marks in marked if marks.watchlist},
            age=self.preference("age"),
        )

    def rate(self, film: Target, stars: float) -> None:
        self.mark(film, stars=stars, rated_at=datetime.now(UTC), watchlist=False, not_seen=False)

    def unrate(self, film: Target) -> None:
        self.mark(film, stars=None, rated_at=None)

    def set_flag(self, film: Target, flag: str, is_set: bool) -> None:
        """Set or clear `seen`, `watchlist` or `hidden`. A film seen is no longer one to see."""
        implied = {"watchlist": False, "not_seen": False} if is_set and flag == "seen" else {}
        self.mark(film, **{flag: is_set}, **implied)

    def mark(self, film: Target, **changes: Any) -> None:
        """Change some of a film's `Marks`, as in `mark(1, watchlist=True)`."""
        if changes.get("stars") is not None:
            changes["stars"] = check_stars(changes["stars"])
        with self.ledger.changing():
            # Marks that the film's entries hide in one another must stay hidden after the change.
            shown = self.marks(film)
            changes = {"watchlist": shown.watchlist, "not_seen": shown.not_seen, **changes}
            self.ledger.write([self._marked(entry, changes) for entry in self._entries_of(film)])

    def to_confirm(self) -> list[Entry]:
        """Ratings come first, since they matter most to what is recommended."""
        waiting = [entry for entry in self.entries() if entry.to_confirm]
        return sorted(waiting, key=lambda entry: not entry.marks.stars)

    def parts_of(self, entry: Entry) -> list[Entry]:
        """The stored entries that are shown as this one. Each can be corrected by itself."""
        parts = self._entries_of(entry) if entry.entry_id in self.ledger.stored else []
        return [part for part in parts if part.marks.listed]

    def candidates(self, entry: Entry) -> list[Film]:
        """The films that an entry might be, with the one that it is taken for among them."""
        films = self.ledger.matcher.candidates(entry.origin or entry.key)
        if entry.movie_id is None or entry.movie_id in {film.movie_id for film in films}:
            return films
        return [self.dataset.catalogue.film(entry.movie_id), *films]

    def correct(self, entry: Entry, movie_id: int | None) -> None:
        """Say which film one stored entry is, or with None that it is none in this catalogue."""
        with self.ledger.changing():
            entry = self._current(entry)
            origin = entry.origin or entry.key
            if movie_id is not None:
                key = self.ledger.matcher.key_of(movie_id)
            elif entry.movie_id is not None and self.ledger.matcher.identified(origin) is not None:
                key = FilmKey(origin.title, origin.year, link=origin.link, ambiguous=True)
            else:
                key = origin if origin.has_id else replace(origin, ambiguous=True)
            self.ledger.write([Entry(entry.entry_id, key, entry.marks, movie_id, origin=origin)])

    def other_names(self) -> Iterator[tuple[int, str]]:
        """Titles that came with an id, such as translations, which the catalogue lacks."""
        catalogue = self.dataset.catalogue
        for entry in list(self.ledger.stored.values()):
            if entry.movie_id is not None and entry.key.other_titles and entry.key.has_id:
                position = catalogue.position(entry.movie_id)
                known = (catalogue.titles[position], *catalogue.other_titles_at(position))
                yield from (
                    (entry.movie_id, name) for name in entry.key.titles if name not in known
                )

    def set_leanings(self, movie_ids: Iterable[int]) -> None:
        """The films of the taste groups that were picked. They are never stored as ratings."""
        with self.ledger.changing():
            old = [entry for entry in self.ledger.stored.values() if entry.marks.leaning]
            self.ledger.write([self._marked(entry, {"leaning": False}) for entry in old])
            for movie_id in movie_ids:
                self.mark(movie_id, leaning=True)

    def preference(self, name: str, default: Any = None) -> Any:
        return self._library.preference(self._id, name, default)

    def preferences(self) -> dict[str, Any]:
        return self._library.preferences(self._id)

    def set_preference(self, name: str, value: Any) -> None:
        """Remember any value that JSON can hold."""
        self._library.set_preference(self._id, name, value)

    def _entries_of(self, film: Target) -> list[Entry]:
        """The stored entries behind a film, or a new one."""
        if isinstance(film, Entry):
            entry = self._current(film)
            return [entry] if entry.movie_id is None else self.ledger.entries_of(entry.movie_id)
        return self.ledger.entries_of(film) or [
            Entry(self.ledger.next_id(), self.ledger.matcher.key_of(film), Marks(), film)
        ]

    def _current(self, entry: Entry) -> Entry:
        if entry.entry_id not in self.ledger.stored:
            raise InputError(f"{entry.label} is no longer in the library. Search for it again.")
        return self.ledger.stored[entry.entry_id]

    def _marked(self, entry: Entry, changes: dict[str, Any]) -> Entry:
        key = entry.key
        # To rate a film, or to mark one afresh, is to say that it is this film of the catalogue.
        if entry.movie_id is not None and (changes.get("stars") or not entry.marks.listed):
            key = key.learning(self.ledger.matcher.key_of(entry.movie_id))
        return replace(entry, key=key, marks=replace(entry.marks, **changes))
