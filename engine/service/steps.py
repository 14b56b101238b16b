"""The steps of background jobs. Each runs in a child process, so its imports are made there."""

from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.home import Home
from engine.core.progress import OnProgress, ignore_progress
from engine.sources.movielens.releases import FULL, OtherCopyError

if TYPE_CHECKING:
    from engine.datasets.store import DatasetStore


def _datasets(on_progress: OnProgress = ignore_progress) -> "DatasetStore":
    from engine.datasets.store import DatasetStore

    return DatasetStore(Home.locate(), on_progress)


def parse_active(on_progress: OnProgress) -> None:
    _datasets(on_progress).active()


def add(source: Path, on_progress: OnProgress) -> str:
    return _datasets().add(source, on_progress=on_progress).name


def download(release: str, on_progress: OnProgress) -> str:
    return _datasets().download(release, on_progress=on_progress).name


def train(name: str, on_progress: OnProgress) -> None:
    from engine import pipeline

    dataset = _datasets(on_progress).open(name)
    pipeline.train(dataset, on_progress=on_progress)


def measure(name: str, by_time: bool, on_progress: OnProgress) -> None:
    from engine.reports import reports

    dataset = _datasets(on_progress).open(name)
    make = reports.report_on_time if by_time else reports.further_reports
    make(dataset, on_progress=on_progress)


def fetch_facts(on_progress: OnProgress) -> None:
    from engine.updating import update

    update(Home.locate(), ratings=False, on_progress=on_progress)


def fetch_ratings(other_copy: bool, on_progress: OnProgress) -> tuple[str, str] | None:
    """Gives the failure and the offer, if the other copy is needed and was not agreed to."""
    try:
        _datasets().download(FULL, on_progress=on_progress, other_copy=other_copy)
    except OtherCopyError as error:
        return error.failure, error.offer
    return None
