"""Fetching a release, which is the only thing movierec ever does on the network."""

from pathlib import Path

import pooch  # type: ignore[import-untyped]
import requests

from engine.core.errors import DatasetError, describe_os_error
from engine.core.progress import OnProgress, Progress
from engine.sources.movielens.releases import Release

TIMEOUT = 30.0
"""Seconds that the host may stay silent."""
_CHUNK = 1 << 16


class _Meter:
    """What pooch expects of a progress bar."""

    def __init__(self, release: Release, on_progress: OnProgress) -> None:
        self._release = release
        self._on_progress = on_progress
        self._received = 0

    def update(self, size: int) -> None:
        if self._received > 2 * self._release.size + _CHUNK:
            raise ValueError("far more than the release holds")
        self._received += size
        fraction = min(self._received / self._release.size, 1)
        self._on_progress(Progress(f"Downloading {self._release.name}", fraction))

    def reset(self) -> None:
        self._received = 0

    def close(self) -> None:
        pass


def download(release: Release, folder: Path, on_progress: OnProgress) -> Path:
    """The release's zip in `folder`. One that is there with the right checksum is kept."""
    pooch.get_logger().disabled = True
    meter = _Meter(release, on_progress)
    downloader = pooch.HTTPDownloader(progressbar=meter, chunk_size=_CHUNK, timeout=TIMEOUT)
    folder.mkdir(parents=True, exist_ok=True)
    for leftover in folder.glob("tmp*"):  # from a download that was killed
        leftover.unlink()
    meter.update(0)
    try:
        name = f"{release.name}.zip"
        return Path(pooch.retrieve(release.url, release.sha256, name, folder, None, downloader))
    except (OSError, ValueError) as error:
        raise DatasetError(
            f"Could not download {release.name}. {_cause(error)} Try again, or fetch "
            f"{release.url} by other means and run `movierec data add PATH/{release.name}.zip`."
        ) from error


def _cause(error: Exception) -> str:
    match error:
        case requests.exceptions.SSLError():
            return "The host's certificate has lapsed or cannot be trusted."
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"The host answered with error {status}."
        case requests.exceptions.ChunkedEncodingError():
            return "The transfer was cut short."
        case requests.RequestException():
            return "The host could not be reached, or stopped answering."
        case OSError():
            return describe_os_error(error)
        case _:
            return "What arrived does not match the release's checksum, and was thrown away."
