"""One parsed data set on disk."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.search import Search, build_index
from engine.datasets.ratings import Ratings
from engine.storage import read_arrays, write_arrays, write_text

SUMMARY_FILE = "summary.json"


@dataclass(frozen=True)
class Summary:
    fingerprint: str
    """Changes whenever the films or ratings do."""
    users: int
    films: int
    ratings: int


class Dataset:
    """Each part is read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        self.summary = Summary(**json.loads((folder / SUMMARY_FILE).read_bytes()))

    @classmethod
    def write(cls, folder: Path, catalogue: Catalogue, ratings: Ratings) -> "Dataset":
        digest = hashlib.sha256()
        for array in (*catalogue.arrays.values(), *vars(ratings).values()):
            digest.update(array.data)
        write_arrays(folder / "catalogue.npz", catalogue.arrays)
        write_arrays(folder / "search.npz", build_index(catalogue))
        write_arrays(folder / "ratings.npz", vars(ratings))
        summary = Summary(
            digest.hexdigest()[:16], len(ratings.user_ids), len(catalogue), len(ratings.stars)
        )
        # Written last: a folder without it is no data set.
        write_text(folder / SUMMARY_FILE, json.dumps(asdict(summary)))
        return cls(folder)

    @property
    def models_folder(self) -> Path:
        return self.folder / "models"

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(read_arrays(self.folder / "catalogue.npz"))

    @cached_property
    def search(self) -> Search:
        return Search(self.catalogue, read_arrays(self.folder / "search.npz"))

    def read_ratings(self) -> Ratings:
        """Not kept in memory: only training and evaluation need the matrix."""
        return Ratings(**read_arrays(self.folder / "ratings.npz"))
