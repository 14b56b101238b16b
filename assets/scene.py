"""What the pictures show: the starter data, a made-up viewer, and credits for some of its films."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from benchmarks.scratch import scratch_home
from engine.catalogue.catalogue import Catalogue
from engine.datasets.dataset import Dataset
from engine.datasets.store import STARTER
from engine.pipeline import train
from engine.workspace import Workspace

RATINGS = {
    "blade runner": 5,
    "spirited away": 5,
    "fargo": 4.5,
    "alien": 4.5,
    "amelie": 4,
    "memento": 4.5,
    "the big lebowski": 5,
    "rear window": 4,
    "eternal sunshine": 4.5,
    "toy story": 3.5,
    "titanic": 2,
    "armageddon": 1,
    "forrest gump": 2.5,
    "the shining": 4,
}


@contextmanager
def scene() -> Iterator[None]:
    """A scratch home. The starter is trained first, unless MOVIEREC_HOME already has its models."""
    os.environ.pop("NO_COLOR", None)
    workspace = Workspace()
    if workspace.dataset.name != STARTER or workspace.dataset.catalogue.has_facts:
        raise SystemExit("Fetched facts are not ours to show. Set MOVIEREC_HOME to a new folder.")
    train(workspace.dataset)
    with scratch_home(0):
        workspace = Workspace()
        workspace.dataset.with_catalogue(_with_credits(workspace.dataset), workspace.dataset.basis)
        with closing(Workspace()) as workspace:
            for title, stars in RATINGS.items():
                workspace.profile.rate(workspace.search.find(title)[0], stars)
        yield


def _with_credits(dataset: Dataset) -> Catalogue:
    catalogue = dataset.catalogue
    films = [catalogue.film_at(position) for position in range(len(catalogue))]
    for line in Path(__file__).with_name("credits.txt").read_text("utf-8").splitlines()[1:]:
        title, year, minutes, directors, cast = line.split("|")
        position = dataset.search.hits(f"{title} {year}", 1)[0].found
        films[position] = replace(
            films[position],
            minutes=int(minutes),
            directors=tuple(directors.split(", ")),
            cast=tuple(cast.split(", ")),
            votes=1,  # which is how a catalogue knows that it has facts
        )
    return Catalogue.from_films(films)
