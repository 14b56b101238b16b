"""The library file and its profiles."""

import threading
import unicodedata
from pathlib import Path

from engine.core.errors import InputError
from engine.core.progress import OnProgress, Progress, ignore_progress
from engine.core.text import printable
from engine.library.backup_folder import Occasion
from engine.library.database import Database

_LONGEST_NAME = 40


class Library:
    """Any thread may use it, and any number of processes may have the file open."""

    def __init__(
        self,
        path: Path,
        on_progress: OnProgress = ignore_progress,
        leaving: threading.Event | None = None,
    ) -> None:
        """Once `leaving` is set, from any thread, every wait for another writer fails."""
        self.database = Database(path, leaving)
        backup = self.database.backups.best() if self.database.is_new else None
        if backup:
            way_out = f"`movierec restore` brings back {backup}."
            notice = f"The library was missing, so this one is new. {way_out}"
            on_progress(Progress("Opening the library", 0, notice))

    def close(self) -> None:
        """Back up the changes that are in no backup yet."""
        self.database.close()

    def profile_names(self) -> list[str]:
        return [name for (name,) in self.database.query("SELECT name FROM profiles ORDER BY id")]

    def active_profile(self) -> str:
        return str(self.database.query("SELECT name FROM profiles ORDER BY active DESC, id")[0][0])

    def find_profile(self, name: str) -> str:
        """A profile's name as it was first spelled."""
        names = self.profile_names()
        for known in names:
            if _is_same_name(known, name):
                return known
        choices = ", ".join(names)
        raise InputError(f"There is no profile named {name!r}. Add it, or choose from: {choices}.")

    def add_profile(self, name: str) -> None:
        name = name.strip()
        if not 0 < len(name) <= _LONGEST_NAME or printable(name) != name:
            raise InputError(
                f"A profile's name is 1 to {_LONGEST_NAME} printable characters. Choose another."
            )
        with self.database.transaction():
            if any(_is_same_name(known, name) for known in self.profile_names()):
                raise InputError(f"There is already a profile named {name!r}. Choose another name.")
            self.database.query("INSERT INTO profiles (name) VALUES (?)", name)

    def use_profile(self, name: str) -> None:
        with self.database.transaction():
            self.database.query("UPDATE profiles SET active = (name = ?)", self.find_profile(name))

    def remove_profile(self, name: str) -> Path:
        """Gives a backup that still holds it. If it was active, the oldest one takes over."""
        with self.database.transaction():
            name = self.find_profile(name)
            if len(self.profile_names()) == 1:
                raise InputError(f"{name!r} is the only profile. Add another before removing it.")
            backup = self.database.backups.add(Occasion.REMOVAL)
            self.database.query("DELETE FROM profiles WHERE name = ?", name)
        return backup.path


def _is_same_name(one: str, other: str) -> bool:
    folded = {unicodedata.normalize("NFC", name.strip()).casefold() for name in (one, other)}
    return len(folded) == 1
