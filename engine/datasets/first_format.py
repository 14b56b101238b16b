"""Reading a data set as version 0.1.0 stored it, for when its own files are gone."""

import json
import zipfile
from pathlib import Path

import numpy as np

from engine.catalogue.catalogue import TITLE_SEPARATOR, Catalogue
from engine.catalogue.film import Film
from engine.core.storage import read_arrays, unpack_lines
from engine.datasets.dataset import SUMMARY_FILE
from engine.interactions.builder import by_item
from engine.interactions.ratings import Interactions


def read_first_format(folder: Path) -> tuple[Catalogue, Interactions] | None:
    """None if the folder holds no such data set. It never kept the ratings' times."""
    try:
        fingerprint = json.loads((folder / SUMMARY_FILE).read_bytes())["summary"]["fingerprint"]
        old = read_arrays(folder / f"catalogue-{fingerprint}.npz")
        matrix = read_arrays(folder / f"ratings-{fingerprint}.npz")
    except (FileNotFoundError, zipfile.BadZipFile, ValueError, EOFError, KeyError, TypeError):
        return None
    genres, titles = np.array(unpack_lines(old["genres"])), unpack_lines(old["titles"])
    others, tags = (
        [tuple(filter(None, line.split(TITLE_SEPARATOR))) for line in unpack_lines(old[name])]
        for name in ("other_titles", "tags")
    )
    films = (
        Film(
            movie_id=movie_id,
            title=titles[at],
            year=old["years"].item(at),
            genres=tuple(genres[old["genre_flags"][at]].tolist()),
            other_titles=others[at],
            imdb_id=old["imdb_ids"].item(at),
            tmdb_id=old["tmdb_ids"].item(at),
            rating_count=int(old["histograms"][at].sum()),
            mean_stars=None,
            histogram=(),
            tags=tags[at],
        )
        for at, movie_id in enumerate(old["movie_ids"].tolist())
    )
    days = np.zeros(len(matrix["stars"]), np.uint16)
    return Catalogue.from_films(films), by_item(movie_ids=old["movie_ids"], days=days, **matrix)
