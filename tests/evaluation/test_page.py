import asyncio
import math
import re
import shutil
from contextlib import closing

import pytest

from engine import Recommender
from engine.evaluation.figures import LIKE_FIGURES, STAR_FIGURES, list_figures
from engine.evaluation.report import read_report
from engine.reports.personal import cross_validate
from engine.reports.reports import read_further_reports, read_time_report
from engine.service import jobs, models
from engine.service.session import Session
from engine.training.history import EpochRecord, TrainingHistory
from engine.training.status import TrainingRun, served_run
from engine.workspace import Workspace
from tests.app.conftest import SameProcess
from tests.app.robot import launch
from tests.evaluation.conftest import install, write_release
from tui import findings, scores
from tui.screens.models.screen import VIEWS

SMALL, LARGE = (80, 24), (200, 50)
RATINGS = {film: 4.5 if film % 2 else 1.5 for film in range(1, 13)} | {11: 0.5}


@pytest.fixture(autouse=True)
def models_nearby(monkeypatch):
    monkeypatch.setattr(models, "Child", SameProcess)
    monkeypatch.setattr(jobs, "Child", InAThread)


class InAThread:
    """Stands in for a job's child process, which takes seconds to start."""

    async def call(self, function, on_progress):
        return await asyncio.to_thread(function, on_progress=lambda progress: None)

    async def close(self):
        pass


def rate(ratings):
    with closing(Workspace()) as workspace:
        for film, stars in ratings.items():
            workspace.profile.rate(film, stars)


async def show(robot, view):
    await robot.press("m")
    while not isinstance(robot.app.page.view, VIEWS[view]):
        await robot.press("right")
    await robot.pilot.pause()


def words(robot):
    """The screen's text, with wrapped sentences joined again."""
    return " ".join(robot.text().replace("│", " ").split())


def has_lines(robot):
    return sum("\u2801" <= sign <= "\u28ff" for sign in robot.text()) > 5


async def test_the_smallest_terminal_holds_every_figure_with_its_interval(dataset):
    report = read_report(dataset)
    async with launch(SMALL) as robot:
        await show(robot, "Scores")
        figures = (*list_figures(), *STAR_FIGURES, *LIKE_FIGURES)
        for figure in figures:
            for name in report.models:
                assert scores.score(report, name, figure) in robot.text()
            assert not re.search(r"[\d%a-z] [≈✓]\d", robot.text()), "columns run together"
            await robot.press("down")
        for expected in (report.split, scores.MARKS, "s on cpu", "NDCG is how well a top 10"):
            assert expected in words(robot)
        await robot.press("n", "down")
        assert "Precision is the share of a top 20" in words(robot)
        assert f"{report.models['cosine']['recall_at_20']:.3f}" in robot.text()


@pytest.mark.parametrize("size", [SMALL, LARGE])
@pytest.mark.parametrize("view", ["Training", "Likes", "Cold start"])
async def test_every_plot_is_drawn_with_its_sentence_and_split(dataset, view, size):
    async with launch(size) as robot:
        await show(robot, view)
        waiting = {chart.title: chart for chart in robot.app.page.view.charts}
        assert len(waiting) >= 3
        for _ in range(len(waiting)):
            for chart in [chart for title, chart in waiting.items() if title in robot.text()]:
                assert has_lines(robot)
                assert chart.split in words(robot)
                assert size == LARGE or chart.sentence in words(robot)
                assert all(f"{t.letter}─{t.label}" in robot.text() for t in chart.traces)
                del waiting[chart.title]
            await robot.press("down")
            await robot.pilot.pause()
        assert not waiting


async def test_you_are_here_moves_with_each_rating(dataset):
    def place(robot):
        return robot.lines()[8].index("│", 1)

    rate({1: 5, 2: 1})
    async with launch(SMALL) as robot:
        await show(robot, "Cold start")
        assert "You are here, at the upright line, with 2 ratings." in words(robot)
        before = place(robot)
        await robot.rate("film 33", 4)
        await show(robot, "Cold start")
        assert "with 3 ratings." in words(robot)
        assert place(robot) > before


async def test_for_me_waits_for_enough_ratings_and_then_shows_each_models_misses(dataset):
    rate(dict(list(RATINGS.items())[:9]))
    async with launch(SMALL) as robot:
        await show(robot, "For me")
        assert "Rate 1 more film" in robot.text()
        rate(RATINGS)
        await robot.session.poll()
        await robot.settle()
        errors = cross_validate(Recommender.open(dataset), RATINGS)
        assert all(
            scores.with_error(error.rmse, error.interval) in robot.text() for error in errors
        )
        assert "Your 12 ratings in 5 parts" in words(robot)
        await robot.press("down")
        assert "Worst misses: Matrix factorisation" in robot.text()
        await robot.press("tab")
        assert robot.rows == errors[1].misses
        assert robot.rows[0].film.movie_id == 11


