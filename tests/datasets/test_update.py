"""`movierec update`, and the catalogue that it makes."""

import errno
import gzip
import json
import os
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, timedelta

import pytest
from click.testing import CliRunner

from engine import updating
from engine.datasets.facts import FactStore
from engine.sources import imdb
from engine.sources.movielens.releases import FULL
from engine.updating import Offer, UpdateError
from tests.datasets.conftest import GROUPLENS
from tests.sources.mirror import (
    BASICS,
    QLEVER,
    RATINGS,
    TITLES,
    WIKIMEDIA,
    WIKIPEDIA,
    YEAR,
    Answer,
    imdb_files,
)
from tui.cli.root import movierec

NEW = 120_000_001
LATER = TITLES | {20_000_003: ("movie", "Later", "Later", YEAR, 80, "Drama", 7.0, 900)}


@pytest.fixture(autouse=True)
def small(store, make_release):
    store.use(store.add(make_release()).name)


@pytest.fixture
def update(home, mirror, store):
    def update():
        updating.update(home, ratings=False)
        return store.active().catalogue

    return update


@pytest.fixture
def trained(monkeypatch):
    from engine import pipeline

    names = []
    monkeypatch.setattr(pipeline, "train", lambda dataset, **options: names.append(dataset.name))
    return names


def run(*words):
    return CliRunner().invoke(movierec, words)


def break_wikidata(mirror):
    mirror.fail(QLEVER, Answer(503))
    mirror.fail(WIKIMEDIA, Answer(403))


def test_imdbs_films_with_enough_votes_join_the_data_sets(update):
    catalogue = update()
    assert catalogue.movie_ids.tolist() == [3, 7, 9, 100_000_500, 100_000_504, NEW, NEW + 1]
    assert catalogue.titles[3:5] == ['"Open Quote', "NA"]
    assert catalogue.is_film.tolist() == [False, *[True] * 6]
    assert list(catalogue.non_films.titles) == ["Lanterns"]
    assert catalogue.film(100_000_504).genres == ("Children",)
    assert catalogue.fame.argmax() == catalogue.position(NEW)


def test_a_new_film_has_every_fact(update, store):
    film = update().film(NEW)
    assert (film.label, film.original_title) == (f"Glass Tide ({YEAR})", "Marea de vidrio")
    assert (film.minutes, film.imdb_rating, film.votes, film.tmdb_id) == (95, 7.1, 50_000, 77)
    assert film.directors == film.writers == ("Director Ö",)
    assert (film.languages, film.countries, film.age_ratings) == (("Spanish",), ("Mexico",), ("R",))
    assert (film.subgenres, film.companies) == (("folk horror",), ("A Studio",))
    assert (film.rating_count, film.article) == (0, "Glass Tide")
    for name in ("glass tide", "marea de vidrio", "glasflut"):
        assert store.active().search.find(name)[0] == film


def test_a_rated_film_keeps_its_own_and_gains_facts(update):
    catalogue = update()
    film = catalogue.film(7)
    assert (film.title, film.original_title, film.tmdb_id) == ("The Café", "Der Kaffee", 45)
    assert (film.rating_count, film.tags[0], film.series) == (2, "warm, funny", ("Cafés",))
    assert film.cast == ("Star Actor", "Voice Actor", 'Minor, "Actor"\ufffd[2J')
    assert film.main_genres == ("Comedy", "Music", "Children")
    directed = catalogue.facts["directors"].films_with([0])
    assert catalogue.movie_ids[directed].tolist() == [7, NEW]


def test_without_an_article_imdbs_title_leads_and_a_label_never_does(update, mirror):
    mirror.graph = mirror.graph.replace("The Café (1999 film)", "Vandalised")
    film = update().film(7)
    assert (film.title, film.other_titles[0]) == ("Der Kaffee", "The Café")


def test_facts_serve_a_data_set_without_ids_and_add_no_film_twice(update, store, make_release):
    update()
    catalogue = store.add(make_release({"links.csv": None}, "bare")).catalogue
    assert catalogue.film(7).directors == ("Director Ö",)
    assert 100_000_123 not in catalogue


def test_a_film_whose_release_slipped_has_the_year_that_it_came_out(update, mirror):
    mirror.files |= imdb_files(TITLES | {123: (*TITLES[123][:3], 2001, *TITLES[123][4:])})
    assert update().film(7).year == 2001


@pytest.mark.parametrize("twin", ["", "8,Glass Tide ({}),Horror\n"])
def test_a_film_whose_imdb_id_was_retired_is_not_listed_twice(update, store, make_release, twin):
    update()
    films = f"movieId,title,genres\n3,Other,Drama\n7,Glass Tide ({YEAR}),Horror\n"
    links = "movieId,imdbId,tmdbId\n7,999,\n" + "8,20000001,\n" * bool(twin)
    release = make_release({"movies.csv": films + twin.format(YEAR), "links.csv": links}, "stale")
    catalogue = store.add(release).catalogue
    main_entries = catalogue.main_entries[catalogue.imdb_ids == 20_000_001]
    assert set(catalogue.movie_ids[main_entries].tolist()) == {7}
    assert catalogue.film(7).directors == ("Director Ö",)


