"""The exports that are understood. To add one, add a row to `FORMATS`.

Column names are spelled as `engine.tabular.headings.column_name` gives them. Where a field lists
several, the first that a row fills is read.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from engine.transfer.importing import netflix, quirks
from engine.transfer.importing.lines import Line

Columns = tuple[str, ...]

SEEN, WATCHLIST, RATING, SKIP = "seen", "watchlist", "rating", "skip"
EXPECTED = (
    "a Letterboxd export (the zip, its folder or one CSV), one from IMDb, Trakt, TMDB, Netflix, "
    "Simkl, Movary, Yamtrack, Criticker, Filmweb, movielens.org or movierec, or a sheet with the "
    "columns Title, Year and Rating"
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
    """Its top rating. None where each person has their own."""
    usual_scale: int = 5
    unrated: str | None = SEEN
    """What a row without a rating is. None where only the file's name can tell."""
    is_any_list: bool = False
    """The site writes all lists alike, so the file's name outweighs `unrated`."""
    title: Columns = ("title",)
    other_title: Columns = ()
    year: Columns = ("year",)
    rating: Columns = ()
    rated: Columns = ()
    """When it was rated."""
    watched: Columns = ()
    """When it was watched. A day here makes a viewing."""
    is_diary: bool = False
    """Every row is a viewing, dated or not."""
    note: Columns = ()
    rewatch: Columns = ()
    imdb_id: Columns = ()
    imdb_page: Columns = ()
    """Counts only where it holds `tt` and the id, since it may hold IMDb's score instead."""
    tmdb_id: Columns = ()
    number: Columns = ()
    link: Columns = ()
    type: Columns = ()
    status: Columns = ()
    """Says of each unrated row whether it was seen or is still to be watched."""
    statuses: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The site's own words for that."""
    wanted: Columns = ()
    """Ticks the rows that are still to be watched."""
    person: Columns = ()
    dated_titles: bool = False
    """A title may be written as MovieLens writes them: Matrix, The (1999)."""
    gives_years: bool = False
    """A film without a year is then unreleased, and not an older one of that title."""
    day_first: bool | None = None
    """How it usually writes dates, for a file whose own do not show it."""
    in_utc: bool = False
    """Its times are, so an evening's film may fall on another day."""
    yields: bool = False
    """Its ratings give way to those of the other files in the same export."""
    tidy: Callable[[list[Line]], None] | None = None
    """Puts right in the lines what no choice of columns can."""

    @property
    def is_typed(self) -> bool:
        """A person laid it out, and no site."""
        return not self.needs


