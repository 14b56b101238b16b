import _thread
import os
import random
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event

import pytest

from engine.core.errors import DamagedLibraryError, LibraryError
from engine.library import database
from engine.library.backups import restore
from engine.library.diary import diary_of
from engine.library.library import Library
from engine.transfer import exporting
from tests.library.releases import install, limit_library, said, stars

FORMAT_1 = Path(__file__).with_name("format-1.sqlite3")
MANY = [(number, f"Film {number} (2000)", number, number, 1) for number in range(1, 2001)]
RATER = """
import sys
from engine.workspace import Workspace
profile = Workspace().profile
for movie_id in range(*map(int, sys.argv[1:])):
    profile.log(movie_id, None, 4, 'a note') if movie_id % 2 else profile.rate(movie_id, 4)
    print(movie_id, flush=True)
"""


def start_rating(*span):
    command = [sys.executable, "-c", RATER, *map(str, span)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_no_confirmed_rating_or_viewing_is_lost_to_a_kill(switch, tmp_path):
    install(tmp_path, "many", MANY)
    chance, confirmed = random.Random(0), {0}
    for _ in range(6):
        with start_rating(max(confirmed) + 1, 2001) as rater:
            confirmed.add(int(rater.stdout.readline()))
            time.sleep(chance.uniform(0, 0.03))
            rater.kill()
            confirmed.update(map(int, rater.stdout))
        left = said(switch("many"))
        assert set(left) >= confirmed - {0}
        assert all(marks.stars and len(marks.viewings) == film % 2 for film, marks in left.items())
        confirmed.update(left)


def test_processes_that_start_and_write_at_once_lose_nothing(switch, tmp_path):
    install(tmp_path, "many", MANY)
    raters = [start_rating(first, 61, 4) for first in range(1, 5)]
    for rater in raters:
        rater.communicate()
    assert [rater.returncode for rater in raters] == [0] * 4
    assert sorted(stars(switch("many"))) == list(range(1, 61))
    assert len(diary_of(switch("many"))) == 30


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
    with pytest.raises(LibraryError, match="disk is full"):
        profile.log(1, None, 2, "long " * 5000)
    assert not profile.marks(1).viewings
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


@pytest.mark.skipif(os.name != "nt", reason="only Windows has UNC paths")
def test_a_library_on_a_unc_path(tmp_path):
    with closing(Library(Path(f"\\\\?\\{tmp_path}") / "library.sqlite3")) as library:
        library.add_profile("guest")
        assert library.profile_names() == ["me", "guest"]


def test_a_path_that_starts_with_two_slashes_is_no_host(tmp_path):
    if os.name != "nt":
        tmp_path = Path(f"/{tmp_path}")
    with closing(Library(tmp_path / "library.sqlite3")) as library:
        assert library.profile_names() == ["me"]


def test_a_change_is_synced_in_full(profile):
    settings = [
        profile.ledger.database.query(f"PRAGMA {it}") for it in ("synchronous", "fullfsync")
    ]
    assert settings == [[(3,)], [(1,)]]


@pytest.mark.skipif(os.name == "nt", reason="Windows has access lists instead")
def test_the_home_is_private_though_it_was_not(home, switch, profile, tmp_path):
    profile.rate(1, 5)
    folders = [home.root, home.root / "backups"]
    for path in (*folders, home.library):
        path.chmod(0o755)
    exported = exporting.export(switch(), tmp_path / "all.csv").paths
    for path in (*folders, home.library, *folders[1].iterdir(), *exported):
        assert path.stat().st_mode & 0o077 == 0, path


@pytest.fixture
def rival(home, profile):
    """Another program, which holds the lock for writing."""
    with closing(sqlite3.connect(home.library, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield connection


def test_ctrl_c_ends_a_wait_for_the_lock(profile, rival):
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        profile.rate(1, 5)
    rival.rollback()
    profile.rate(6, 4)
    assert stars(profile) == {6: 4}


def test_a_waiting_writer_holds_up_no_reader_and_can_be_called_off(home, profile, rival):
    leaving = Event()
    library = Library(home.library, leaving=leaving)
    with ThreadPoolExecutor(1) as pool:
        adding = pool.submit(library.add_profile, "guest")
        assert library.profile_names() == ["me"]
        leaving.set()
        with pytest.raises(LibraryError, match="busy"):
            adding.result()


@pytest.mark.parametrize("loss", [Path.unlink, partial(Path.write_bytes, data=b"x" * 9999)])
def test_an_open_profile_names_a_loss_and_recovers_after_a_restore(home, profile, loss):
    profile.rate(1, 5)
    loss(home.library)
    for attempt in (partial(profile.rate, 6, 1), profile.refresh):
        with pytest.raises(DamagedLibraryError, match=r"(missing|damaged).*restore.*1 rating"):
            attempt()
    restore(home.library)
    profile.rate(6, 3)
    assert stars(profile) == {1: 5, 6: 3}
