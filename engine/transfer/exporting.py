"""Writing a profile or a list of films out, in our own format or for other sites."""

import csv
import html
import io
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.core.errors import InputError, OccupiedError
from engine.core.home import Home
from engine.core.storage import atomic_writer
from engine.core.text import count
from engine.library.diary import diary_of
from engine.library.entry import Entry
from engine.library.profile import Profile
from engine.library.store import key_row, viewing_row
from engine.library.viewing import Viewing
from engine.transfer.importing.cells import as_text_in_spreadsheets
from engine.transfer.importing.files import full_path
from engine.transfer.importing.formats import OUR_FLAGS

FORMATS = ("movierec", "letterboxd", "letterboxd-diary", "movielens")
LETTERBOXD_LIMIT = 1_000_000
"""The most bytes that its importer takes at once."""
_OUR_HEADER = (
    *("Title", "Year", "Stars", "Rated At", *OUR_FLAGS.values(), "IMDb ID", "TMDB ID"),
    *("Release ID", "Letterboxd URI", "Other Titles", "Ambiguous", "Imported As", "Viewings"),
)
_LETTERBOXD_HEADER = ("imdbID", "tmdbID", "Title", "Year")
_MOVIELENS_HEADER = ("userId", "movieId", "rating", "timestamp")
_VIEWING_FIELDS = ("date", "stars", "note", "rewatch", "logged_at")
_NOT_TEXT = {".xlsx", ".xls", ".ods", ".zip"}

ExportRow = Sequence[object]


@dataclass(frozen=True)
class Exported:
    paths: list[Path]
    films: int
    left_out: int = 0
    """Ratings of films outside the catalogue, which have no MovieLens id."""
    notes: int = 0
    """Those that Letterboxd would publish."""

    def __str__(self) -> str:
        written = f"Wrote {count(self.films, 'film')} to {', '.join(map(str, self.paths))}."
        if self.left_out:
            return f"{written} Left out, having no id in this catalogue: {self.left_out:,}."
        if self.notes:
            return f"{written} It holds your notes, which Letterboxd shows as public reviews."
        return written


def default_name(profile_name: str, subject: str = "movierec", suffix: str = ".csv") -> str:
    """`subject` is a format, or what else the file holds."""
    person = re.sub(r"\W+", "-", profile_name).strip("-") or "profile"
    return f"movierec-{person}-{'library' if subject == 'movierec' else subject}{suffix}"


def export(profile: Profile, path: Path, format: str = "movierec", force: bool = False) -> Exported:
    """Without `force`, it replaces no file."""
    if format == "movierec":
        stored = sorted(profile.ledger.stored.copy().items())
        rows = [_our_row(entry) for _, entry in stored if entry.marks.listed or entry.marks.leaning]
        if path.suffix.lower() == ".json":
            text = json.dumps([dict(zip(_OUR_HEADER, row, strict=True)) for row in rows], indent=1)
        else:
            text = "\ufeff" + _csv([_OUR_HEADER, *rows])  # tells spreadsheets that it is UTF-8
        return Exported(write_files(path, [text], force), len(rows))
    if format == "letterboxd-diary":
        lines = diary_of(profile)[::-1]
        films = _letterboxd_entries(profile, [line.entry for line in lines])
        rows = [(*films[entry.entry_id], *_diary_cells(viewing)) for entry, viewing in lines]
        header = (*_LETTERBOXD_HEADER, "Rating", "WatchedDate", "Rewatch", "Review")
        notes = sum(bool(line.viewing.note) for line in lines)
        return Exported(write_files(path, _in_parts(header, rows), force), len(films), notes=notes)
    rated = [entry for entry in profile.entries() if entry.marks.stars]
    if format == "letterboxd":
        films = _letterboxd_entries(profile, rated)
        rows = [(*films[entry.entry_id], f"{entry.marks.stars:g}") for entry in rated]
        parts = _in_parts((*_LETTERBOXD_HEADER, "Rating"), rows)
        return Exported(write_files(path, parts, force), len(rows))
    if format == "movielens":
        rows = [*sorted(_movielens_row(entry) for entry in rated if entry.movie_id is not None)]
        text = _csv([_MOVIELENS_HEADER, *rows])
        return Exported(write_files(path, [text], force), len(rows), len(rated) - len(rows))
    raise InputError(f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}.")


def export_list(
    films: Iterable[Film], catalogue: Catalogue, path: Path, force: bool = False
) -> Exported:
    """Write films in order, for the importer of a new Letterboxd list."""
    cells = _letterboxd_films(list(map(FilmKey.of, films)), catalogue)
    rows = [(place, *film) for place, film in enumerate(cells, 1)]
    parts = _in_parts(("Position", *_LETTERBOXD_HEADER), rows)
    return Exported(write_files(path, parts, force), len(rows))


