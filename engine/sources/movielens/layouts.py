"""The three layouts in which MovieLens is published."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from engine.core.errors import DatasetError
from engine.core.stars import HIGHEST, LOWEST
from engine.interactions.builder import LARGEST_USER_ID
from engine.interactions.ratings import RatingRows
from engine.sources.movielens import sheets
from engine.sources.movielens.files import Folder, SourceFile
from engine.sources.movielens.source import ListedFilm, Source
from engine.sources.movielens.tags import agreed_tags
from engine.tabular.encodings import decode
from engine.tabular.files import SIZE_LIMIT, check_size

RATINGS_LIMIT = 2_000_000_000
"""Bytes, unpacked. ml-32m has under 900 MB of ratings."""
_BLOCK = 1 << 22
_CSV_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?userId,movieId,rating(,timestamp)?\r?\n")
_COLUMNS = [("user_ids", "i8"), ("movie_ids", "i8"), ("stars", "f4"), ("times", "i8")]
_GENRES_OF_100K = (
    "unknown|Action|Adventure|Animation|Children's|Comedy|Crime|Documentary|Drama|Fantasy"
    "|Film-Noir|Horror|Musical|Mystery|Romance|Sci-Fi|Thriller|War|Western"
)

Batches = Iterator[tuple[RatingRows, float]]


def _read_csv(files: Folder) -> Source:
    ratings, movies = files["ratings.csv"], _needed(files, "movies.csv")
    check_size(ratings.name, ratings.size, RATINGS_LIMIT)
    films = sheets.read_films(movies)
    with ratings.open() as file:
        header = _CSV_HEADER.fullmatch(file.readline(100))
    if header:
        batches = _csv_batches(ratings, films, columns=4 if header[1] else 3)
        source = Source(films, batches)
    else:
        source = sheets.read_table(ratings, films)
    links = sheets.read_links(files["links.csv"]) if "links.csv" in files else {}
    return replace(source, links=links, tags=agreed_tags(files.get("tags.csv"), _csv_rows))


def _csv_batches(ratings: SourceFile, films: dict[int, ListedFilm], columns: int) -> Batches:
    if ratings.size > SIZE_LIMIT:
        yield from _batches(ratings, ",", range(columns), has_header=True)
        return
    try:
        yield from list(_batches(ratings, ",", range(columns), has_header=True))
    except DatasetError:
        # A person has edited it. The reader of sheets is slower, and takes what people type.
        yield from sheets.read_table(ratings, films).batches


def _read_dat(files: Folder) -> Source:
    rows = _film_rows(_needed(files, "movies.dat"), "::")
    films = {movie_id: ListedFilm("::".join(cells[:-1]), cells[-1]) for movie_id, cells in rows}
    tags = agreed_tags(files.get("tags.dat"), lambda lines: (line.split("::") for line in lines))
    # numpy splits at single characters, so each `::` leaves an empty column.
    return Source(films, _batches(files["ratings.dat"], ":", (0, 2, 4, 6)), tags=tags)


def _read_100k(files: Folder) -> Source:
    films = {}
    for movie_id, cells in _film_rows(_needed(files, "u.item"), "|"):
        flags = zip(_GENRES_OF_100K.split("|"), cells[4:], strict=False)
        genres = "|".join(genre for genre, flag in flags if flag == "1")
        films[movie_id] = ListedFilm(cells[0], genres)
    return Source(films, _batches(files["u.data"], "\t", range(4)))


LAYOUTS: dict[str, Callable[[Folder], Source]] = {
    "ratings.csv": _read_csv,
    "ratings.dat": _read_dat,
    "u.data": _read_100k,
}
"""Each is known by its file of ratings."""
FILM_FILES = frozenset({"movies.csv", "movies.dat", "u.item"})


def read_layout(files: Folder) -> Source:
    return next(read for name, read in LAYOUTS.items() if name in files)(files)


def _needed(files: Folder, name: str) -> SourceFile:
    if name not in files:
        raise DatasetError(
            f"There is no {name} beside the ratings. Give the whole release. "
            "A Letterboxd export goes to `movierec import`."
        )
    return files[name]


def _film_rows(file: SourceFile, separator: str) -> Iterator[tuple[int, list[str]]]:
    for line, text in enumerate(decode(file.read()).text.split("\n"), 1):
        movie_id, *cells = text.strip().split(separator)
        if len(cells) >= 2:
            yield sheets.film_id(movie_id, file, line), cells
        elif movie_id:
            raise sheets.bad_line(file, line, "it is not an id, a title and genres")


def _batches(
    file: SourceFile, separator: str, columns: Iterable[int], has_header: bool = False
) -> Batches:
    check_size(file.name, file.size, RATINGS_LIMIT)
    columns = tuple(columns)
    with file.open() as stream:
        if has_header:
            stream.readline()
        first_line = 1 + has_header
        while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
            lines = block.decode("utf-8-sig", "replace").splitlines()
            rows = _parse(lines, separator, columns)
            if rows is None:
                line = next(i for i, x in enumerate(lines) if not _parse([x], separator, columns))
                fault = f"{lines[line][:60]!r} is not a user, a film and 0.5 to 5 stars"
                raise sheets.bad_line(file, first_line + line, fault)
            first_line += len(lines)
            yield rows, stream.tell() / file.size


def _parse(lines: list[str], separator: str, columns: tuple[int, ...]) -> RatingRows | None:
    kinds = _COLUMNS[: len(columns)]
    try:
        table = np.zeros(0, kinds)
        if any(lines):
            # Without `usecols` a surplus cell is an error, so 4,5 is never read as 4 stars.
            chosen = columns if separator == ":" else None
            table = np.loadtxt(lines, kinds, None, separator, usecols=chosen, ndmin=1)
    except ValueError:
        return None
    users, stars = table["user_ids"], table["stars"]
    if not (
        (stars >= LOWEST) & (stars <= HIGHEST) & (users >= 0) & (users <= LARGEST_USER_ID)
    ).all():
        return None
    times = table["times"] if len(columns) == len(_COLUMNS) else np.zeros_like(users)
    return RatingRows(users, table["movie_ids"], stars, times)


def _csv_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    try:
        yield from csv.reader(lines)
    except csv.Error as error:
        raise DatasetError(f"tags.csv is damaged: {error}. Mend or delete it.") from error
