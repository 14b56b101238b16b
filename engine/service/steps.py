"""The steps of background jobs. Each runs in a child process, so its imports are made there."""

from pathlib import Path

from engine.core.progress import OnProgress


def parse_active(on_progress: OnProgress) -> None:
    from engine.workspace import Workspace

    Workspace(on_progress=on_progress).datasets.active()


def add(source: Path, on_progress: OnProgress) -> str:
    from engine.workspace import Workspace

    return Workspace().datasets.add(source, on_progress=on_progress).name


def download(release: str, on_progress: OnProgress) -> str:
    from engine.workspace import Workspace

    return Workspace().datasets.download(release, on_progress=on_progress).name


def train(name: str, on_progress: OnProgress) -> None:
    from engine import pipeline
    from engine.workspace import Workspace

    dataset = Workspace(on_progress=on_progress).datasets.open(name)
    pipeline.train(dataset, on_progress=on_progress)


def measure(name: str, by_time: bool, on_progress: OnProgress) -> None:
    from engine.reports import reports
    from engine.workspace import Workspace

    dataset = Workspace(on_progress=on_progress).datasets.open(name)
    make = reports.report_on_time if by_time else reports.further_reports
    make(dataset, on_progress=on_progress)
