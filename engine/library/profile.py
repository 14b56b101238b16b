"""One person's part of the library, seen through the active catalogue."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.catalogue.titles import literal
from engine.core.errors import InputError, NeedlessError, OutdatedError
from engine.core.progress import OnProgress, ignore_progress
from engine.core.stars import check_stars
from engine.datasets.dataset import Dataset
from engine.library.change import Change
from engine.library.entry import FLAGS, NO_RATING, Entry, Marks
from engine.library.ledger import Ledger
from engine.library.library import Library
from engine.library.viewing import Viewing, changed_days, clean_note, with_days
from engine.person import Person

Target = int | Film | Entry | FilmKey
"""A movie id, a film or an entry. A key keeps a film that no catalogue has."""


class Profile:
    """Every change is on disk when its call returns."""

    def __init__(
        self,
        library: Library,
        name: str,
        dataset: Dataset,
        on_progress: OnProgress = ignore_progress,
    ) -> None:
        self.name = library.find_profile(name)
        self.dataset = dataset
        self.ledger = Ledger(library.database, self.name, dataset, on_progress)
        self._preferences = self.ledger.store.preferences()

    def refresh(self) -> bool:
        """Take in what other processes wrote, and say whether there was any."""
        known, self._preferences = self._preferences, self.ledger.store.preferences()
        return self.ledger.refresh() or known != self._preferences

    def entries(self) -> list[Entry]:
        """One entry for each film, in the active catalogue or not, oldest first."""
        entries = [each for each in self._shown() if each.marks.listed]
        return sorted(entries, key=lambda entry: entry.entry_id)

    def rating_count(self) -> int:
        return sum(entry.marks.stars is not None for entry in self._shown())

    def marks(self, film: Target) -> Marks:
        if not isinstance(film, Entry | FilmKey):
            entry = self.ledger.films.get(film.movie_id if isinstance(film, Film) else film)
        elif (entry := self._stored(film)) and entry.movie_id is not None:
            return self.marks(entry.movie_id)
        return entry.marks if entry else Marks()

    def person(self) -> Person:
        marked = [(movie_id, entry.marks) for movie_id, entry in self.ledger.films.copy().items()]
        return Person(
            ratings={movie_id: marks.stars for movie_id, marks in marked if marks.stars},
            seen={movie_id for movie_id, marks in marked if marks.watched and not marks.stars},
            not_seen={movie_id for movie_id, marks in marked if marks.not_seen},
            hidden={movie_id for movie_id, marks in marked if marks.hidden},
            leanings=[movie_id for movie_id, marks in marked if marks.leaning],
            watchlist={movie_id for movie_id, marks in marked if marks.watchlist},
            age=self.preference("age"),
        )

    def rate(self, film: Target, stars: float) -> Change:
        stars = check_stars(stars)
        return self._change(film, lambda marks: marks.rated(stars))

    def unrate(self, film: Target) -> Change:
        return self._change(film, lambda marks: marks.with_rating(NO_RATING))

    def set_flag(self, film: Target, flag: str, is_set: bool) -> Change:
        """Set or clear `seen`, `watchlist` or `hidden`. A film seen is no longer one to see."""

        def flagged(marks: Marks) -> Marks:
            if flag == "seen" and marks.stars:
                raise NeedlessError("A rated film counts as seen, until its rating is removed.")
            if flag == "seen" and marks.viewings:
                raise NeedlessError("A film counts as seen for as long as it is in the diary.")
            changes: dict[str, Any] = {flag: is_set}
            return replace(_watched(marks) if is_set and flag == "seen" else marks, **changes)

        return self._change(film, flagged)

    def mark(self, film: Target, **changes: Any) -> Change:
        """Change some of a film's `Marks`, as in `mark(1, watchlist=True)`."""
        if changes.get("stars") is not None:
            changes["stars"] = check_stars(changes["stars"])
        return self._change(film, lambda marks: replace(marks, **changes))

    def log(
        self,
        film: Target,
        day: date | None,
        stars: float | None = None,
        note: str = "",
        rewatch: bool | None = None,
    ) -> Change:
        """Record a viewing. Unless told, the library knows whether it is a rewatch."""

        def logged(marks: Marks) -> Marks:
            again = marks.was_watched_by(day) if rewatch is None else rewatch
            viewing = _checked(Viewing(day, stars, note, again, datetime.now(UTC)))
            first = marks.viewings[0] if marks.viewings else viewing
            if day and first.order > viewing.order:
                marks = marks.with_viewing(first, first._replace(rewatch=True))
            # A film may be on the watchlist to be seen again, which an old viewing has not done.
            is_news = not marks.watched or day == date.today()
            return (_watched(marks) if is_news else marks).with_viewing(None, viewing)

        return self._change(film, logged)

    def log_today(self, film: Target) -> Change:
        """For a single key, which pressed again changes nothing."""
        with self.ledger.changing():
            if any(viewing.day == date.today() for viewing in self.marks(film).viewings):
                return self.mark(film)
            return self.log(film, date.today())

    def edit_viewing(self, film: Target, old: Viewing, new: Viewing | None) -> Change:
        def edited(marks: Marks) -> Marks:
            if old not in marks.viewings:
                raise OutdatedError("That viewing has been changed elsewhere. Look at it again.")
            return marks.with_viewing(old, new and _checked(new))

        return self._change(film, edited)

    def remove_viewing(self, film: Target, viewing: Viewing) -> Change:
        return self.edit_viewing(film, viewing, None)

    def revert(self, change: Change) -> Change:
        """Take a change back, unless a later one has built on it. The result reverts to redo."""

        def reverted(marks: Marks) -> Marks:
            if not change.stands_in(marks):
                raise OutdatedError(f"{change.label} has been changed since, and stays as it is.")
            return change.taken_from(marks)

        return self._change(change.entry, reverted)

    def to_confirm(self) -> list[Entry]:
        """Ratings come first, since they matter most to what is recommended."""
        waiting = [entry for entry in self.entries() if entry.to_confirm]
        return sorted(waiting, key=lambda entry: not entry.marks.stars)

    def parts_of(self, entry: Entry) -> list[Entry]:
        """The stored entries that are shown as this one. Each can be corrected by itself."""
        parts = self._entries_of(entry) if self._stored(entry) else []
        return [part for part in parts if part.marks.listed]

    def candidates(self, entry: Entry) -> list[Film]:
        """The films that an entry might be, with the one that it is taken for among them."""
        films = self.ledger.matcher.candidates(entry.origin or entry.key, entry.marks.first_watched)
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
            self.ledger.store.forget_matches([entry.entry_id])
            if movie_id is None:
                offered = (film.movie_id for film in self.candidates(entry))
                self.ledger.store.refuse(entry.entry_id, offered)
            else:
                self.ledger.store.forget_refusals(entry.entry_id)
            self.ledger.write([Entry(entry.entry_id, key, entry.marks, movie_id, origin=origin)])

    def set_leanings(self, movie_ids: Iterable[int]) -> None:
        """The films of the taste groups that were picked. They are never stored as ratings."""
        with self.ledger.changing():
            old = [entry for entry in self.ledger.stored.values() if entry.marks.leaning]
            self.ledger.write([replace(e, marks=replace(e.marks, leaning=False)) for e in old])
            for movie_id in movie_ids:
                self.mark(movie_id, leaning=True)

    def preference(self, name: str, default: Any = None) -> Any:
        """As of the last `refresh`, so it never waits for the disk."""
        value = json.loads(self._preferences.get(name, "null"))
        return default if value is None else value

    def preferences(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self._preferences.items()}

    def set_preference(self, name: str, value: Any) -> None:
        """Remember any value that JSON can hold. None stands for no choice."""
        encoded = json.dumps(value)
        self.ledger.store.set_preference(name, encoded)
        self._preferences = {**self._preferences, name: encoded}

    def set_age(self, age: int | None) -> None:
        """Make it a child's profile, or with None an adult's."""
        self.set_preference("age", age)

    def _shown(self) -> list[Entry]:
        stored, films = list(self.ledger.stored.values()), list(self.ledger.films.values())
        return films + [entry for entry in stored if entry.movie_id is None]

    def _change(self, film: Target, edit: Callable[[Marks], Marks]) -> Change:
        with self.ledger.changing():
            entries = self._entries_of(film)
            before = self.marks(entries[0])
            after = edit(before)
            changed = [self._marked(entry, before, after, entry is entries[0]) for entry in entries]
            self.ledger.write(changed)
            return Change(changed[0], before, self.marks(changed[0]))

    def _entries_of(self, film: Target) -> list[Entry]:
        """The stored entries behind a film, or a new one."""
        if isinstance(film, FilmKey) and not self._stored(film):
            return [Entry(self.ledger.next_id(), film, Marks(), None)]
        if isinstance(film, Entry | FilmKey):
            entry = self._current(film)
            return [entry] if entry.movie_id is None else self.ledger.entries_of(entry.movie_id)
        movie_id = film.movie_id if isinstance(film, Film) else film
        return self.ledger.entries_of(movie_id) or [
            Entry(self.ledger.next_id(), self.ledger.matcher.key_of(movie_id), Marks(), movie_id)
        ]

    def _stored(self, film: Entry | FilmKey) -> Entry | None:
        if isinstance(film, Entry):
            entry = self.ledger.stored.get(film.entry_id)
            return entry if entry and entry.is_version_of(film) else None
        name, stored = literal(film.title), list(self.ledger.stored.values())
        same_year = (entry for entry in stored if entry.key.year == film.year)
        return next((entry for entry in same_year if literal(entry.key.title) == name), None)

    def _current(self, film: Entry | FilmKey) -> Entry:
        entry = self._stored(film)
        if entry is None:
            raise OutdatedError(f"{film.label} is no longer in the library. Search for it again.")
        return entry

    def _marked(self, entry: Entry, before: Marks, after: Marks, is_first: bool) -> Entry:
        """One of a film's entries, with the change that was made to all of them as one."""
        key, marks = entry.key, entry.marks
        is_rated_anew = after.rating != before.rating
        # To rate a film, or to mark one afresh, is to say that it is this film of the catalogue.
        if entry.movie_id is not None and ((is_rated_anew and after.stars) or not marks.listed):
            key = key.learning(self.ledger.matcher.key_of(entry.movie_id))
        if is_rated_anew:
            marks = marks.with_rating(after.rating, after.former)
        # Marks that the film's entries hide in one another must stay hidden after the change.
        flags = {
            flag: getattr(after, flag)
            for flag in FLAGS
            if flag in ("watchlist", "not_seen") or getattr(after, flag) != getattr(before, flag)
        }
        days = changed_days(before.viewings, after.viewings)
        viewings = with_days(marks.viewings, days, after.viewings if is_first else ())
        return replace(entry, key=key, marks=replace(marks, viewings=viewings, **flags))


def _watched(marks: Marks) -> Marks:
    return replace(marks, watchlist=False, not_seen=False)


def _checked(viewing: Viewing) -> Viewing:
    if viewing.day and viewing.day > date.today():
        raise InputError(f"{viewing.day} has not come yet. Give the day that you watched it.")
    stars = None if viewing.stars is None else check_stars(viewing.stars)
    return viewing._replace(stars=stars, note=clean_note(viewing.note))