def test_an_old_releases_spelling_is_linked_through_the_starter(
    update, store, mirror, make_release
):
    monkeys = ("movie", "12 Monkeys", "12 Monkeys", 1995, 129, "Sci-Fi", 8.0, 600_000)
    mirror.files |= imdb_files(TITLES | {114_746: monkeys})
    update()
    films = "movieId,title,genres\n7,Twelve Monkeys (1995),Drama\n32,Other (1995),Drama\n"
    catalogue = store.add(make_release({"links.csv": None, "movies.csv": films}, "bare")).catalogue
    assert (catalogue.film(7).minutes, catalogue.film(32).minutes) == (129, None)


def test_a_data_set_that_was_not_active_takes_the_facts_in_when_opened(update, store, make_release):
    store.add(make_release(name="other.zip"), "other")
    update()
    assert not store.is_ready("other")
    assert NEW in store.open("other").catalogue


def test_a_refresh_skips_what_is_unchanged_and_keeps_the_fingerprint(update, store, mirror):
    before = store.active()
    version = update().version
    assert before.has_changed()
    assert store.active().summary == before.summary
    served = store.active()
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(imdb, "read_titles")
        assert update().version == version
    assert all("If-None-Match" in mirror.asked(file)[1].headers for file in (BASICS, RATINGS))
    assert not served.has_changed()
    assert NEW in served.catalogue
    mirror.files |= imdb_files(LATER)
    assert NEW + 2 in update()
    assert served.search.find("glass")[0].movie_id == NEW, "an open app goes on with what it has"


def test_rows_as_imdb_really_has_them(update, mirror):
    extra = {
        BASICS: "tt0000500\tmovie\tRepeat\tRepeat\t0\t1950\t\\N\t1\t\\N\n"
        "tt0000600\tmovie\tNot rated yet\tx\t0\t1950\t\\N\t1\t\\N\n"
        "tt0000601\tmovie\tAdult\tAdult\t1\t1950\t\\N\t1\tAdult\n"
        "tt0000602\tmovie\tShort row\n",
        RATINGS: "tt0000601\t5\t900\ntt0000602\t5\t900\ntt0000603\t5\t900\ntt0000500\t6\t100",
    }
    for path, rows in extra.items():
        mirror.files[path] += gzip.compress(rows.encode())
    assert len(update()) == 7


@pytest.mark.parametrize(
    "fault",
    [
        Answer(503),
        Answer(200, b"<html>Sign in</html>"),
        Answer(200, gzip.compress(b"id\tname\ntt0000123\tA\n")),
        lambda request, right: Answer(200, imdb_files(LATER)[BASICS][:-20]),
        Answer(200, imdb_files({})[BASICS]),
    ],
    ids=["down", "portal", "other columns", "cut", "empty"],
)
def test_wikidata_serves_without_imdb_and_the_next_update_mends(update, store, mirror, fault):
    mirror.fail(BASICS, fault)
    with pytest.raises(UpdateError, match=r"(?s)Missing: IMDb.*movierec update"):
        update()
    catalogue = store.active().catalogue
    assert (catalogue.has_facts, catalogue.film(7).directors) == (False, ("Director Ö",))
    mirror.faults.clear()
    assert NEW in update()


def test_imdb_serves_without_wikidata_which_is_given_up_on_soon(update, store, mirror):
    break_wikidata(mirror)
    with pytest.raises(UpdateError, match="Missing: Wikidata"):
        update()
    assert store.active().catalogue.film(NEW).minutes == 95
    assert len(mirror.asked(WIKIMEDIA)) == 2


def test_one_failed_property_is_named_and_alone_asked_for_again(update, store, mirror):
    for endpoint in (QLEVER, WIKIMEDIA):
        mirror.fail(
            endpoint, lambda ask, right: Answer(400) if "P58" in ask.form["query"] else right
        )
    with pytest.raises(UpdateError, match=r"leaves out the writers\."):
        update()
    assert store.active().catalogue.film(NEW).companies
    mirror.faults.clear()
    mirror.requests.clear()
    assert update().film(NEW).writers
    assert len(mirror.asked(QLEVER)) == 1


def test_a_failed_refresh_keeps_the_old_facts(update, store, mirror):
    version = update().version
    mirror.fail(RATINGS, Answer(200, b"<html>"))
    mirror.graph = ""
    with pytest.raises(UpdateError, match="empty"):
        update()
    assert store.active().catalogue.version == version


