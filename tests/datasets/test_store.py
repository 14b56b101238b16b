import errno
import os
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.core.errors import DatasetError, InputError, MovierecError
from engine.datasets.store import DatasetStore
from engine.sources.movielens import reader

OTHER_RATINGS = {"ratings.csv": "userId,movieId,rating\n1,3,2\n"}


def files_of(home):
    return {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}


def test_add_use_and_remove(store, make_release):
    source = make_release(name="My films!.zip")
    assert store.add(source).name == "My-films"
    assert store.active_name == "starter"
    store.use("My-films")
    assert store.active().summary.ratings == 3
    rows = {row.name: (row.installed, row.active) for row in store.listing()}
    assert (rows["My-films"], rows["ml-32m"]) == ((True, True), (False, False))
    store.remove("My-films")
    assert (store.names(), store.active_name) == (["starter"], "starter")
    assert source.exists()


def test_a_broken_zip_changes_nothing(store, home, make_release):
    store.add(make_release(), "kept")
    before, broken = files_of(home), make_release(OTHER_RATINGS, "broken.zip")
    broken.write_bytes(broken.read_bytes()[:-30])
    for name in ("kept", "new"):
        with pytest.raises(MovierecError, match=r"broken\.zip is damaged"):
            store.add(broken, name)
    assert files_of(home) == before


def test_other_data_is_replaced_only_by_name(store, make_release):
    first = store.add(make_release())
    other = make_release(OTHER_RATINGS, "small.zip")
    with pytest.raises(InputError, match="already a data set named small"):
        store.add(other)
    second = store.add(other, "small")
    assert second.summary.fingerprint != first.summary.fingerprint
    assert len(list(second.folder.glob("*.npz"))) == 3


def test_the_same_data_keeps_its_fingerprint(store, make_release):
    assert store.add(make_release()).summary == store.add(make_release(name="b.zip")).summary


@pytest.mark.parametrize("failing_write", range(5))
def test_a_full_disk_at_any_write_leaves_the_old_data(
    store, home, make_release, monkeypatch, failing_write
):
    store.add(make_release(), "kept")
    before, writes = files_of(home), iter(range(99))

    def fsync(descriptor):
        if next(writes) == failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        store.add(make_release(OTHER_RATINGS, "other"), "kept")
    assert files_of(home).keys() == before.keys()
    assert len(store.open("kept").read_ratings().stars) == 3


@pytest.mark.parametrize("victim", ["catalogue-*", "search-*", "ratings-*", "summary.json"])
def test_a_truncated_data_set_is_rebuilt_with_a_message(store, home, make_release, victim):
    dataset, events = store.add(make_release()), []
    (path,) = dataset.folder.glob(victim)
    path.write_bytes(path.read_bytes()[:40])
    assert not store.is_ready("small")
    rebuilt = DatasetStore(home, events.append).open("small")
    assert rebuilt.summary == dataset.summary
    assert rebuilt.search.find("cafe")[0].movie_id == 7
    assert "Rebuilding" in events[0].notice


def test_damage_of_the_same_size_is_mended_by_the_next_start(store, make_release):
    (path,) = store.add(make_release()).folder.glob("ratings-*")
    path.write_bytes(bytes(path.stat().st_size))
    with pytest.raises(DatasetError, match="Start movierec again"):
        store.open("small").read_ratings()
    assert len(store.open("small").read_ratings().stars) == 3


def test_damage_with_the_source_gone_says_what_to_do(store, make_release):
    source = make_release()
    next(store.add(source).folder.glob("*.npz")).unlink()
    shutil.rmtree(source)
    with pytest.raises(DatasetError, match="data add PATH --name small"):
        store.open("small")


def test_first_runs_at_once_parse_the_starter_once(home, monkeypatch):
    parsed, read_release = [], reader.read_release
    monkeypatch.setattr(
        reader, "read_release", lambda *args: parsed.append(args) or read_release(*args)
    )
    with ThreadPoolExecutor(3) as pool:
        counts = list(pool.map(lambda _: DatasetStore(home).active().summary.ratings, range(3)))
    assert (counts, len(parsed)) == ([100_004] * 3, 1)


@pytest.mark.parametrize(
    "name", ["..", "../out", "a/../..", "a\\b", "/", "", ".active", "a\n", "x" * 300, "Starter"]
)
def test_names_stay_inside_the_data_directory(store, home, make_release, name):
    source = make_release()
    store.add(source)
    before = files_of(home)
    for action in (lambda name: store.add(source, name), store.use, store.remove):
        with pytest.raises(MovierecError):
            action(name)
    assert files_of(home) == before


def test_paths_in_a_zip_are_never_written(store, tmp_path, make_release):
    source = make_release(name="small.zip")
    with zipfile.ZipFile(source, "a") as archive:
        archive.writestr("../../escaped.txt", "text")
    assert store.add(source).summary.ratings == 3
    assert not list(tmp_path.rglob("escaped.txt"))


def test_progress_rises_to_the_end(store, make_release):
    events = []
    store.add(make_release(), on_progress=events.append)
    fractions = [event.fraction for event in events]
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)


def test_a_damaged_choice_falls_back_to_the_starter_with_a_message(store, home, make_release):
    store.use(store.add(make_release()).name)
    (home.datasets / ".active").write_text('"sm')
    events = []
    assert DatasetStore(home, events.append).active().name == "starter"
    assert "movierec data use" in events[0].notice


def test_a_long_table_reports_progress_while_it_is_read(store, tmp_path):
    rows = (f"{row // 50},Film {row % 50},4\n" for row in range(50_000))
    (tmp_path / "long.csv").write_text("user,film,rating\n" + "".join(rows))
    events = []
    store.add(tmp_path / "long.csv", on_progress=events.append)
    fractions = [event.fraction for event in events]
    assert fractions == sorted(fractions)
    assert sum(0.1 < fraction < 0.7 for fraction in fractions) == 2
