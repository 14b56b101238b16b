import os
import shutil
from datetime import date

import pytest

from engine.core.errors import LibraryError, OutdatedError
from engine.library import backup_folder, database
from engine.library.backup_folder import BackupFolder
from engine.library.backups import restore
from engine.library.library import Library
from tests.cli.conftest import Shell
from tests.library.releases import FULL, stars

THREE = {1: 5, 6: 4, 260: 3}


@pytest.fixture
def rated(profile):
    for movie_id, given in THREE.items():
        profile.rate(movie_id, given)
    return profile


@pytest.fixture
def set_clock(monkeypatch):
    def set_clock(day):
        monkeypatch.setattr(backup_folder, "date", type("Clock", (), {"today": lambda: day}))

    return set_clock


def ratings_held(home):
    return [each.holdings.profiles["me"].ratings for each in BackupFolder(home.library).backups()]


def test_a_new_library_never_displaces_the_one_that_went_missing(home, switch, rated):
    for _ in range(2):
        home.library.unlink()
        assert "3 ratings" in Shell()("rate", "--id", 293, 1).stderr
    restore(home.library)
    assert stars(switch()) == THREE


def test_a_library_that_was_given_up_on_purpose_is_not_the_default(home, switch, rated):
    home.library.unlink()
    switch().rate(293, 1)
    restore(home.library, restore(home.library).replaced)
    home.library.unlink()
    restore(home.library)
    assert stars(switch()) == {293: 1}


@pytest.mark.parametrize("wrong", [date(1970, 1, 1), date(2099, 1, 1)])
def test_a_wrong_clock_does_not_decide_which_is_latest(home, switch, rated, set_clock, wrong):
    set_clock(wrong)
    rated.rate(293, 2)
    os.utime(BackupFolder(home.library).best().path, (2**31 - 1, 2**31 - 1))
    set_clock(date.today())
    rated.rate(838, 1)
    home.library.unlink()
    restore(home.library)
    assert stars(switch()) == THREE | {293: 2, 838: 1}


def test_a_week_of_days_is_kept(home, profile, set_clock):
    for day, film in enumerate(FULL[:10], 1):
        set_clock(date(2026, 3, day))
        profile.rate(film[0], 3)
        profile.rate(film[0], 4)
    assert ratings_held(home) == [4, 5, 6, 7, 8, 9, 10]


def test_the_fullest_outlasts_any_number_of_removals(home, profile, set_clock, monkeypatch):
    monkeypatch.setattr(backup_folder, "_MOST_FULLER_KEPT", 2)
    monkeypatch.setattr(backup_folder, "_DAYS_KEPT", 1)
    for film in FULL:
        profile.rate(film[0], 3)
    for day, film in enumerate(FULL, 1):
        set_clock(date(2026, 3, day))
        profile.unrate(film[0])
    held = ratings_held(home)
    assert (held[0], held[-1], len(held)) == (len(FULL), 0, 3)


def test_each_removed_profile_keeps_its_backup(home, switch):
    library, promised = Library(home.library), {}
    for name, film in {"ann": 1, "bob": 6}.items():
        library.add_profile(name)
        switch(profile=name).rate(film, 5)
    for name in ("ann", "bob"):
        promised[name] = library.remove_profile(name)
    restore(home.library, promised["ann"])
    assert stars(switch(profile="ann")) == {1: 5}


def test_a_large_library_is_backed_up_on_closing(home, switch, rated, monkeypatch):
    monkeypatch.setattr(database, "_QUICK_TO_COPY", 0)
    rated.rate(293, 1)
    assert ratings_held(home) == [3]
    rated.ledger.database.close()
    assert ratings_held(home) == [4]


def test_restore_shows_what_each_holds_and_skips_the_damaged(home, switch, rated):
    rated.log(1, date(2020, 1, 1))
    rated.unrate(6)
    *_, latest = BackupFolder(home.library).backups()
    latest.path.write_bytes(latest.path.read_bytes()[:9000])
    listed = Shell().json("restore", "--list")
    assert [(it["damaged"], it["default"]) for it in listed] == [(True, False), (False, True)]
    result = Shell()("restore")
    assert "me: 3 ratings, 1 viewing" in result.stdout
    assert "damaged, so skipped" in result.stdout
    assert stars(switch()) == THREE
    rated.unrate(1)
    Shell()("restore", BackupFolder(home.library).backups()[-2].number)
    assert stars(switch()) == THREE


def test_reused_ids_send_nothing_to_another_film_or_person(home, switch, profile, tmp_path):
    library = Library(home.library)
    shutil.copy(home.library, tmp_path / "early.sqlite3")
    library.add_profile("ann")
    ann, change = switch(profile="ann"), profile.rate(1, 5)

    restore(home.library, tmp_path / "early.sqlite3")
    library.add_profile("bob")
    switch().rate(6, 5)
    with pytest.raises(OutdatedError, match="Toy Story"):
        profile.revert(change)
    with pytest.raises(LibraryError, match="ann has been removed"):
        ann.rate(260, 1)
    ann.set_preference("age", 7)
    bob = switch(profile="bob")
    assert (stars(profile), stars(bob), bob.preferences()) == ({6: 5}, {}, {})
