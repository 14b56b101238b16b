"""Writing a profile or a list of films out, in our own format or for other sites."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.core.errors import InputError
from engine.core.storage import atomic_writer
from engine.library.entry import Entry
from engine.library.profile import Profile
from engine.library.store import key_row
from engine.transfer.importing.cells import as_text_in_spreadsheets
from engine.transfer.importing.files import SIZE_LIMIT, full_path
from engine.transfer.importing.formats import OUR_FLAGS

FORMATS = ("movierec", "letterboxd", "movielens")
LETTERBOXD_LIMIT = 1_000_000
"""The most bytes that its importer takes at once."""
_OUR_HEADER = (
    *("Title", "Year", "Stars", "Rated At", *OUR_FLAGS.values(), "IMDb ID", "TMDB ID"),
    *("Release ID", "Letterboxd URI", "Other Titles", "Ambiguous", "Imported As"),
)
_LETTERBOXD_HEADER = ("imdbID", "tmdbID", "Title", "Year")
_MOVIELENS_HEADER = ("userId", "movieId", "rating", "timestamp")
_OUR_OPENINGS = (
    "\ufeff" + ",".join(_OUR_HEADER),
    ",".join(_LETTERBOXD_HEADER),
    ",".join(("Position", *_LETTERBOXD_HEADER)),
    '[ {  "Title": ',
    "[]",
)
_NOT_TEXT = {".xlsx", ".xls", ".ods", ".zip"}

Cells = Sequence[object]


@dataclass(frozen=True)
class Exported:
    paths: list[Path]
    films: int
    left_out: int = 0
    """Ratings of films outside the catalogue, which have no MovieLens id."""

    def __str__(self) -> str:
        films = f"{self.films:,} film{'s' * (self.films != 1)}"
        written = f"Wrote {films} to {', '.join(map(str, self.paths))}."
        if self.left_out:
            return f"{written} Left out, having no id in this catalogue: {self.left_out:,}."
        return written


def export(profile: Profile, path: Path, format: str = "movierec") -> Exported:
    """The only file that this overwrites is an earlier export."""
    if format == "movierec":
        stored = sorted(profile.ledger.stored.items())
        rows = [_our_row(entry) for _, entry in stored if entry.marks.listed or entry.marks.leaning]
        if path.suffix.lower() == ".json":
            records = [dict(zip(_OUR_HEADER, row, strict=True)) for row in rows]
            return Exported(_write(path, [json.dumps(records, indent=1)]), len(rows))
        # The mark tells spreadsheets that it is UTF-8.
        return Exported(_write(path, ["\ufeff" + _csv([_OUR_HEADER, *rows])]), len(rows))
    rated = [entry for entry in profile.entries() if entry.marks.stars]
    if format == "letterboxd":
        rows = [(*_letterboxd_cells(_best_key(profile, e)), f"{e.marks.stars:g}") for e in rated]
        return _for_letterboxd(path, (*_LETTERBOXD_HEADER, "Rating"), rows)
    if format == "movielens":
        rows = [*sorted(_movielens_row(entry) for entry in rated if entry.movie_id is not None)]
        text = _csv([_MOVIELENS_HEADER, *rows])
        return Exported(_write(path, [text]), len(rows), len(rated) - len(rows))
    raise InputError(f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}.")


def export_list(films: Iterable[Film], path: Path) -> Exported:
    """Write films in order, for the importer of a new Letterboxd list."""
    rows = [(place, *_letterboxd_cells(FilmKey.of(film))) for place, film in enumerate(films, 1)]
    return _for_letterboxd(path, ("Position", *_LETTERBOXD_HEADER), rows)


def _our_row(entry: Entry) -> Cells:
    key, marks = entry.key, entry.marks
    return (
        *(as_text_in_spreadsheets(key.title), key.year),
        *(marks.stars, marks.rated_at and marks.rated_at.isoformat()),
        *("yes" if getattr(marks, mark) else None for mark in OUR_FLAGS),
        *(_imdb(key), key.tmdb_id, key.number, as_text_in_spreadsheets(key.link)),
        json.dumps(key.other_titles, ensure_ascii=False) if key.other_titles else None,
        "yes" if key.ambiguous else None,
        entry.origin and json.dumps(key_row(entry.origin), ensure_ascii=False),
    )


def _best_key(profile: Profile, entry: Entry) -> FilmKey:
    if entry.movie_id is None:
        return entry.key
    return entry.key.learning(FilmKey.of(profile.dataset.catalogue.film(entry.movie_id)))


def _movielens_row(entry: Entry) -> tuple[int, int, float, int]:
    marks = entry.marks
    timestamp = int(marks.rated_at.timestamp()) if marks.rated_at else 0
    return 1, entry.movie_id or 0, marks.stars or 0, timestamp


def _imdb(key: FilmKey) -> str | None:
    return f"tt{key.imdb_id:07}" if key.imdb_id else None


def _letterboxd_cells(key: FilmKey) -> Cells:
    title = as_text_in_spreadsheets(key.title)
    if set(title) & set('",;\\'):
        # Letterboxd wants a backslash before an inner quote, where CSV doubles it.
        title = '"' + title.replace('"', '\\"') + '"'
    return _imdb(key) or "", key.tmdb_id or "", title, key.year or ""


def _for_letterboxd(path: Path, header: Cells, rows: Sequence[Cells]) -> Exported:
    heading, *lines = (",".join(map(str, row)) + "\n" for row in (header, *rows))
    parts, size = [[heading]], len(heading)
    for line in lines:
        length = len(line.encode())
        if size + length > LETTERBOXD_LIMIT:
            parts.append([heading])
            size = len(heading)
        parts[-1].append(line)
        size += length
    return Exported(_write(path, ["".join(part) for part in parts]), len(rows))


def _csv(rows: Iterable[Cells]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _write(path: Path, texts: list[str]) -> list[Path]:
    path = full_path(path)
    if path.is_dir() or path.suffix.lower() in _NOT_TEXT:
        raise InputError(f"Cannot export to {path}. Give the name of a file that ends in .csv.")
    paths = [path, *(path.with_stem(f"{path.stem}-{n}") for n in range(2, len(texts) + 1))]
    try:
        for each in paths:
            if each.exists() and not _may_replace(each, texts[0]):
                raise InputError(
                    f"{each} exists, and its content would be lost. Choose another name."
                )
        for each, text in zip(paths, texts, strict=True):
            with atomic_writer(each) as file:
                file.write(text.encode())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    return paths


def _may_replace(path: Path, text: str) -> bool:
    """Only an earlier export is replaced, and never by one with nothing in it."""
    if not path.is_file() or path.stat().st_size > SIZE_LIMIT:
        return False
    old = path.read_bytes().decode(errors="replace").splitlines()
    if len(old) > 1 and len(text.splitlines()) <= 1:
        return False
    if old[:1] == [",".join(_MOVIELENS_HEADER)]:
        return all(line.startswith("1,") for line in old[1:])  # or it is a release's own file
    return not old or "".join(old[:3]).startswith(_OUR_OPENINGS)
