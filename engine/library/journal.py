"""What each import changed, so that it can be undone."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.catalogue.key import FilmKey
from engine.core.errors import InputError
from engine.library.entry import Entry, Marks
from engine.library.ledger import Ledger
from engine.library.profile import Profile
from engine.library.store import key_row, marks_row, read_key, read_marks
from engine.transfer.importing.formats import OUR_FLAGS

_IMPORTS_KEPT = 10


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
        before = old and (key_row(old.key), marks_row(old.marks))
        changes.append((entry.entry_id, before, marks_row(entry.marks)))
    packed = zlib.compress(json.dumps(changes).encode(), 1)
    query, owner = ledger.database.query, ledger.profile_id
    query("INSERT INTO imports (profile_id, name, changes) VALUES (?, ?, ?)", owner, name, packed)
    older = "SELECT id FROM imports WHERE profile_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    query(f"DELETE FROM imports WHERE id IN ({older})", owner, _IMPORTS_KEPT)


def last_import(profile: Profile) -> str | None:
    """The name of the file whose import `undo` would take back."""
    query = "SELECT name FROM imports WHERE profile_id = ? ORDER BY id DESC LIMIT 1"
    rows = profile.ledger.database.query(query, profile.ledger.profile_id)
    return str(rows[0][0]) if rows else None


def undo(profile: Profile) -> Undone:
    """Take back the latest import, apart from what the person has changed since."""
    ledger = profile.ledger
    with ledger.changing():
        query = (
            "SELECT id, name, changes FROM imports WHERE profile_id = ? ORDER BY id DESC LIMIT 1"
        )
        rows = ledger.database.query(query, ledger.profile_id)
        if not rows:
            raise InputError("There is no import to undo in this profile.")
        import_id, name, packed = rows[0]
        changes = json.loads(zlib.decompress(packed))
        restored, deleted, kept = [], [], 0
        for entry_id, before, after in changes:
            entry, imported = ledger.stored[entry_id], read_marks(after)
            kept += entry.marks != imported
            marks = _reverted(entry.marks, imported, read_marks(before[1]) if before else Marks())
            if not before and marks == Marks():
                deleted.append(entry_id)
                continue
            if before and entry.marks == imported:
                entry = _renamed(ledger, entry, read_key(before[0]))
            restored.append(replace(entry, marks=marks))
        ledger.write(restored, deleted)
        ledger.database.query("DELETE FROM imports WHERE id = ?", import_id)
    return Undone(name, len(changes) - kept, kept)


def _reverted(now: Marks, imported: Marks, before: Marks) -> Marks:
    untouched = [mark for mark in OUR_FLAGS if getattr(now, mark) == getattr(imported, mark)]
    if (now.stars, now.rated_at) == (imported.stars, imported.rated_at):
        untouched += ["stars", "rated_at"]
    elif now.stars:
        untouched = [mark for mark in untouched if mark not in ("watchlist", "not_seen")]
    return replace(now, **{mark: getattr(before, mark) for mark in untouched})


def _renamed(ledger: Ledger, entry: Entry, key: FilmKey) -> Entry:
    """The entry without the ids that the import taught it, unless the person has since."""
    if entry.origin or key.has_id or not entry.key.has_id:
        return entry
    (match,) = ledger.matcher.match_all([key])
    return replace(entry, key=key, movie_id=match.movie_id, to_confirm=match.to_confirm)
