"""A scratch home with a made-up person, so that no benchmark writes to a real library."""

import csv
import os
import random
import shutil
import string
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from engine.catalogue.catalogue import Catalogue
from engine.core.home import HOME_VARIABLE
from engine.core.stars import LEVELS
from engine.training.status import is_trained
from engine.transfer.importing import plan
from engine.transfer.importing.history import read_history
from engine.workspace import Workspace

SIZES = (0, 20, 2_000, 20_000)
GUEST = "guest"
"""A second profile, with 20 ratings."""


def made_up_ratings(catalogue: Catalogue, size: int, seed: int = 0) -> dict[int, float]:
    """Of well-known films. A tenth of the catalogue is left to recommend, so there may be fewer."""
    best_known = (-catalogue.fame).argsort()[: min(size * 3, len(catalogue))]
    chance = random.Random(seed)
    rated = chance.sample(
        catalogue.movie_ids[best_known].tolist(), min(size, len(catalogue) * 9 // 10)
    )
    return {movie_id: chance.choice(LEVELS[3:]) for movie_id in rated}


def write_history(path: Path, catalogue: Catalogue, size: int) -> Path:
    """A sheet of ratings. What the catalogue is too small for are films outside it."""
    ratings, chance = made_up_ratings(catalogue, size), random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(("Title", "Year", "IMDb ID", "Rating"))
        for movie_id, stars in ratings.items():
            film = catalogue.film(movie_id)
            sheet.writerow((film.title, film.year, film.imdb_id, stars))
        for _ in range(size - len(ratings)):
            title = "".join(chance.choices(string.ascii_lowercase, k=12))
            sheet.writerow((title, chance.randrange(1950, 2024), None, chance.choice(LEVELS)))
    return path


@contextmanager
def scratch_home(size: int, *, trained: bool = True) -> Iterator[Path]:
    """The active data set of MOVIEREC_HOME, with so many ratings. Gives their sheet."""
    dataset = Workspace().dataset
    if trained and not is_trained(dataset):
        raise SystemExit(f"{dataset.name} is not trained. Run `movierec train` first.")
    with tempfile.TemporaryDirectory() as root, patch.dict(os.environ, {HOME_VARIABLE: root}):
        left_out = None if trained else shutil.ignore_patterns(dataset.models_folder.name)
        shutil.copytree(dataset.folder, Path(root, "datasets", dataset.name), ignore=left_out)
        # Without its facts, the catalogue would be made again from the data set's own films.
        if (facts := dataset.folder.parents[1] / "facts").exists():
            shutil.copytree(facts, Path(root, "facts"))
        with closing(Workspace()) as workspace:
            workspace.datasets.use(dataset.name)
            assert workspace.dataset.catalogue.version == dataset.catalogue.version
            workspace.library.add_profile(GUEST)
            for profile, count in ((workspace.open_profile(GUEST), 20), (workspace.profile, size)):
                sheet = write_history(Path(root, "history.csv"), dataset.catalogue, count)
                plan.apply(profile, read_history(sheet))
        yield sheet


def print_table(title: str, columns: dict[int, dict[str, float]], digits: int = 0) -> None:
    """`columns` holds, for each number of ratings, a figure for each thing that was timed."""
    print(f"| {title} |", *(f"{size:,} |" for size in columns))
    print("|---" * (1 + len(columns)) + "|")
    for name in dict.fromkeys(name for figures in columns.values() for name in figures):
        cells = (f"{of[name]:,.{digits}f} |" if name in of else "|" for of in columns.values())
        print(f"| {name} |", *cells)
