"""One parsed data set on disk."""

import hashlib
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.search.search import Search, build_index
from engine.core.errors import DatasetError
from engine.core.storage import (
    Arrays,
    read_array_start,
    read_arrays,
    remove_partial_files,
    write_arrays,
    write_text,
)
from engine.interactions.ratings import Ratings

SUMMARY_FILE = "summary.json"
_PARTS = ("catalogue", "search", "ratings")
FORMAT_VERSION = 1
"""Raise it when parsing or indexing changes, and every data set is parsed again."""


class UnusableError(DatasetError):
    """A folder whose data set has to be parsed, or parsed again."""


@dataclass(frozen=True)
class Summary:
    fingerprint: str
    """Changes whenever the films or ratings do."""
    users: int
    films: int
    ratings: int


def _part_path(folder: Path, part: str, summary: Summary) -> Path:
    return folder / f"{part}-{summary.fingerprint}.npz"


def _remove_unused_parts(folder: Path) -> None:
    """Those of the data that was replaced, or of a write that did not finish."""
    remove_partial_files(folder)
    parts = {path for part in _PARTS for path in folder.glob(f"{part}-*.npz")}
    with suppress(UnusableError):
        parts -= {_part_path(folder, part, Dataset(folder).summary) for part in _PARTS}
    for path in parts:
        path.unlink()


class Dataset:
    """Each part is read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        try:
            stored = json.loads((folder / SUMMARY_FILE).read_bytes())
            self.summary = Summary(**stored["summary"])
            sizes = {part: self._path(part).stat().st_size for part in _PARTS}
            is_whole = (stored["format"], stored["sizes"]) == (FORMAT_VERSION, sizes)
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            is_whole = False
        if not is_whole:
            raise UnusableError(f"The data set {self.name} is damaged or out of date.")

    @classmethod
    def write(cls, folder: Path, catalogue: Catalogue, ratings: Ratings) -> "Dataset":
        """The parts go beside any older ones, and writing the summary switches over to them."""
        digest = hashlib.sha256()
        for array in (*catalogue.arrays.values(), *vars(ratings).values()):
            digest.update(array.data)
        summary = Summary(
            digest.hexdigest()[:16], len(ratings.user_ids), len(catalogue), len(ratings.stars)
        )
        parts = {
            "catalogue": catalogue.arrays,
            "search": build_index(catalogue),
            "ratings": vars(ratings),
        }
        paths = {part: _part_path(folder, part, summary) for part in parts}
        try:
            for part, arrays in parts.items():
                write_arrays(paths[part], arrays)
            sizes = {part: path.stat().st_size for part, path in paths.items()}
            stored = {"format": FORMAT_VERSION, "summary": asdict(summary), "sizes": sizes}
            write_text(folder / SUMMARY_FILE, json.dumps(stored))
        finally:
            _remove_unused_parts(folder)
        return cls(folder)

    @property
    def models_folder(self) -> Path:
        return self.folder / "models"

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self._read("catalogue"))

    @cached_property
    def search(self) -> Search:
        return Search(self.catalogue, self._read("search"))

    def read_ratings(self) -> Ratings:
        """Not kept in memory: only training and evaluation need the matrix."""
        return Ratings(**self._read("ratings"))

    def read_first_ratings(self, users: int) -> Ratings:
        """The first rows of the matrix, at a cost that does not grow with the rest."""
        with self._reading("ratings") as path:
            start = partial(read_array_start, path)
            offsets = start("offsets", users + 1)
            films, stars = (start(name, offsets.item(-1)) for name in ("films", "stars"))
            return Ratings(start("user_ids", users), offsets, films, stars)

    def _path(self, part: str) -> Path:
        return _part_path(self.folder, part, self.summary)

    def _read(self, part: str) -> Arrays:
        with self._reading(part) as path:
            return read_arrays(path)

    @contextmanager
    def _reading(self, part: str) -> Iterator[Path]:
        try:
            yield self._path(part)
        except (FileNotFoundError, zipfile.BadZipFile, ValueError, EOFError) as error:
            self._path(part).unlink(missing_ok=True)  # so that the next start parses it again
            raise DatasetError(
                f"The data set {self.name} was damaged or changed while in use. "
                "Start movierec again, and it will be put right."
            ) from error
