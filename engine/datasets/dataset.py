"""One parsed data set on disk. No file of it is ever mapped or kept open."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.catalogue.catalogue import Catalogue, digest_of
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
from engine.interactions.items import ItemMap
from engine.interactions.ratings import Interactions, ItemStatistics

if TYPE_CHECKING:
    from engine.catalogue.wishes.reader import WishReader

SUMMARY_FILE = "summary.json"
FORMAT_VERSION = 3
"""Raise it when parsing changes, and every data set is parsed again."""
CATALOGUE_FORMAT = 2
"""Raise it when the search index or the join with the facts changes, and both are made again."""


class UnusableError(DatasetError):
    """A folder whose data set has to be parsed, or parsed again."""


@dataclass(frozen=True)
class Summary:
    fingerprint: str
    """Changes whenever the ratings do, and never with the facts."""
    users: int
    films: int
    """Those that the data set's own files list."""
    ratings: int


def basis_of(facts_version: str) -> str:
    return f"{CATALOGUE_FORMAT}-{facts_version}"


def _commit(
    folder: Path,
    summary: Summary,
    basis: str,
    kept: Mapping[str, str],
    new: Mapping[str, tuple[str, Arrays]],
) -> "Dataset":
    """New files go beside the older ones, and writing the summary switches over to them."""
    files = {**kept, **{part: f"{name}.npz" for part, (name, _) in new.items()}}
    try:
        for name, arrays in dict(new.values()).items():
            write_arrays(folder / f"{name}.npz", arrays)
        sizes = {name: (folder / name).stat().st_size for name in files.values()}
        stored = {"format": FORMAT_VERSION, "basis": basis, "files": files, "sizes": sizes}
        write_text(folder / SUMMARY_FILE, json.dumps({**stored, "summary": asdict(summary)}))
    finally:
        _remove_unused_files(folder)
    return Dataset(folder)


def _remove_unused_files(folder: Path) -> None:
    """Those of the data that was replaced, or of a write that did not finish."""
    remove_partial_files(folder)
    with suppress(UnusableError):
        for name in {path.name for path in folder.glob("*.npz")} - {
            *Dataset(folder).files.values()
        }:
            with suppress(PermissionError):  # Windows, while another process reads it
                (folder / name).unlink()


def _catalogue_parts(catalogue: Catalogue) -> dict[str, tuple[str, Arrays]]:
    return {
        "catalogue": (f"catalogue-{catalogue.version}", catalogue.arrays),
        "search": (f"search-{CATALOGUE_FORMAT}-{catalogue.version}", build_index(catalogue)),
    }


class Dataset:
    """Each part is read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        try:
            stored = json.loads((folder / SUMMARY_FILE).read_bytes())
            self.summary = Summary(**stored["summary"])
            self.files: dict[str, str] = dict(stored["files"])
            broken = {
                part
                for part, name in self.files.items()
                if not (folder / name).exists()
                or (folder / name).stat().st_size != stored["sizes"][name]
            }
            self.basis: str = "" if broken else stored["basis"]
            """What the catalogue was made with besides the own films. Empty if it is damaged."""
            is_whole = stored["format"] == FORMAT_VERSION and broken <= {"catalogue", "search"}
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            is_whole = False
        if not is_whole:
            raise UnusableError(f"The data set {self.name} is damaged or out of date.")

    @classmethod
    def write(cls, folder: Path, films: Catalogue, ratings: Interactions) -> "Dataset":
        assert ratings.days is not None
        fingerprint = digest_of(vars(ratings).values())
        summary = Summary(fingerprint, len(ratings.user_ids), len(films), len(ratings.stars))
        parts = _catalogue_parts(films)
        parts |= {
            "films": parts["catalogue"],
            "ratings": (f"ratings-{fingerprint}", ratings.matrix),
            "days": (f"days-{fingerprint}", {"days": ratings.days}),
            "items": (f"items-{fingerprint}", vars(ItemStatistics.of(ratings))),
        }
        return _commit(folder, summary, basis_of(""), {}, parts)

    def with_catalogue(self, catalogue: Catalogue, basis: str) -> "Dataset":
        """Store another catalogue that holds the same films and more. The ratings stay."""
        return _commit(self.folder, self.summary, basis, self.files, _catalogue_parts(catalogue))

    def has_changed(self) -> bool:
        """Whether the catalogue or the ratings were replaced since this was opened."""
        try:
            return Dataset(self.folder).files != self.files
        except UnusableError:
            return True

    @property
    def models_folder(self) -> Path:
        return self.folder / "models"

    @cached_property
    def catalogue(self) -> Catalogue:
        with suppress(UnusableError):  # an update may have replaced it since this was opened
            if (now := Dataset(self.folder)).summary == self.summary and now.basis:
                self.files, self.basis = now.files, now.basis
        arrays = self._read("catalogue")
        self._items = ItemMap(ItemStatistics(**self._read("items")), arrays["movie_ids"])
        return Catalogue(arrays, self._items.reception_at)

    @property
    def items(self) -> ItemMap:
        _ = self.catalogue  # they are read together, so that they always agree
        return self._items

    @cached_property
    def search(self) -> Search:
        catalogue = self.catalogue
        is_replaced = not (self.folder / self.files["search"]).exists()  # by an update, just now
        return Search(catalogue, build_index(catalogue) if is_replaced else self._read("search"))

    @cached_property
    def wishes(self) -> "WishReader":
        from engine.catalogue.wishes.reader import WishReader  # most commands read no wish

        return WishReader(self.search)

    def read_own_films(self) -> Catalogue:
        """The films as the data set's files give them, without any fetched facts."""
        return Catalogue(self._read("films"))

    def read_ratings(self, *, with_days: bool = False) -> Interactions:
        """Not kept in memory: only training and evaluation need the matrix."""
        return Interactions(**self._read("ratings"), **(self._read("days") if with_days else {}))

    def read_first_ratings(self, users: int) -> Interactions:
        """The first rows of the matrix, at a cost that does not grow with the rest."""
        movie_ids = self.items.movie_ids
        with self._reading("ratings") as path:
            start = partial(read_array_start, path)
            offsets = start("offsets", users + 1)
            items, stars = (start(name, offsets.item(-1)) for name in ("items", "stars"))
            return Interactions(start("user_ids", users), movie_ids, offsets, items, stars)

    def _read(self, part: str) -> Arrays:
        with self._reading(part) as path:
            return read_arrays(path)

    @contextmanager
    def _reading(self, part: str) -> Iterator[Path]:
        path = self.folder / self.files[part]
        try:
            yield path
        except (FileNotFoundError, zipfile.BadZipFile, ValueError, EOFError) as error:
            path.unlink(missing_ok=True)  # so that the next start parses it again
            raise DatasetError(
                f"The data set {self.name} was damaged or changed while in use. "
                "Start movierec again, and it will be put right."
            ) from error