@pytest.mark.parametrize("victim", ["imdb.npz", "directors.npz", "tables.json", "published"])
def test_damaged_facts_are_mended_by_the_next_update(update, home, store, make_release, victim):
    update()
    (FactStore(home).folder / victim).write_bytes(b"{")
    store.add(make_release(name="other.zip"), "other")
    assert update().film(NEW).directors == store.open("other").catalogue.film(NEW).directors != ()


def test_a_full_disk_at_any_write_leaves_a_working_catalogue(update, store, mirror, monkeypatch):
    update()
    break_wikidata(mirror)
    sync, failures = os.fsync, 0
    for room in range(30):
        votes = 60_000 + room
        mirror.files |= imdb_files(TITLES | {20_000_001: (*TITLES[20_000_001][:-1], votes)})
        writes = iter(range(999))

        def fsync(descriptor, writes=writes, room=room):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")
            sync(descriptor)

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            with pytest.raises(UpdateError) as failure:
                update()
            assert store.active().search.find("glass")[0].directors
        if "disk is full" not in str(failure.value):
            break
        failures += 1
    assert failures > 5
    assert store.active().catalogue.film(NEW).votes == votes


@pytest.mark.parametrize("path", [BASICS, QLEVER])
def test_a_killed_update_leaves_a_working_catalogue(update, store, mirror, path):
    reached = threading.Event()

    def stall(request, right):
        reached.set()
        return replace(right, sent=10) if mirror.finished.wait() else right

    mirror.fail(path, stall, times=1)
    command = [sys.executable, "-m", "tui.cli", "update", "--facts-only", "--yes"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as rival:
        assert reached.wait(120)
        assert (NEW in store.active().catalogue) == (path == QLEVER), "it serves meanwhile"
        rival.kill()
    assert store.active().search.find("cafe")[0].movie_id == 7
    assert update().film(NEW).directors


def test_updates_at_once_take_turns(update):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: update(), range(2))
    assert first.film(NEW).minutes == second.film(NEW).minutes == 95


def test_nothing_is_fetched_unasked(mirror):
    result = run("update")
    assert (result.exit_code, mirror.requests) == (1, [])
    for words in ("540 MB", "min", "non-commercial", "research use", "CC0", "--yes"):
        assert words in result.stderr


def test_the_whole_update_trains_and_switches(store, mirror, full_release, trained):
    result = run("update", "--yes")
    assert (result.exit_code, result.stdout, trained[-1]) == (0, "", FULL)
    assert (store.active_name, NEW in store.active().catalogue) == (FULL, True)


def test_the_ratings_arrive_without_the_facts_and_from_the_other_copy(
    store, mirror, full_release, trained
):
    break_wikidata(mirror)
    for path in (RATINGS, GROUPLENS):
        mirror.fail(path, Answer(404))
    result = run("update", "--yes")
    assert (result.exit_code, result.stderr.count("Missing:"), store.active_name) == (1, 2, FULL)


def test_a_refresh_is_due_after_a_month(update, home):
    assert Offer.at(home).fetched_on is None
    update()
    offer = Offer.at(home)
    assert (offer.age, offer.is_stale) == ("fetched today", False)
    assert replace(offer, fetched_on=date.today() - timedelta(31)).is_stale


def test_show(update, mirror):
    assert "movierec update" in run("show", "--id", "7").stderr
    update()
    shown = json.loads(run("show", "--id", str(NEW), "--json").stdout)
    assert (shown["minutes"], shown["countries"], shown["lead"]) == (95, ["Mexico"], None)
    assert not mirror.asked(WIKIPEDIA)
    run("show", "--id", str(NEW), "--about")
    page = run("show", "glass tide", str(YEAR)).stdout
    for fact in ("Director Ö", "95 min", "[/] the sea", "wiki/Glass_Tide", "courtesy of IMDb"):
        assert fact in page
    assert "\x1b" not in page


def test_a_refresh_places_new_films_and_retrains_nothing(update, store, mirror, make_release):
    from engine import Recommender, pipeline

    chance = random.Random(0)
    films = "movieId,title,genres\n" + "".join(f"{n},Film {n} (2001),Drama\n" for n in range(1, 41))
    ratings = "userId,movieId,rating\n" + "".join(
        f"{user},{film},{chance.randint(2, 5)}\n"
        for user in range(80)
        for film in chance.sample(range(1, 41), 25)
    )
    dataset = store.add(make_release({"movies.csv": films, "ratings.csv": ratings}), "small")
    pipeline.train(dataset, device="cpu")
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(pipeline, "Trainer")
        update()
        mirror.files |= imdb_files(LATER)
        update()
        (stars,) = Recommender.open().predict({7: 5.0, NEW: 4.0}, [NEW + 2])
    assert 0.5 <= stars <= 5
