"""A scratch home for the app's benchmarks, so that they never write to a real library."""

import os
import random
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from engine.home import HOME_VARIABLE
from engine.stars import LEVELS
from engine.training.status import is_trained
from engine.workspace import Workspace


@contextmanager
def scratch_home(ratings: int, *, trained: bool = True) -> Iterator[int]:
    """The active data set of MOVIEREC_HOME, with made-up ratings. Gives how many there are."""
    dataset = Workspace().dataset
    if trained and not is_trained(dataset):
        raise SystemExit(f"{dataset.name} is not trained. Run `movierec train` first.")
    with tempfile.TemporaryDirectory() as root, patch.dict(os.environ, {HOME_VARIABLE: root}):
        left_out = None if trained else shutil.ignore_patterns(dataset.models_folder.name)
        shutil.copytree(dataset.folder, Path(root, "datasets", dataset.name), ignore=left_out)
        with closing(Workspace()) as workspace:
            workspace.datasets.use(dataset.name)
            best_known = (-dataset.catalogue.counts).argsort()[: len(dataset.catalogue) * 9 // 10]
            pool = dataset.catalogue.movie_ids[best_known[: ratings * 3]].tolist()
            chance = random.Random(0)
            rated = chance.sample(pool, min(ratings, len(pool)))
            with workspace.profile.ledger.changing():
                for movie_id in rated:
                    workspace.profile.rate(movie_id, chance.choice(LEVELS[3:]))
        yield len(rated)
