import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest

from engine.core.errors import DamagedLibraryError, LibraryError
from engine.library import database, journal
from engine.library.backups import restore
from engine.library.entry import Marks
from engine.library.library import Library
from tests.library.releases import install, limit_library, said, stars

FORMAT_1 = Path(__file__).with_name("format-1.sqlite3")
MANY = [(number, f"Film {number} (2000)", number, number, 1) for number in range(1, 2001)]
RATER = """
import sys
from engine.workspace import Workspace
profile = Workspace().profile
for movie_id in range(*map(int, sys.argv[1:])):
    profile.rate(movie_id, 4)
    print(movie_id, flush=True)
"""


def start_rating(*span):
    command = [sys.executable, "-c", RATER, *map(str, span)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_no_confirmed_rating_is_lost_to_a_kill(switch, tmp_path):
    install(tmp_path, "many", MANY)
    chance, confirmed = random.Random(0), {0}
    for _ in range(6):
        with start_rating(max(confirmed) + 1, 2001) as rater:
            confirmed.add(int(rater.stdout.readline()))
            time.sleep(chance.uniform(0, 0.03))
            rater.kill()
            confirmed.update(map(int, rater.stdout))
        assert set(stars(switch("many"))) >= confirmed - {0}


def test_processes_that_start_and_write_at_once_lose_nothing(switch, tmp_path):
    install(tmp_path, "many", MANY)
    raters = [start_rating(first, 121, 4) for first in range(1, 5)]
    for rater in raters:
        rater.communicate()
    assert [rater.returncode for rater in raters] == [0] * 4
    assert sorted(stars(switch("many"))) == list(range(1, 121))


DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "overwritten": lambda content: b"not a library" * 100,
    "holed": lambda content: content[:8192] + b"\xff" * 12288 + content[20480:],
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_library_is_set_aside_and_its_backup_offered(home, switch, profile, damage):
    profile.rate(1, 5)
    profile.rate(6, 3)
    profile.ledger.database.close()
    damaged = damage(home.library.read_bytes())
    home.library.write_bytes(damaged)
    with pytest.raises(DamagedLibraryError, match="movierec restore"):
        switch()
    (aside,) = home.root.glob("*damaged*")
    assert aside.read_bytes() == damaged

    meanwhile = switch()
    meanwhile.rate(260, 1)  # must not push the backup out
    restored = restore(home.library)
    assert meanwhile.refresh()
    assert stars(meanwhile) == {1: 5, 6: 3}
    restore(home.library, restored.replaced)
    assert stars(switch()) == {260: 1}


def test_damage_that_appears_while_writing_is_set_aside_too(home, profile):
    profile.rate(1, 5)
    with closing(sqlite3.connect(home.library)) as connection:
        connection.execute("DROP TABLE matches")
    with pytest.raises(DamagedLibraryError, match="movierec restore"):
        profile.rate(6, 3)
    assert not home.library.exists()


def test_restoring_what_is_no_backup_changes_nothing(home, switch, profile, tmp_path):
    with pytest.raises(LibraryError, match="no sound backup"):
        restore(home.library)
    profile.rate(1, 5)
    (tmp_path / "notes.txt").write_text("notes")
    for path in (tmp_path / "notes.txt", tmp_path / "absent", home.library):
        with pytest.raises(LibraryError, match="backup"):
            restore(home.library, path)
    assert stars(switch()) == {1: 5}


def test_a_newer_library_is_refused_untouched(home):
    Library(home.library).close()
    with closing(sqlite3.connect(home.library)) as connection:
        connection.executescript("DROP TABLE profiles; PRAGMA user_version = 99")
    content = home.library.read_bytes()
    for attempt in (Library, partial(restore, path=FORMAT_1)):
        with pytest.raises(LibraryError, match="newer"):
            attempt(home.library)
    assert home.library.read_bytes() == content


def test_a_full_disk_is_named_and_nothing_unsaved_is_shown(switch, tmp_path, monkeypatch):
    install(tmp_path, "many", MANY)
    profile = switch("many")
    profile.rate(1, 5)
    limit_library(monkeypatch, "max_page_count = 1")
    with pytest.raises(LibraryError, match="disk is full"):
        profile.set_leanings(range(2, 500))
    assert profile.person() == switch("many").person()
    assert (stars(profile), profile.person().leanings) == ({1: 5}, [])


def test_a_read_only_home_can_be_read_and_says_why_it_cannot_change(profile, monkeypatch):
    profile.rate(1, 5)
    limit_library(monkeypatch, "query_only = ON")
    assert not profile.refresh()
    with pytest.raises(LibraryError, match="writable folder"):
        profile.rate(1, 2)
    assert stars(profile) == {1: 5}


def test_a_read_only_library_is_read_through_a_data_set_that_is_new_to_it(
    switch, profile, tmp_path, monkeypatch
):
    profile.mark(1, stars=5)
    install(tmp_path, "other", [(77, "Toy Story (1995)", 0, 0, 1)])
    monkeypatch.setattr(database, "connect", partial(database.connect, mode="ro"))
    read_only = switch("other")
    assert stars(read_only) == {77: 5}
    with pytest.raises(LibraryError, match="writable folder"):
        read_only.rate(77, 2)
    assert stars(read_only) == {77: 5}


def test_a_home_with_awkward_characters(tmp_path):
    path = tmp_path / ("Zoë #1 100%" + "?" * (os.name != "nt")) / "library.sqlite3"
    with closing(Library(path)) as library:
        library.add_profile("guest")
    with closing(Library(path)) as library:
        assert library.profile_names() == ["me", "guest"]


def test_a_library_of_format_1_opens(home, switch):
    """Every later release must pass this with the same file."""
    shutil.copy(FORMAT_1, home.library)
    profile = switch()
    day = datetime(2020, 5, 17, tzinfo=UTC)
    assert said(profile) == {
        6: Marks(watchlist=True),
        260: Marks(seen=True, hidden=True),
        2571: Marks(4.5, day),
        "Harbour Lights (2031)": Marks(2, day),
        26958: Marks(3, day),
    }
    assert (profile.person().leanings, profile.preference("theme")) == ([1], "light")
    assert switch(profile="guest").person().not_seen == {293}
    assert journal.undo(profile).reverted == 3
