import errno
import json
import os
import shutil
import stat
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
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
    assert len(list(second.folder.glob("*.npz"))) == 5


def test_the_same_data_keeps_its_fingerprint(store, make_release):
    assert store.add(make_release()).summary == store.add(make_release(name="b.zip")).summary


@pytest.mark.parametrize("failing_write", range(7))
def test_a_full_disk_at_any_write_leaves_the_old_data(
    store, home, make_release, monkeypatch, failing_write
):
    store.add(make_release(), "kept")
    before, writes = files_of(home), iter(range(99))

    def fsync(descriptor):
        if stat.S_ISREG(os.fstat(descriptor).st_mode) and next(writes) == failing_write:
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


def test_items_are_the_rated_films_and_times_are_kept_as_days(store, make_release):
    rows = "userId,movieId,rating,timestamp\n5,7,4,864000\n2,9,1,0\n2,7,2,86400\n2,7,5,172800\n"
    dataset = store.add(make_release({"ratings.csv": rows}))
    ratings = dataset.read_ratings(with_days=True)
    assert (ratings.items.tolist(), ratings.days.tolist()) == ([0, 1, 0], [2, 0, 10])
    assert dataset.read_ratings().days is None
    assert (dataset.items.movie_ids.tolist(), dataset.items.positions.tolist()) == ([7, 9], [1, 2])
    assert [dataset.catalogue.film_at(at).rating_count for at in range(3)] == [0, 2, 1]


def test_a_changed_title_keeps_the_fingerprint(store, make_release):
    first = store.add(make_release())
    films = "movieId,title,genres\n1,New,Drama\n3,Port,Drama\n7,Tea,Drama\n"
    second = store.add(make_release({"movies.csv": films}, "other"))
    assert second.summary.fingerprint == first.summary.fingerprint
    assert second.catalogue.version != first.catalogue.version


def test_a_served_data_set_holds_none_of_its_files(store, make_release):
    dataset = store.add(make_release())
    assert dataset.search.find("cafe")[0].rating_count == 2
    served = dataset.read_ratings(), dataset.read_first_ratings(1)
    if os.name != "nt":  # where the removal itself would fail
        process = psutil.Process()
        held = [*process.open_files(), *getattr(process, "memory_maps", list)()]
        assert not [file for file in held if str(dataset.folder) in file.path]
    store.remove("small")
    assert (served[0].stars.tolist(), dataset.catalogue.film(7).title) == ([1, 5, 4], "The Café")


@pytest.mark.parametrize("file", ["summary.json", "source.json"])
def test_a_passing_reader_stops_no_replacement_or_removal(store, make_release, file):
    folder = store.add(make_release()).folder
    other = make_release(OTHER_RATINGS, "other.zip")
    for change in (lambda: store.add(other, "small"), lambda: store.remove("small")):
        threading.Timer(1, (folder / file).open("rb").close).start()
        change()
    assert not folder.exists()


@pytest.mark.parametrize("source_is", ["there", "gone", "changed"])
def test_a_data_set_of_the_first_release_still_opens(store, home, make_release, source_is):
    source = make_release(OTHER_RATINGS if source_is == "changed" else ())
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(home.datasets / "old")
    (home.datasets / "old" / "source.json").write_text(json.dumps(str(source)))
    if source_is == "gone":
        shutil.rmtree(source)
    dataset = store.open("old")
    film = dataset.search.find("kaffee")[0]
    assert (film.label, film.imdb_id, film.mean_stars) == ("The Café (1999)", 123, 4.5)
    assert (film.genres, film.tags[0]) == (("Children", "Comedy"), "warm, funny")
    assert dataset.read_ratings().stars.tolist() == [1, 5, 4]
    assert store.is_ready("old")
