"""The files of a release, in a zip or a folder alike. Nothing is ever unpacked to disk."""

import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from engine.core.errors import DatasetError
from engine.tabular.files import check_size, unpacking


@dataclass(frozen=True)
class SourceFile:
    name: str
    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, path: Path) -> "SourceFile":
        return cls(path.name, path.stat().st_size, lambda: path.open("rb"))

    def read(self) -> bytes:
        check_size(self.name, self.size)
        with self.open() as file:
            return file.read()


Folder = dict[str, SourceFile]
"""By lower-case name."""


def files_in(folder: Path) -> Folder:
    return {path.name.lower(): SourceFile.at(path) for path in folder.iterdir() if path.is_file()}


@contextmanager
def release_files(source: Path, markers: Collection[str]) -> Iterator[Folder]:
    """The files beside the one named in `markers`, at the top of `source` or further in."""
    if source.is_dir():
        found = [*source.glob("*"), *source.glob("*/*")]
        paths = [path.relative_to(source).as_posix() for path in found]
        yield files_in(source / _release_folder(source, paths, markers))
        return
    with unpacking(source.name), zipfile.ZipFile(source) as archive:
        members = {PurePosixPath(m.filename.replace("\\", "/")): m for m in archive.infolist()}
        folder = _release_folder(source, list(map(str, members)), markers)
        yield {
            path.name.lower(): SourceFile(
                path.name, member.file_size, partial(archive.open, member)
            )
            for path, member in members.items()
            if path.parent == folder
        }


def _release_folder(source: Path, paths: list[str], markers: Collection[str]) -> PurePosixPath:
    folders = {path.parent for path in map(PurePosixPath, paths) if path.name.lower() in markers}
    if PurePosixPath() in folders:
        return PurePosixPath()
    if len(folders) > 1:
        raise DatasetError(f"{source} holds several data sets. Give the folder of one.")
    if not folders:
        raise DatasetError(
            f"{source} is not a MovieLens release: it holds none of {', '.join(markers)}. "
            "Give a release's zip or folder, or a table of user, film and rating."
        )
    return folders.pop()
