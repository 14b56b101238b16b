"""Getting a release from GroupLens, or from its other copy when GroupLens's host fails."""

from pathlib import Path

from engine.core.errors import DatasetError
from engine.core.progress import OnProgress, Progress
from engine.sources.download import FetchError, download, has_checksum, reporting
from engine.sources.movielens.files import release_files
from engine.sources.movielens.layouts import LAYOUTS, RATINGS_LIMIT
from engine.sources.movielens.releases import OtherCopyError, Release


def fetch_release(
    release: Release, folder: Path, on_progress: OnProgress, other_copy: bool = False
) -> Path:
    """The release's zip or folder. With `other_copy`, that is used if GroupLens fails."""
    path, stage = folder / f"{release.name}.zip", f"Downloading {release.name}"
    by_hand = (
        f"Try again, or fetch {release.url} by other means and run "
        f"`movierec data add PATH/{release.name}.zip`."
    )
    try:
        on_bytes = reporting(stage, on_progress)
        download(release.url, path, 2 * release.size, on_bytes, release.checksums)
        return path
    except FetchError as error:
        failure = f"Could not download {release.name}. {error}"
        if not release.copy:
            raise DatasetError(f"{failure} {by_hand}") from error
        if not other_copy:
            raise OtherCopyError(failure, release.copy.offer, by_hand) from error
        on_progress(Progress(stage, 0, f"{error} {release.copy.offer}"))
    files = folder / release.name
    try:
        for name, md5 in release.copy.md5s.items():
            on_bytes = reporting(f"Downloading {name} from the other copy", on_progress)
            url = f"{release.copy.url}/{name}"
            download(url, files / name, RATINGS_LIMIT, on_bytes, [f"md5:{md5}"])
    except FetchError as error:
        raise DatasetError(f"{failure} The other copy failed too. {error} {by_hand}") from error
    return files


def check_zip(release: Release, path: Path) -> None:
    """A browser may unpack a zip, and a person pack it again, so the files inside count too."""
    assert release.copy
    with path.open("rb") as file:
        if has_checksum(file, release.checksums):
            return
    with release_files(path, LAYOUTS) as files:
        for name, md5 in release.copy.md5s.items():
            if name in files and files[name].size <= RATINGS_LIMIT:
                with files[name].open() as file:
                    if has_checksum(file, [f"md5:{md5}"]):
                        continue
            raise DatasetError(
                f"{path} is not GroupLens's {release.name}: its {name} is missing or fails the "
                "checksum. Fetch it again, or give --name NAME to add it as other data."
            )