SHEET = ExportFormat("Sheet", (), None, unrated=None, title=(), year=(), dated_titles=True)
_IDS = ExportFormat("", (), imdb_id=("imdbid", "imdb"), tmdb_id=("tmdbid", "tmdb"))
_TENS = replace(_IDS, scale=10)
_LETTERBOXD = ExportFormat(
    "Letterboxd",
    ("name", "letterboxduri"),
    unrated=None,
    title=("name",),
    link=("letterboxduri",),
    gives_years=True,
)
_LETTERBOXD_DIARY = replace(
    _LETTERBOXD,
    name="Letterboxd diary",
    needs=("name", "letterboxduri", "watcheddate"),
    unrated=SEEN,
    rating=("rating",),
    rated=("watcheddate", "date"),
    watched=("watcheddate",),
    is_diary=True,
    note=("review",),
    rewatch=("rewatch",),
    tidy=quirks.letterboxd,
    link=(),  # to the diary entry, not to the film
    yields=True,
)
_FOR_LETTERBOXD = replace(
    _IDS,
    name="Ratings for Letterboxd",
    needs=("imdbid", "tmdbid", "title", "year", "rating"),
    scale=None,
    rating=("rating", "rating10"),
    rated=("watcheddate",),
    watched=("watcheddate",),
    note=("review",),
    rewatch=("rewatch",),
    tidy=quirks.letterboxd,
)
_LETTERBOXD_READS = {*_FOR_LETTERBOXD.needs, "rating10", "watcheddate", "review", "rewatch", "tags"}
"""With any other column, it is someone's own sheet that has ids."""
_IMDB = ExportFormat(
    "IMDb ratings",
    ("const",),
    scale=10,
    unrated=RATING,
    other_title=("originaltitle",),
    rating=("yourrating", "yourated"),
    rated=("daterated", "dateadded", "created"),
    imdb_id=("const",),
    type=("titletype",),
)
_MOVIELENS = replace(
    _IDS,
    name="movielens.org ratings",
    needs=("movieid", "title", "rating", "averagerating"),
    unrated=RATING,
    rating=("rating",),
    number=("movieid",),
    dated_titles=True,
)
_TRAKT = replace(
    _TENS, unrated=None, rating=("rating",), rated=("ratedat",), type=("type",), in_utc=True
)
# By the column that gives each away.
_TRAKT_LISTS = {
    "listedat": replace(_TRAKT, name="Trakt watchlist", unrated=WATCHLIST, is_any_list=True),
    "watchedat": replace(
        _TRAKT, name="Trakt history", unrated=SEEN, watched=("watchedat",), is_diary=True
    ),
    "lastwatchedat": replace(
        _TRAKT, name="Trakt history", unrated=SEEN, watched=("lastwatchedat",)
    ),
    "rating": replace(_TRAKT, name="Trakt ratings", unrated=RATING),
    "type": replace(_TRAKT, name="Trakt"),
}
# A film that was begun is still one to watch. One that was given up is neither.
_PROGRESS = {
    **dict.fromkeys(("completed", "repeating"), SEEN),
    **dict.fromkeys(("plantowatch", "planning", "watching", "inprogress"), WATCHLIST),
    **dict.fromkeys(("hold", "onhold", "paused"), WATCHLIST),
    **dict.fromkeys(("dropped", "notinteresting"), SKIP),
}
_SIMKL = replace(
    _TENS,
    name="Simkl",
    needs=("simklid", "title"),
    rating=("rating", "userrating"),
    rated=("userratedat", "watcheddate", "lastwatchedat"),
    watched=("watcheddate", "lastwatchedat"),
    note=("memo",),
    type=("type",),
    status=("watchlist", "status"),
    statuses=_PROGRESS,
    day_first=False,
    in_utc=True,
    tidy=quirks.simkl,
)
_MOVARY = ("title", "year", "tmdbid", "imdbid")
_FILMWEB = ExportFormat(
    "Filmweb",
    ("pltitle", "userrating"),
    scale=10,
    title=("originaltitle", "pltitle"),
    other_title=("pltitle",),
    rating=("userrating", "uservote"),
    rated=("isodate", "date", "timestamp"),
    note=("usercomment",),
    type=("titletype",),
    tidy=quirks.filmweb,
)
_NETFLIX = ExportFormat(
    "", (), title=("title", "titlename"), type=("type",), person=("profilename",), day_first=False
)
NETFLIX_HISTORY = replace(
    _NETFLIX,
    name="Netflix history",
    needs=("title", "date"),
    watched=("date",),
    is_diary=True,
    tidy=netflix.mark_episodes,
)
"""Anyone's sheet may have its header, so it is no row of `FORMATS`."""
OURS = replace(
    _IDS,
    name="movierec",
    needs=("title", "stars", "watchlist", "notseen"),
    rating=("stars",),
    rated=("ratedat",),
    number=("releaseid",),
    link=("letterboxduri",),
)
FORMATS = (
    OURS,
    replace(
        _LETTERBOXD_DIARY, name="Letterboxd reviews", needs=(*_LETTERBOXD_DIARY.needs, "review")
    ),
    _LETTERBOXD_DIARY,
    replace(
        _LETTERBOXD,
        name="Letterboxd ratings",
        needs=("name", "letterboxduri", "rating"),
        unrated=SEEN,
        rating=("rating",),
        rated=("date",),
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
        _IMDB,
        name="IMDb ratings or watchlist",
        needs=("const", "position"),
        unrated=WATCHLIST,
        is_any_list=True,
    ),
    _IMDB,
    replace(
        _TENS,
        name="TMDB",
        needs=("tmdbid", "name", "yourrating"),
        unrated=WATCHLIST,
        is_any_list=True,
        title=("name",),
        year=("releasedate",),
        rating=("yourrating",),
        rated=("daterated",),
        type=("type",),
    ),
    _MOVIELENS,
    replace(
        _MOVIELENS,
        name="movielens.org wishlist",
        needs=("movieid", "title", "averagerating"),
        unrated=WATCHLIST,
    ),
    _SIMKL,
    replace(_SIMKL, needs=("simkl", "status")),
    *(
        replace(each, needs=(trakt_id, column))
        for trakt_id in ("trakt", "traktid")  # in its JSON, and in its CSV
        for column, each in _TRAKT_LISTS.items()
    ),
    replace(_TENS, name="Movary ratings", needs=(*_MOVARY, "userrating"), rating=("userrating",)),
    replace(
        _TENS,
        name="Movary history",
        needs=(*_MOVARY, "watchedat", "comment"),
        watched=("watchedat",),
        is_diary=True,
        note=("comment",),
    ),
    replace(_TENS, name="Movary watchlist", needs=(*_MOVARY, "addedat"), unrated=WATCHLIST),
    replace(
        _TENS,
        name="Yamtrack",
        needs=("mediaid", "mediatype", "title", "score", "status"),
        rating=("score",),
        rated=("enddate", "progressedat", "createdat"),
        watched=("enddate",),
        note=("notes",),
        type=("mediatype",),
        status=("status",),
        statuses=_PROGRESS,
        in_utc=True,
        tidy=quirks.yamtrack,
    ),
    replace(
        _IDS,
        name="Criticker",
        needs=("score", "filmname", "minireview"),
        scale=None,
        usual_scale=100,
        title=("filmname",),
        rating=("score",),
        rated=("daterated",),
        note=("minireview",),
        type=("type",),
        tidy=quirks.criticker,
    ),
    _FILMWEB,
    replace(_FILMWEB, needs=("pltitle", "uservote")),
    replace(
        _NETFLIX,
        name="Netflix activity",
        needs=("profilename", "starttime", "duration", "title"),
        watched=("starttime",),
        is_diary=True,
        in_utc=True,
        tidy=netflix.join_sittings,
    ),
    replace(
        _NETFLIX,
        name="Netflix ratings",
        needs=("profilename", "titlename", "thumbsvalue"),
        rating=("starvalue",),
        rated=("eventutcts",),
        tidy=netflix.read_thumbs,
    ),
    replace(
        _NETFLIX,
        name="Netflix list",
        needs=("profilename", "titlename", "utctitleadddate"),
        unrated=WATCHLIST,
    ),
    replace(
        _IDS,
        name="List for Letterboxd",
        needs=("position", "imdbid", "tmdbid", "title", "year"),
        unrated=WATCHLIST,
    ),
)


def format_of(header: Sequence[str]) -> ExportFormat | None:
    columns = set(header)
    if columns <= _LETTERBOXD_READS and columns.issuperset(_FOR_LETTERBOXD.needs):
        return _FOR_LETTERBOXD
    return next((each for each in FORMATS if columns.issuperset(each.needs)), None)