async def test_the_data_has_its_counts_and_my_row(dataset):
    top, second = dataset.items.movie_ids[
        (-dataset.items.statistics.counts).argsort(kind="stable")[:2]
    ]
    rate({int(top): 5, int(second): 1})
    async with launch(SMALL) as robot:
        await show(robot, "The data")
        ratings = dataset.summary.ratings
        assert f"120 users · 80 films · {ratings:,} ratings" in robot.text()
        assert f"density {ratings / 9600:.2%}" in robot.text()
        assert "▶ You   █░···" in robot.text()


async def test_before_training_each_view_says_what_to_do_and_curves_grow_live(dataset, monkeypatch):
    shutil.rmtree(dataset.models_folder)
    monkeypatch.setattr(Session, "train", lambda session: None)
    rate(RATINGS)
    async with launch(SMALL) as robot:
        for view in VIEWS:
            await show(robot, view)
            assert ("Press R to train" in robot.text()) == (view != "The data")
        robot.session.jobs.start(asyncio.Event().wait)
        await show(robot, "Training")
        assert "as soon as the first epoch ends" in robot.text()
        history, path = TrainingHistory(), TrainingRun.new(dataset).history
        for model, title in (("mf", "Matrix factorisation"), ("ncf", "NCF")):
            for epoch, loss in enumerate((3, 2, math.nan, math.inf, 1), 1):
                history.curves.setdefault(model, []).append(
                    EpochRecord(epoch, loss, loss, 0.9, 0.3)
                )
                history.write(path)
                robot.app.session_progressed()
                await robot.pilot.pause()
                assert f"{title}: loss by epoch" in robot.text()
                assert has_lines(robot) == (epoch > 1)


async def test_a_damaged_report_is_made_again(dataset):
    report = read_report(dataset)
    served_run(dataset).report.write_text("{")
    async with launch(SMALL) as robot:
        await show(robot, "Scores")
        assert "report was damaged" in robot.notices()
        await robot.finish_jobs()
        assert report.split in words(robot)


@pytest.mark.parametrize("tiny", [False, True], ids=["usual data", "the least data"])
async def test_no_size_or_theme_breaks_a_view(dataset, home, tmp_path, tiny):
    if tiny:
        install(home, write_release(tmp_path / "tiny", users=6, films=14))
    rate(RATINGS)
    async with launch((1, 1)) as robot:
        for view in VIEWS:
            await show(robot, view)
            for size in (LARGE, (200, 9), (30, 14), (9, 50), (2, 2), (26, 17), SMALL):
                await robot.resize(*size)
                await robot.press("up", "ctrl+t")
            await robot.pilot.pause()
            assert has_lines(robot) or view not in ("Training", "Likes")
            assert view in robot.text()


async def test_discovery_is_measured_when_first_shown_and_time_when_asked_for(dated):
    async with launch(LARGE) as robot:
        await show(robot, "For me")
        assert not robot.session.jobs.busy
        assert read_further_reports(dated) is None
        await show(robot, "Discovery")
        await robot.finish_jobs()
        for finding in findings.of_further(read_further_reports(dated)):
            assert finding.words in words(robot)
            for name in finding.report.models:
                cells = (scores.score(finding.report, name, each) for each in finding.figures)
                assert " ".join(" ".join(cells).split()) in words(robot)
        assert "Press Enter to train on the earlier" in words(robot)
        assert read_time_report(dated) is None
        await robot.press("enter")
        await robot.finish_jobs()
        by_time = read_time_report(dated)
        assert findings.of_time(by_time).words in words(robot)
        await robot.press("enter")
        assert not robot.session.jobs.busy
        await robot.resize(*SMALL)
        await robot.press(*["down"] * 5)
        await robot.until(lambda: scores.MARKS in robot.text())


async def test_cancelled_measuring_waits_for_enter_and_missing_times_are_explained(
    dataset, monkeypatch
):
    async with launch(SMALL) as robot:
        with monkeypatch.context() as patch:
            patch.setattr(InAThread, "call", lambda *_: asyncio.Event().wait())
            await show(robot, "Discovery")
            assert "This is done once" in robot.text()
            await robot.session.jobs.cancel()
            await robot.until(lambda: "Press Enter to measure them" in robot.text())
        assert not robot.session.jobs.busy
        await robot.press("enter")
        await robot.finish_jobs()
        assert "Films without ratings are not measured" in words(robot)
        await robot.press("enter")
        await robot.finish_jobs()
        assert "have no times" in robot.notices()
