"""Reading a release from a zip or folder."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.genres import parse_genres
from engine.catalogue.titles import parse_title
from engine.datasets.ratings import Ratings


def read_release(source: Path) -> tuple[Catalogue, Ratings]:
    if source.is_dir():
        tables = {path.stem: pd.read_csv(path) for path in source.glob("*.csv")}
    else:
        with zipfile.ZipFile(source) as archive:
            names = [name for name in archive.namelist() if name.endswith(".csv")]
            tables = {Path(name).stem: pd.read_csv(archive.open(name)) for name in names}
    movies = tables["movies"].sort_values("movieId")
    links = tables.get("links", movies[["movieId"]].assign(imdbId=0, tmdbId=0))
    movies = movies.merge(links, how="left").fillna({"imdbId": 0, "tmdbId": 0})
    table = tables["ratings"].sort_values(["userId", "movieId"])
    positions = np.searchsorted(movies["movieId"], table["movieId"]).astype(np.int32)
    stars = table["rating"].to_numpy(np.float32)
    user_ids, sizes = np.unique(table["userId"], return_counts=True)
    levels = positions * 10 + np.round(stars * 2).astype(np.int32) - 1
    histograms = np.bincount(levels, minlength=len(movies) * 10).reshape(-1, 10)
    totals = np.bincount(positions, stars, len(movies))
    films = []
    for row, histogram, total in zip(movies.to_dict("records"), histograms, totals, strict=True):
        title, count = parse_title(row["title"]), int(histogram.sum())
        films.append(
            Film(
                movie_id=row["movieId"],
                title=title.text,
                year=title.year,
                genres=parse_genres(row["genres"]),
                other_titles=title.others,
                imdb_id=int(row["imdbId"]) or None,
                tmdb_id=int(row["tmdbId"]) or None,
                rating_count=count,
                mean_stars=total / count if count else None,
                histogram=tuple(histogram),
                tags=(),
            )
        )
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    return Catalogue.from_films(films), Ratings(user_ids, offsets, positions, stars)
