"""From a release or a person's own table to a catalogue and a matrix."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.genres import parse_genres
from engine.catalogue.titles import LONGEST_TITLE, parse_title
from engine.core.errors import DatasetError
from engine.core.progress import OnProgress, Progress, ignore_progress
from engine.interactions.builder import MatrixBuilder
from engine.interactions.items import ItemMap
from engine.interactions.ratings import Interactions, ItemStatistics, RatingRows
from engine.sources.movielens.files import SourceFile, files_in, release_files
from engine.sources.movielens.layouts import FILM_FILES, LAYOUTS, read_layout
from engine.sources.movielens.sheets import read_table
from engine.sources.movielens.source import Links, Source
from engine.sources.movielens.working_titles import as_released

MOST_FILMS = 1_000_000
MOST_GENRES = 200


@contextmanager
def _open_source(path: Path, on_progress: OnProgress = ignore_progress) -> Iterator[Source]:
    if not (path.is_dir() or path.is_file()):
        raise DatasetError(
            f"There is no file or folder {path}. `movierec data list` shows the releases by name."
        )
    if path.is_dir() or path.suffix.lower() == ".zip":
        with release_files(path, LAYOUTS) as files:
            yield read_layout(files)
    elif path.name.lower() in LAYOUTS and FILM_FILES & (files := files_in(path.parent)).keys():
        yield read_layout(files)
    else:
        yield read_table(SourceFile.at(path), on_progress=on_progress)


def read_rating_rows(path: Path) -> RatingRows:
    """Every rating in file order, for protocols that split by line."""
    with _open_source(path) as source:
        batches = [vars(rows).values() for rows, _ in source.batches]
    return RatingRows(*map(np.concatenate, zip(*batches, strict=True)))


def read_release(
    path: Path, on_progress: OnProgress = ignore_progress
) -> tuple[Catalogue, Interactions]:
    """`path` is a release's zip or folder, or a table of user, film and rating."""
    on_progress(Progress("Reading films", 0))
    with _open_source(path, on_progress) as source:
        _check_films(source, path)
        movie_ids = np.array(sorted(source.films), np.int64)
        builder = MatrixBuilder(movie_ids)
        for rows, share in source.batches:
            builder.add(rows)
            on_progress(Progress("Reading ratings", 0.1 + 0.65 * share))
    if not builder.count:
        raise DatasetError(f"{path} holds no ratings of the films it lists. Check the files.")
    notice = f"Left out {builder.unlisted:,} ratings of films that the data set does not list."
    on_progress(Progress("Indexing films", 0.75, notice if builder.unlisted else ""))
    ratings = builder.finish()
    items = ItemMap(ItemStatistics.of(ratings), movie_ids)
    return Catalogue.from_films(_films(source, items)), ratings


def _check_films(source: Source, path: Path) -> None:
    if not source.films:
        raise DatasetError(f"{path} holds no rated films. Check that it is the right file.")
    genres = {genre for film in source.films.values() for genre in parse_genres(film.genres)}
    if len(source.films) > MOST_FILMS or len(genres) > MOST_GENRES:
        raise DatasetError(
            f"{path} is past the limit of {MOST_FILMS:,} films or {MOST_GENRES} genres. "
            "Check its columns, or use a part of it."
        )


def _films(source: Source, items: ItemMap) -> Iterator[Film]:
    no_links = Links()
    for position, movie_id in enumerate(sorted(source.films)):
        listed, links = source.films[movie_id], source.links.get(movie_id, no_links)
        title = as_released(parse_title(listed.title[:LONGEST_TITLE]), links.imdb_id)
        yield Film(
            movie_id,
            title.text or f"Film {movie_id}",
            title.year or listed.year,
            parse_genres(listed.genres),
            title.others,
            links.imdb_id,
            links.tmdb_id,
            *items.reception_at(position),
            source.tags.get(movie_id, ()),
        )