def write_files(path: Path, texts: Sequence[str], force: bool) -> list[Path]:
    """Further texts go to numbered files beside the first. None is written unless all may be."""
    path = full_path(path)
    if path.is_dir() or path.suffix.lower() in _NOT_TEXT:
        raise InputError(f"Cannot export to {path}. Give the name of a text file, such as a .csv.")
    paths = [path, *(path.with_stem(f"{path.stem}-{n}") for n in range(2, len(texts) + 1))]
    try:
        for each in filter(os.path.lexists, paths):
            if not each.is_file() or _is_library_or_backup(each):
                raise InputError(f"{each} must not be replaced by an export. Choose another name.")
            if not force:
                raise OccupiedError(each)
        for each, text in zip(paths, texts, strict=True):
            with atomic_writer(each) as file:
                file.write(text.encode())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    return paths


def _is_library_or_backup(path: Path) -> bool:
    library = Home.locate().library.resolve()
    return path.suffix == library.suffix and path.is_relative_to(library.parent)


def _our_row(entry: Entry) -> ExportRow:
    key, marks = entry.key, entry.marks
    return (
        *(as_text_in_spreadsheets(key.title), key.year),
        *(marks.stars, marks.rated_at and marks.rated_at.isoformat()),
        *("yes" if getattr(marks, mark) else None for mark in OUR_FLAGS),
        *(_imdb(key), key.tmdb_id, key.number, as_text_in_spreadsheets(key.link)),
        json.dumps(key.other_titles, ensure_ascii=False) if key.other_titles else None,
        "yes" if key.ambiguous else None,
        entry.origin and json.dumps(key_row(entry.origin), ensure_ascii=False),
        _our_viewings(marks.viewings) if marks.viewings else None,
    )


def _our_viewings(viewings: Iterable[Viewing]) -> str:
    records = [dict(zip(_VIEWING_FIELDS, viewing_row(each), strict=True)) for each in viewings]
    return json.dumps(records, ensure_ascii=False)


def _best_key(profile: Profile, entry: Entry) -> FilmKey:
    film = entry.film_in(profile.dataset.catalogue)
    return entry.key.learning(FilmKey.of(film)) if film else entry.key


def _movielens_row(entry: Entry) -> tuple[int, int, float, int]:
    marks = entry.marks
    timestamp = int(marks.rated_at.timestamp()) if marks.rated_at else 0
    return 1, entry.movie_id or 0, marks.stars or 0, timestamp


def _imdb(key: FilmKey) -> str | None:
    return f"tt{key.imdb_id:07}" if key.imdb_id else None


def _letterboxd_entries(profile: Profile, entries: Iterable[Entry]) -> dict[int, ExportRow]:
    distinct = {entry.entry_id: entry for entry in entries}
    keys = [_best_key(profile, entry) for entry in distinct.values()]
    return dict(zip(distinct, _letterboxd_films(keys, profile.dataset.catalogue), strict=True))


def _letterboxd_films(keys: Sequence[FilmKey], catalogue: Catalogue) -> list[ExportRow]:
    """Letterboxd trusts a TMDB id first, so one that two films share is left out."""
    sharers = defaultdict(set)
    listed = np.isin(catalogue.tmdb_ids, [key.tmdb_id for key in keys if key.tmdb_id])
    pairs = zip(
        catalogue.tmdb_ids[listed].tolist(), catalogue.imdb_ids[listed].tolist(), strict=True
    )
    for tmdb_id, imdb_id in (*pairs, *((key.tmdb_id, key.imdb_id) for key in keys)):
        if imdb_id:
            sharers[tmdb_id].add(imdb_id)
    keys = [replace(key, tmdb_id=None) if len(sharers[key.tmdb_id]) > 1 else key for key in keys]
    return [(_imdb(k) or "", k.tmdb_id or "", _quoted(k.title), k.year or "") for k in keys]


def _diary_cells(viewing: Viewing) -> ExportRow:
    # A review is HTML, and a backslash could swallow the closing quote.
    review = html.escape(viewing.note, quote=False).replace("\\", "&#92;").replace("\n", "<br>")
    stars = f"{viewing.stars:g}" if viewing.stars else ""
    return stars, viewing.day or "", str(viewing.rewatch).lower(), _quoted(review)


def _quoted(text: str) -> str:
    text = as_text_in_spreadsheets(text)
    # Letterboxd wants a backslash before an inner quote, where CSV doubles it.
    return '"' + text.replace('"', '\\"') + '"' if set(text) & set('",;\\') else text


def _in_parts(header: ExportRow, rows: Sequence[ExportRow]) -> list[str]:
    heading, *lines = (",".join(map(str, row)) + "\n" for row in (header, *rows))
    parts, size = [[heading]], len(heading)
    for line in lines:
        length = len(line.encode())
        if size + length > LETTERBOXD_LIMIT:
            parts.append([heading])
            size = len(heading)
        parts[-1].append(line)
        size += length
    return ["".join(part) for part in parts]


def _csv(rows: Iterable[ExportRow]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:  # `writerows` would keep the app's thread waiting until the last
        writer.writerow(row)
    return text.getvalue()
