"""Working out what an export would change in a profile, and changing it in one transaction."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from functools import reduce
from typing import Any

from engine.catalogue.key import FilmKey
from engine.catalogue.matching.matcher import Match
from engine.library import journal
from engine.library.entry import Entry, Marks
from engine.library.ledger import Ledger
from engine.library.profile import Profile
from engine.library.viewing import Viewing, Viewings, in_order, merged, with_rewatches
from engine.transfer.importing.formats import OUR_FLAGS, OURS
from engine.transfer.importing.history import FilmHistory
from engine.transfer.importing.identity import Register
from engine.transfer.importing.questions import Remembered
from engine.transfer.importing.records import Record
from engine.transfer.importing.report import Effect, ImportReport, RecordOutcome, RecordResult

_ANSWERS = "import answers"


def remembered(profile: Profile) -> Remembered:
    """What the person said of each header in earlier imports, for `read_history`."""
    return dict(profile.preference(_ANSWERS, {}))


def preview(profile: Profile, history: FilmHistory) -> ImportReport:
    """What `apply` would report, with nothing changed."""
    return _Plan(profile.ledger, history).report(profile, applied=False)


def apply(profile: Profile, history: FilmHistory) -> ImportReport:
    ledger = profile.ledger
    plan = _Plan(ledger, history)  # before the transaction, so that other writers wait least
    with ledger.changing():
        if not plan.is_current():
            plan = _Plan(ledger, history)
        changed = [
            each for each in plan.entries.values() if each != ledger.stored.get(each.entry_id)
        ]
        journal.record(ledger, history.name, changed)
        ledger.write(changed)
    if (answers := {**remembered(profile), **history.to_remember}) != remembered(profile):
        profile.set_preference(_ANSWERS, answers)
    return plan.report(profile, applied=True)


@dataclass(slots=True)
class _FilmRows:
    """All the rows of an export that name one film."""

    key: FilmKey
    rows: list[Record]
    entry_id: int = 0
    effect: Effect = Effect.UNCHANGED
    new_viewings: int = 0

    def rating_row(self) -> Record:
        best = self.rows[0]
        for row in self.rows[1:]:
            if row.marks.stars and best.marks.stars and row.reading.format != best.reading.format:
                best = best if row.reading.format.yields else row
            elif row.marks.outdates(best.marks):
                best = row
        return best

    def first_watched(self) -> date | None:
        """The film cannot have come out after it."""
        days = (viewing.day for row in self.rows for viewing in row.marks.viewings)
        rated = (row.marks.rated_on for row in self.rows)
        return min(filter(None, (*days, *rated)), default=None)

    def marks(self, shown: Marks) -> Marks:
        rating = self.rating_row().marks
        if len(self.rows) == 1 and not shown.watched:
            return rating
        flags: dict[str, Any] = {
            mark: any(getattr(row.marks, mark) for row in self.rows) for mark in OUR_FLAGS
        }
        viewings = self._viewings(shown)
        is_known = rating.stars or shown.stars or viewings or shown.viewings
        if is_known and self.rows[0].reading.format is not OURS:
            flags["seen"] = False  # that is for films of which nothing more is known
        return replace(rating, viewings=viewings, **flags)

    def _viewings(self, shown: Marks) -> Viewings:
        """Within a file each row is another viewing. Two files may tell of the same one."""
        by_file: dict[object, list[Viewing]] = defaultdict(list)
        for row in self.rows:
            by_file[row.reading] += row.marks.viewings
        viewings: Viewings = reduce(merged, map(in_order, by_file.values()))
        formats = (row.reading.format for row in self.rows if row.marks.viewings)
        if any(format.rewatch or format is OURS for format in formats):
            return viewings
        # What the library has on the same day, it keeps as the person left it.
        days = {each.day for each in shown.viewings}
        first = min(filter(None, days), default=date.max)
        return tuple(
            each._replace(
                rewatch=each.day not in days and (each.rewatch or (each.day or first) > first)
            )
            for each in with_rewatches(viewings)
        )


class _Plan:
    def __init__(self, ledger: Ledger, history: FilmHistory) -> None:
        self._ledger, self._history = ledger, history
        self._basis = ledger.revision, ledger.next_id()
        self._next_id, self._changes = self._basis[1], 0
        self.entries: dict[int, Entry] = {}
        """As they will be after the import."""
        self._known: Register[int] = Register()
        for entry in ledger.stored.values():
            for key in filter(None, (entry.origin, entry.key)):
                self._known.add(key, entry.entry_id)
        films = self._gather()
        keys = [film.key for film in films]
        watched = [film.first_watched() for film in films]
        matches = ledger.matcher.match_all(keys, ledger.settled(), watched)
        self._films = [
            self._place(film, match)
            for film, match in zip(films, matches, strict=True)
            if self._is_kept(film, match)
        ]

    def is_current(self) -> bool:
        return self._basis == (self._ledger.revision, self._ledger.next_id())

    def report(self, profile: Profile, applied: bool) -> ImportReport:
        results = {}
        for film in self._films:
            entry, main = self.entries[film.entry_id], film.rating_row()
            for row in film.rows:
                effect = film.effect if row is main else Effect.REPEATED
                results[id(row)] = RecordResult(
                    row, RecordOutcome.of(entry), entry.movie_id, effect, entry.entry_id
                )
        rows = [
            results.get(id(row)) or RecordResult(row, RecordOutcome.of_unkept(row))
            for row in self._history.rows
        ]
        viewings = sum(film.new_viewings for film in self._films)
        return ImportReport(self._history, rows, profile.dataset, applied, viewings, self._changes)

    def _gather(self) -> list[_FilmRows]:
        films: list[_FilmRows] = []
        register: Register[_FilmRows] = Register()
        for row in self._history.rows:
            # MovieLens holds a few series and episodes, but only an id can say so.
            if not row.key or (row.is_film is False and not self._is_listed(row.key)):
                continue
            if film := register.by_id(row.key) or register.by_name(row.key):
                film.key = film.key.learning(row.key)
                film.rows.append(row)
            else:
                films.append(_FilmRows(row.key, [row]))
                register.add(row.key, films[-1])
        return films

    def _is_listed(self, key: FilmKey) -> bool:
        return self._ledger.matcher.identified(key) is not None

    def _is_kept(self, film: _FilmRows, match: Match) -> bool:
        if match.movie_id is not None or film.rows[0].reading.format is OURS:
            return True
        return not match.not_a_film and any(row.is_film is not None for row in film.rows)

    def _place(self, film: _FilmRows, match: Match) -> _FilmRows:
        key = self._ledger.matcher.enriched(film.key, match)
        old = self._existing(film.key, match)
        if old is None:
            entry = Entry(self._next_id, key, Marks(), *match[:2], film.rows[0].origin)
            self._next_id += 1
        elif old.origin or not key.has_id:
            entry = old  # what the person has settled stays so
        else:
            entry = replace(old, key=old.key.learning(key))
            if old.movie_id is None and not old.key.has_id:
                entry = replace(entry, movie_id=match.movie_id, to_confirm=match.to_confirm)
        in_catalogue = entry.movie_id is not None and self._ledger.films.get(entry.movie_id)
        shown = (in_catalogue or entry).marks
        marks = film.marks(shown)
        joined = entry.marks.joined(marks) if old else marks
        film.entry_id, film.effect = entry.entry_id, _effect(shown, marks)
        film.new_viewings = len(merged(shown.viewings, marks.viewings)) - len(shown.viewings)
        self._changes += not old or joined != old.marks
        if old and joined == old.marks and film.effect == Effect.UPDATED:
            film.effect = Effect.UNCHANGED  # another entry of the same film hides this rating
        self.entries[entry.entry_id] = Entry(
            entry.entry_id, entry.key, joined, entry.movie_id, entry.to_confirm, entry.origin
        )
        return film

    def _existing(self, key: FilmKey, match: Match) -> Entry | None:
        if not self._ledger.stored:
            return None
        by_id = self._known.by_id(key)
        entry_id = by_id or self._known.by_name(key)
        if entry_id is None:
            return None
        entry = self.entries.get(entry_id) or self._ledger.stored[entry_id]
        # An id outweighs a name: if it leads elsewhere, this is a namesake.
        if key.has_id and not by_id and entry.movie_id not in (None, match.movie_id):
            return None
        return entry


def _effect(old: Marks, new: Marks) -> Effect:
    if old.stars and new.stars and old.stars != new.stars:
        return Effect.UPDATED if new.outdates(old) else Effect.KEPT
    if not (old.listed or old.leaning):
        return Effect.ADDED
    after = replace(old.joined(new), rated_at=old.rated_at)
    if old.watched:  # further viewings are counted apart
        after = replace(after, viewings=old.viewings)
    return Effect.UNCHANGED if after == old else Effect.ADDED
