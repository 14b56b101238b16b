"""The exports that are understood. To add one, add a row to `FORMATS`.

Column names are spelled as `engine.tabular.headings.column_name` gives them. Where a field lists
several, the first that a row fills is read.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from engine.tabular import headings
from engine.transfer.importing import sheet

Columns = tuple[str, ...]

SEEN, WATCHLIST, RATING = "seen", "watchlist", "rating"
EXPECTED = (
    "a Letterboxd export (the zip, its folder or one CSV), an IMDb, TMDB or movielens.org CSV, "
    "Trakt JSON or its zip, a movierec export, or a sheet with the columns Title, Year and Rating"
)
OUR_FLAGS = {
    "seen": "Seen",
    "watchlist": "Watchlist",
    "hidden": "Hidden",
    "not_seen": "Not Seen",
    "leaning": "Taste Pick",
}
"""The marks in our own format, and their headings."""


@dataclass(frozen=True)
class ExportFormat:
    name: str
    needs: Columns
    """The columns that give it away."""
    scale: int | None = 5
    """Its top rating. None where only the sheet itself can tell."""
    unrated: str | None = SEEN
    """What a row without a rating is. None where only the file's name can tell."""
    title: Columns = ("title",)
    other_title: Columns = ()
    year: Columns = ("year",)
    rating: Columns = ()
    date: Columns = ()
    imdb_id: Columns = ()
    imdb_page: Columns = ()
    """Counts only where it holds `tt` and the id, since it may hold IMDb's score instead."""
    tmdb_id: Columns = ()
    number: Columns = ()
    link: Columns = ()
    type: Columns = ()
    watched: Columns = ()
    """Says of each unrated row whether it was seen or is still to be watched."""
    wanted: Columns = ()
    """Ticks the rows that are still to be watched."""
    dated_titles: bool = False
    """A title may be written as MovieLens writes them: Matrix, The (1999)."""
    gives_years: bool = False
    """A film without a year is then unreleased, and not an older one of that title."""
    yields: bool = False
    """Its ratings give way to those of the other files in the same export."""


_LETTERBOXD = ExportFormat(
    "Letterboxd",
    ("name", "letterboxduri"),
    unrated=None,
    title=("name",),
    link=("letterboxduri",),
    gives_years=True,
)
_IMDB = ExportFormat(
    "IMDb ratings",
    ("const",),
    scale=10,
    unrated=RATING,
    other_title=("originaltitle",),
    rating=("yourrating", "yourated"),
    date=("daterated", "dateadded", "created"),
    imdb_id=("const",),
    type=("titletype",),
)
_MOVIELENS = ExportFormat(
    "movielens.org ratings",
    ("movieid", "title", "rating", "averagerating"),
    unrated=RATING,
    rating=("rating",),
    imdb_id=("imdbid",),
    tmdb_id=("tmdbid",),
    number=("movieid",),
    dated_titles=True,
)
_TRAKT = ExportFormat(
    "Trakt",
    ("trakt",),
    scale=10,
    unrated=None,
    rating=("rating",),
    date=("ratedat",),
    imdb_id=("imdb",),
    tmdb_id=("tmdb",),
    type=("type",),
)
OURS = ExportFormat(
    "movierec",
    ("title", "stars", "watchlist", "notseen"),
    rating=("stars",),
    date=("ratedat",),
    imdb_id=("imdbid",),
    tmdb_id=("tmdbid",),
    number=("releaseid",),
    link=("letterboxduri",),
)
_SHEET = ExportFormat(
    "Sheet",
    (),
    scale=None,
    unrated=None,
    other_title=("originaltitle",),
    date=("watcheddate",),
    imdb_id=("imdbid",),
    imdb_page=("imdb", "imdblink", "imdburl"),
    tmdb_id=("tmdbid",),
    type=("type", "titletype", "mediatype", "media", "medium", "category", "kind"),
    wanted=("watchlist", "towatch", "wanttowatch", "wanttosee", "wishlist"),
    dated_titles=True,
)
FORMATS = (
    OURS,
    replace(
        _LETTERBOXD,
        name="Letterboxd diary",
        needs=("name", "letterboxduri", "watcheddate"),
        unrated=SEEN,
        rating=("rating",),
        date=("watcheddate", "date"),
        link=(),  # to the diary entry, not to the film
        yields=True,
    ),
    replace(
        _LETTERBOXD,
        name="Letterboxd ratings",
        needs=("name", "letterboxduri", "rating"),
        unrated=SEEN,
        rating=("rating",),
        date=("date",),
    ),
    _LETTERBOXD,
    replace(
        _LETTERBOXD,
        name="Letterboxd list",
        needs=("position", "name", "year", "url"),
        unrated=WATCHLIST,
        link=("url",),
    ),
    replace(
        _IMDB, name="IMDb ratings or watchlist", needs=("const", "position"), unrated=WATCHLIST
    ),
    _IMDB,
    ExportFormat(
        "TMDB",
        ("tmdbid", "name", "yourrating"),
        scale=10,
        unrated=WATCHLIST,
        title=("name",),
        year=("releasedate",),
        rating=("yourrating",),
        date=("daterated",),
        imdb_id=("imdbid",),
        tmdb_id=("tmdbid",),
        type=("type",),
    ),
    _MOVIELENS,
    replace(
        _MOVIELENS,
        name="movielens.org wishlist",
        needs=("movieid", "title", "averagerating"),
        unrated=WATCHLIST,
    ),
    replace(_TRAKT, name="Trakt watchlist", needs=("trakt", "listedat"), unrated=WATCHLIST),
    replace(_TRAKT, name="Trakt history", needs=("trakt", "watchedat"), unrated=SEEN),
    replace(_TRAKT, name="Trakt history", needs=("trakt", "lastwatchedat"), unrated=SEEN),
    replace(_TRAKT, name="Trakt ratings", needs=("trakt", "rating"), unrated=RATING),
    _TRAKT,
    replace(
        _SHEET,
        name="List for Letterboxd",
        needs=("position", "imdbid", "tmdbid", "title", "year"),
        unrated=WATCHLIST,
        dated_titles=False,
    ),
    replace(
        _SHEET,
        name="Ratings for Letterboxd",
        needs=("imdbid", "tmdbid", "title", "year", "rating"),
        rating=("rating",),
        dated_titles=False,
    ),
)


def format_of(header: Sequence[str]) -> ExportFormat | None:
    columns = set(header)
    for source in FORMATS:
        if columns.issuperset(source.needs):
            return source
    if not _is_one_persons_films(header):
        return None
    typed = as_sheet(header)
    says_more = typed.year or typed.rating or columns & {"watched", "seen"}
    says_when = typed.watched or typed.date
    return typed if says_more or (says_when and is_plain_list(header)) else None


def as_sheet(header: Sequence[str]) -> ExportFormat:
    named = partial(headings.headed, header)
    return replace(
        _SHEET,
        title=_title_of(header),
        year=named(headings.RELEASE_YEAR) or named(headings.YEAR),
        rating=named(headings.RATING),
        date=named(headings.DATE),
        watched=named((*sheet.STATUS, *headings.WATCH_DATE)),
    )


def _title_of(header: Sequence[str]) -> Columns:
    return headings.headed(header, sheet.TITLE)[:1]


def _is_one_persons_films(header: Sequence[str]) -> bool:
    """Many people's ratings are a data set, not a history."""
    return bool(_title_of(header)) and {"user", "userid"}.isdisjoint(header)


def is_plain_list(header: Sequence[str]) -> bool:
    """With no year or rating beside it, a column headed Name could list anything."""
    return _is_one_persons_films(header) and _title_of(header) != ("name",)
