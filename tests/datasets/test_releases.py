"""Getting a MovieLens release: from GroupLens, from its other copy, or by hand."""

import hashlib
from dataclasses import replace

import pytest
from click.testing import CliRunner

from engine.core.errors import DatasetError
from engine.sources.movielens.releases import FULL, RELEASES, OtherCopyError
from tests.datasets.conftest import GROUPLENS, OTHER_COPY
from tests.sources.mirror import Answer
from tui.cli.root import movierec


def test_a_release_is_fetched_checked_and_parsed(store, full_release):
    events = []
    assert store.download(FULL, on_progress=events.append).summary.ratings == 3
    fractions = [event.fraction for event in events]
    assert fractions == sorted(fractions)
    assert (events[0].stage, fractions[-1]) == (f"Downloading {FULL}", 1)


def test_finished_stages_are_not_repeated(store, mirror, full_release):
    def cancel(progress):
        if progress.stage == "Reading ratings":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.download(FULL, on_progress=cancel)
    assert not store.has(FULL)
    store.download(FULL)
    assert store.download(FULL, on_progress=cancel).summary.ratings == 3
    assert len(mirror.requests) == 1


@pytest.mark.parametrize("fault", [Answer(503), Answer(200, b"something else")])
def test_the_other_copy_is_offered_and_used_only_after_a_yes(store, mirror, full_release, fault):
    mirror.fail(GROUPLENS, fault)
    with pytest.raises(OtherCopyError, match=f"data add PATH/{FULL}.zip") as failure:
        store.download(FULL)
    assert "huggingface.co" in failure.value.offer
    assert {request.path for request in mirror.requests} == {GROUPLENS}
    assert store.download(FULL, other_copy=True).catalogue.film(7).imdb_id == 123


def test_the_other_copy_is_held_to_the_checksums(store, mirror, full_release):
    mirror.fail(GROUPLENS, Answer(404))
    mirror.files[f"{OTHER_COPY}/ratings.csv"] += b"9,7,0.5,1\r\n"
    with pytest.raises(DatasetError, match=r"other copy failed too.*checksum"):
        store.download(FULL, other_copy=True)
    assert not store.has(FULL)


def test_a_zip_added_by_hand_is_checked(store, make_release, full_release, monkeypatch):
    changed = make_release({"ratings.csv": "userId,movieId,rating\n1,3,2\n"}, f"{FULL}.zip")
    with pytest.raises(DatasetError, match=r"ratings\.csv is missing or fails the checksum"):
        store.add(changed)
    assert not store.has(FULL)
    assert store.add(changed, "mine").summary.ratings == 1
    packed_again = replace(full_release, sha256=hashlib.sha256(b"").hexdigest())
    monkeypatch.setitem(RELEASES, FULL, packed_again)
    assert store.add(make_release(name=f"{FULL}.zip")).summary.ratings == 3


def test_the_command_shows_size_and_terms_and_asks_nothing_of_a_script(mirror, full_release):
    first, again = (CliRunner().invoke(movierec, ["data", "add", FULL]) for _ in range(2))
    assert (first.exit_code, first.stdout) == (0, "")
    assert f"MB from {full_release.url}\n{full_release.terms}" in first.stderr
    assert "already have" in again.stderr
    assert len(mirror.requests) == 1
