"""Every later release must pass these with the same files."""

import errno
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from engine.core.errors import LibraryError
from engine.library import backup_folder, journal, schema
from engine.library.backup_folder import BackupFolder
from engine.library.backups import restore
from engine.library.entry import Marks
from tests.library.releases import limit_library, said

DAY = datetime(2020, 5, 17, tzinfo=UTC)
IN_FORMAT_1 = {
    6: Marks(watchlist=True),
    260: Marks(seen=True, hidden=True),
    2571: Marks(4.5, DAY),
    "Harbour Lights (2031)": Marks(2, DAY),
    26958: Marks(3, DAY),
}
OPENER = """
import os, sys
from engine.core.home import Home
from engine.library import schema
from engine.library.library import Library
migrate = schema.migrate
def dying(connection):
    migrate(connection)
    connection.execute("PRAGMA cache_spill = 1")
    connection.execute("PRAGMA cache_size = 1")
    connection.execute("CREATE TABLE spilled AS SELECT zeroblob(99999)")
    os._exit(9)
if sys.argv[1:]:
    schema.migrate = dying
Library(Home.locate().library).close()
"""


def fixture(format):
    return Path(__file__).with_name(f"format-{format}.sqlite3")


def format_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return schema.format_of(connection)


@pytest.fixture
def old(home, switch):
    shutil.copy(fixture(1), home.library)
    return home.library


def test_there_is_a_fixture_of_each_format():
    formats = range(1, schema.FORMAT_VERSION + 1)
    assert [format_of(fixture(format)) for format in formats] == list(formats)


def test_format_1_is_backed_up_and_migrated_whole(old, switch):
    profile = switch()
    assert said(profile) == IN_FORMAT_1
    assert (profile.person().leanings, profile.preference("theme")) == ([1], "light")
    assert switch(profile="guest").person().not_seen == {293}
    first = BackupFolder(old).backups()[0]
    assert (first.occasion, format_of(first.path)) == ("before-upgrading", 1)
    assert format_of(old) == schema.FORMAT_VERSION

    profile.log(2571, date(2021, 1, 1), note="again")
    assert journal.undo(profile).reverted == 2
    assert set(said(profile)) == {6, 260, 2571}
    assert (profile.marks(2571).stars, len(profile.marks(2571).viewings)) == (None, 1)

    restore(old, first.path)
    assert said(switch()) == IN_FORMAT_1


def test_format_2_opens(home, switch):
    shutil.copy(fixture(2), home.library)
    profile = switch()
    assert [viewing[:4] for viewing in profile.marks(2571).viewings] == [
        (date(2021, 1, 1), 3, "First line\nsecond", True),
        (date(2022, 2, 2), None, "", True),
    ]
    assert profile.remove_viewing(2571, profile.marks(2571).viewings[0]).after.stars == 4.5
    assert profile.marks(1).viewings
    assert journal.undo(profile).name == "diary.csv"
    assert not profile.marks(1).viewings
    assert journal.undo(profile).name == "ratings.csv"


def test_the_backups_of_0_1_0_are_offered_fullest_first(home, switch):
    folder = home.root / "backups"
    folder.mkdir()
    shutil.copy(fixture(1), folder / "daily-2026-12-30.sqlite3")
    emptied = shutil.copy(fixture(1), folder / "daily-2099-01-01.sqlite3")
    with closing(sqlite3.connect(emptied)) as connection, connection:
        connection.execute("DELETE FROM entries")
    restore(home.library)
    assert said(switch()) == IN_FORMAT_1


def test_a_migration_that_is_killed_is_made_again(old, switch):
    assert subprocess.run([sys.executable, "-c", OPENER, "die"]).returncode == 9
    assert old.with_name(f"{old.name}-journal").exists()
    assert said(switch()) == IN_FORMAT_1


def test_rivals_migrate_once(old, switch):
    rivals = [subprocess.Popen([sys.executable, "-c", OPENER]) for _ in range(3)]
    assert [rival.wait() for rival in rivals] == [0] * 3
    occasions = [backup.occasion for backup in BackupFolder(old).backups()]
    assert occasions.count("before-upgrading") == 1
    assert said(switch()) == IN_FORMAT_1


@pytest.mark.parametrize("room_for_backup", [False, True])
def test_on_a_full_disk_format_1_is_read_and_left_alone(old, switch, monkeypatch, room_for_backup):
    def full(path):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        if room_for_backup:
            limit_library(disk, "max_page_count = 1")
        else:
            disk.setattr(backup_folder, "atomic_path", full)
        profile = switch()
        assert said(profile) == IN_FORMAT_1
        with pytest.raises(LibraryError, match="disk is full"):
            profile.log(6, None)
        assert old.read_bytes() == fixture(1).read_bytes()
        assert BackupFolder(old).backups() == []
    profile.log(6, None)
    assert format_of(old) == schema.FORMAT_VERSION
