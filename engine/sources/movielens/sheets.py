"""Tables that people make or save again: of ratings, of films and of links."""

import sys
import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from engine.core.errors import DatasetError
from engine.core.progress import OnProgress, Progress, ignore_progress
from engine.interactions.builder import LARGEST_USER_ID
from engine.interactions.ratings import RatingRows
from engine.sources.movielens.files import SourceFile
from engine.sources.movielens.namesakes import filled_in, one_name_each
from engine.sources.movielens.source import Links, ListedFilm, Source
from engine.tabular import headings
from engine.tabular.cells import imdb_id, whole_number, year
from engine.tabular.dates import read_dates
from engine.tabular.scales import read_stars
from engine.tabular.tables import Spreadsheet, Table

# What each column may be called.
_NAMES = {
    "user": ("userid", "user", *headings.PERSON, "customerid", "name"),
    "film": ("(movie|film|item)id", "movie|film|item"),
    "title": headings.TITLE,
    "stars": ("rating", *headings.RATING),
    "time": ("timestamp", *headings.DATE),
    "year": (*headings.RELEASE_YEAR, *headings.YEAR),
    "genres": ("genres?",),
    "imdb": ("imdbid",),
    "tmdb": ("tmdbid",),
}
_NEEDED = {"a user": {"user"}, "a film": {"film", "title"}, "a rating": {"stars"}}
"""A table of ratings has one column of each set."""
_ROWS_BETWEEN_REPORTS = 20_000


class _Mention(NamedTuple):
    """How a row of ratings names its film."""

    film: str
    title: str
    genres: str
    year: str


def bad_line(file: SourceFile, line: int, fault: str) -> DatasetError:
    return DatasetError(f"{file.name}, line {line:,}: {fault}. Mend that line and add it again.")


def film_id(cell: str, file: SourceFile, line: int) -> int:
    movie_id = whole_number(cell)
    if movie_id is None:
        raise bad_line(file, line, f"the film's id {cell[:60]!r} is not a whole number")
    return movie_id


def read_films(file: SourceFile) -> dict[int, ListedFilm]:
    rows = _film_rows(file, Spreadsheet(file.read(), file.name))
    films = {film_id(film, file, line): listed for line, film, listed in rows}
    if not films:
        raise DatasetError(f"{file.name} lists no films under movieId and title. Check the file.")
    return films


def read_links(file: SourceFile) -> dict[int, Links]:
    tables = _tables(Spreadsheet(file.read(), file.name), lambda has: "film" in has)
    rows = _rows(file, tables, ("film", "imdb", "tmdb"))
    return {
        film_id(film, file, line): Links(imdb_id(imdb), whole_number(tmdb))
        for line, (film, imdb, tmdb) in rows
    }


def read_table(
    file: SourceFile,
    films: Mapping[int, ListedFilm] | None = None,
    on_progress: OnProgress = ignore_progress,
) -> Source:
    """A table of user, film and rating. A workbook may list the films on another sheet."""
    data = file.read()
    sheet = Spreadsheet(data, file.name)
    lines = sum(map(len, sheet.tabs.values())) or data.count(b"\n")
    # Names repeat on many rows, so each is kept once and the rows hold its index.
    users: dict[str, int] = {}
    mentions: dict[_Mention, int] = {}
    user_of, mention_of, stars, times = array("q"), array("q"), array("f"), array("q")
    dates: dict[int, str] = {}
    movie_ids = []
    for line, user, mention, given, time in _ratings(file, sheet):
        if films is not None and mention not in mentions:
            movie_ids.append(film_id(mention.film, file, line))
        user_of.append(users.setdefault(user, len(users)))
        mention_of.append(mentions.setdefault(mention, len(mentions)))
        stars.append(given)
        times.append(count := whole_number(time) or 0)
        if time and not count:
            dates[len(times) - 1] = sys.intern(time)
        if len(times) % _ROWS_BETWEEN_REPORTS == 0:
            on_progress(Progress("Reading ratings", 0.75 * line / max(lines, line)))
    if films is None:
        tab = _film_rows(file, sheet) if sheet.tabs else ()
        movie_ids, films = _own_films(list(mentions), {film: listed for _, film, listed in tab})
    rows = RatingRows(
        np.array(_numbered(list(users)), np.int64)[np.array(user_of)],
        np.array(movie_ids, np.int64)[np.array(mention_of)],
        np.array(stars, np.float32),
        np.array(times, np.int64),
    )
    _date_repeats(rows, dates)
    return Source(films, [(rows, 1.0)])


