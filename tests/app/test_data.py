"""Jobs run in real child processes here. Nothing is downloaded."""

import random
import zipfile

import pytest

from engine.core.errors import DatasetError
from engine.sources.movielens.releases import FULL, RELEASES

pytestmark = pytest.mark.usefixtures("regular")
MATRIX, MATRIX_ELSEWHERE = 2571, 7


@pytest.fixture
def tiny_release(tmp_path):
    chance, path = random.Random(0), tmp_path / "tiny.zip"
    titles = {n: f"Film {n} (2001)" for n in range(1, 41)} | {MATRIX_ELSEWHERE: "The Matrix (1999)"}
    ratings = [
        f"{user},{film},{chance.randint(2, 5)},0"
        for user in range(1, 81)
        for film in chance.sample(sorted(titles), 25)
    ]
    with zipfile.ZipFile(path, "w") as archive:
        films = [f"{n},{title},Drama" for n, title in titles.items()]
        archive.writestr("movies.csv", "\n".join(["movieId,title,genres", *films]))
        archive.writestr("ratings.csv", "\n".join(["userId,movieId,rating,timestamp", *ratings]))
    return path


async def test_a_download_shows_its_size_and_terms_and_waits_for_a_yes(open_app, monkeypatch):
    asked = []

    async def in_child(title, work):
        asked.append(title)
        raise DatasetError("The host is down.")

    async with open_app((80, 24)) as robot:
        monkeypatch.setattr(robot.session.jobs, "in_child", in_child)
        await robot.press("d", "down", "enter")
        assert f"{RELEASES[FULL].size / 1e6:.0f} MB" in robot.text()
        assert "research use" in robot.text()
        await robot.press("n")
        assert not asked
        await robot.press("enter", "y")
        await robot.finish_jobs()
        assert asked == [f"Getting {FULL}"]
        assert "The host is down." in robot.notices()
        assert robot.session.dataset.name == "starter"


async def test_add_switch_back_and_remove_with_ratings_following(open_app, workspace, tiny_release):
    async with open_app() as robot:
        await robot.press("d", "a", *str(tiny_release), "enter", "f")
        assert "Reading tiny.zip" in robot.text()
        await robot.rate("matrix", 1)
        assert robot.session.dataset.name == "starter"

        await robot.until(lambda: robot.session.dataset.name == "tiny")
        await robot.press("f")
        assert robot.session.person.ratings == {MATRIX_ELSEWHERE: 1}
        assert {pick.year for pick in robot.rows} == {2001}

        await robot.press("ctrl+x", "d", "home", "enter")
        await robot.finish_jobs()
        assert workspace.datasets.active_name == "starter"
        assert len(robot.session.person.ratings) == 6
        assert robot.session.person.ratings[MATRIX] == 1

        await robot.press("j", "x", "y")
        await robot.finish_jobs()
        assert workspace.datasets.names() == ["starter"]


async def test_a_cancelled_or_broken_file_leaves_the_current_data(open_app, workspace, tmp_path):
    broken = tmp_path / "[red]broken.zip"
    async with open_app() as robot:
        await robot.press("d", "a", *str(broken), "enter")
        assert "There is nothing at" in robot.text()
        broken.write_bytes(b"PK\x03\x04 and no more")
        await robot.press("enter")
        await robot.finish_jobs()
        assert "[red]broken.zip" in robot.notices()
        await robot.press("a", *str(broken), "enter", "ctrl+x")
        assert "Cancelled" in robot.text()
        await robot.press("f")
        assert robot.rows
        assert workspace.datasets.names() == ["starter"]
