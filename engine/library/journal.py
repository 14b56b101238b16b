"""What each import changed, so that it can be undone."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.catalogue.key import FilmKey
from engine.core.errors import InputError
from engine.library.change import Change
from engine.library.entry import Entry, Marks
from engine.library.ledger import Ledger
from engine.library.profile import Profile
from engine.library.store import (
    key_row,
    marks_row,
    read_key,
    read_marks,
    read_viewing,
    viewing_row,
)


@dataclass(frozen=True)
class Undone:
    name: str
    reverted: int
    kept: int
    """Films that the person has changed since, and whose changes stand."""

    def __str__(self) -> str:
        kept = f" Films that keep your later changes: {self.kept:,}." if self.kept else ""
        return f"Undid the import of {self.name}. Films put back: {self.reverted:,}.{kept}"


def record(ledger: Ledger, name: str, entries: Sequence[Entry]) -> None:
    """Call it just before the entries are written. An import that changes nothing leaves none."""
    if not entries:
        return
    changes = []
    for entry in entries:
        old = ledger.stored.get(entry.entry_id)
        before = old and (key_row(old.key), _packed(old.marks))
        changes.append((entry.entry_id, before, _packed(entry.marks)))
    ledger.store.add_import(name, zlib.compress(json.dumps(changes).encode(), 1))


def last_import(profile: Profile) -> str | None:
    """The name of the file whose import `undo` would take back."""
    last = profile.ledger.store.last_import()
    return last[0] if last else None


def undo(profile: Profile) -> Undone:
    """Take back the latest import, apart from what the person has changed since."""
    ledger = profile.ledger
    with ledger.changing():
        last = ledger.store.last_import()
        if not last:
            raise InputError("There is no import to undo in this profile.")
        changes = json.loads(zlib.decompress(last[1]))
        restored, deleted, kept = [], [], 0
        for entry_id, before, after in changes:
            entry, imported = ledger.stored[entry_id], _unpacked(after)
            kept += entry.marks != imported
            change = Change(entry, _unpacked(before[1]) if before else Marks(), imported)
            marks = change.taken_from(entry.marks) if entry.marks != imported else change.before
            if not before and marks == Marks():
                deleted.append(entry_id)
                continue
            if before and entry.marks == imported:
                entry = _renamed(ledger, entry, read_key(before[0]))
            restored.append(replace(entry, marks=marks))
        ledger.write(restored, deleted)
        ledger.store.remove_last_import()
    return Undone(last[0], len(changes) - kept, kept)


def _packed(marks: Marks) -> tuple[Any, ...]:
    return *marks_row(marks), list(map(viewing_row, marks.viewings))


def _unpacked(packed: Sequence[Any]) -> Marks:
    if not isinstance(packed[-1], list):  # format 1 had no former rating and no viewings
        return read_marks((*packed, None, None))
    return read_marks(packed[:-1], map(read_viewing, packed[-1]))


def _renamed(ledger: Ledger, entry: Entry, key: FilmKey) -> Entry:
    """The entry without the ids that the import taught it, unless the person has since."""
    if entry.origin or key.has_id or not entry.key.has_id:
        return entry
    (match,) = ledger.matcher.match_all([key])
    return replace(entry, key=key, movie_id=match.movie_id, to_confirm=match.to_confirm)