def _ratings(
    file: SourceFile, sheet: Spreadsheet
) -> Iterator[tuple[int, str, _Mention, float, str]]:
    """Line, user, film, stars and time."""
    tables = _tables(sheet, _is_ratings_header)
    if not tables:
        raise DatasetError(
            f"{file.name} has no header that names {_lacking(sheet)}, such as "
            "`user,film,rating`. Add one. Your own history goes to `movierec import`."
        )
    for table in tables:
        scale = headings.stated_scale(_names(table.header)["stars"]) or 5
        stars_of = cache(partial(read_stars, scale=scale))
        columns = ("user", "stars", "time", *_Mention._fields)
        for line, (user, given, time, *naming) in _rows(file, [table], columns):
            if not given:
                continue  # not rated
            try:
                stars, mention = stars_of(given), _Mention._make(naming)
            except ValueError as fault:
                raise bad_line(file, line, str(fault)) from None
            if not user or not (mention.film or mention.title):
                raise bad_line(file, line, "the rating has no user or no film")
            yield line, user, mention, stars, time


def _lacking(sheet: Spreadsheet) -> str:
    nearly = _tables(sheet, lambda has: len(_missing(has)) == 1)
    return _missing(set(_names(nearly[0].header)))[0] if nearly else "a user, a film and a rating"


def _is_ratings_header(has: set[str]) -> bool:
    return not _missing(has)


def _missing(has: set[str]) -> list[str]:
    return [words for words, columns in _NEEDED.items() if not columns & has]


def _numbered(names: list[str]) -> list[int]:
    """The table's own ids if all are numbers, or else numbers in order of appearance."""
    given = {name: whole_number(name) for name in dict.fromkeys(names)}
    ids = {name: id_ for name, id_ in given.items() if id_ is not None and id_ <= LARGEST_USER_ID}
    if len(ids) < len(given):
        seen: dict[str, int] = {}
        ids = {name: seen.setdefault(_folded(name), len(seen) + 1) for name in given}
    return [ids[name] for name in names]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _own_films(
    mentions: list[_Mention], sheet: dict[str, ListedFilm]
) -> tuple[list[int], dict[int, ListedFilm]]:
    """Each mention's movie id, and the films. The film column holds either ids or titles."""
    # Among numbers 1917 is an id, and among titles it is a title.
    holds_ids = bool(sheet) or all(m.title or whole_number(m.film) is not None for m in mentions)
    listings = [
        ListedFilm(title or (f"Film {film}" if holds_ids else film), genres, year(released))
        for film, title, genres, released in mentions
    ]
    named = []
    for mention, listed, spelling in zip(mentions, listings, one_name_each(listings), strict=True):
        name = mention.film if holds_ids and mention.film else spelling
        named.append((name, sheet.get(name, listed)))
    named.extend(sheet.items())
    movie_ids = _numbered([name for name, _ in named])
    films: dict[int, ListedFilm] = {}
    for movie_id, (_, listed) in zip(movie_ids, named, strict=True):
        films[movie_id] = filled_in(films.get(movie_id, listed), listed)
    return movie_ids[: len(mentions)], films


def _film_rows(file: SourceFile, sheet: Spreadsheet) -> Iterator[tuple[int, str, ListedFilm]]:
    def is_header(has: set[str]) -> bool:
        return {"film", "title"} <= has and not _is_ratings_header(has)

    rows = _rows(file, _tables(sheet, is_header), ("film", "title", "genres", "year"))
    for line, (film, title, genres, released) in rows:
        yield line, film, ListedFilm(title, genres, year(released))


def _date_repeats(rows: RatingRows, dates: Mapping[int, str]) -> None:
    """Times only order a user's repeated ratings, so only those are worth the slow reading."""
    if not dates:
        return
    order = np.lexsort((rows.movie_ids, rows.user_ids))
    again = (np.diff(rows.user_ids[order]) == 0) & (np.diff(rows.movie_ids[order]) == 0)
    repeats = {*order[1:][again].tolist(), *order[:-1][again].tolist()} & dates.keys()
    read = read_dates(dates.values(), only=(dates[row] for row in repeats)).by_text
    for row in repeats:
        rows.times[row] = date.timestamp() if (date := read[dates[row]]) else 0


def _tables(sheet: Spreadsheet, is_header: Callable[[set[str]], bool]) -> list[Table]:
    return sheet.tables(lambda header: is_header(set(_names(header))))


def _rows(
    file: SourceFile, tables: Iterable[Table], columns: Sequence[str]
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and its cells in `columns`, which are empty where the table has none."""
    for table in tables:
        names = _names(table.header)
        wanted = [table.header.index(names[each]) if each in names else None for each in columns]
        table.refuse_repeats(file.name, names.values())
        rating = table.header.index(names["stars"]) if "stars" in names else None
        for line, cells in table.rows:
            try:
                table.check_fit(cells, rating)
            except ValueError as fault:
                raise bad_line(file, line, str(fault)) from None
            yield line, ["" if place is None else cells[place] for place in wanted]


def _names(header: list[str]) -> dict[str, str]:
    """What the header calls each of the columns that it has."""
    found = {column: headings.headed(header, patterns) for column, patterns in _NAMES.items()}
    return {column: names[0] for column, names in found.items() if names}
