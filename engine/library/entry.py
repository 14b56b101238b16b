"""What the library holds about one film."""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING

from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.library.viewing import Viewing, Viewings, in_order, merged

if TYPE_CHECKING:
    from engine.catalogue.catalogue import Catalogue

FLAGS = ("seen", "watchlist", "hidden", "not_seen", "leaning")
Rating = tuple[float | None, datetime | None]
"""Stars, and when they were given."""
NO_RATING: Rating = (None, None)


@dataclass(frozen=True, slots=True)
class Marks:
    """All that a person has said about a film."""

    stars: float | None = None
    rated_at: datetime | None = None
    """In UTC. None too for a rating that was imported without a date."""
    seen: bool = False
    watchlist: bool = False
    hidden: bool = False
    not_seen: bool = False
    leaning: bool = False
    """It showed a taste group that the person picked."""
    viewings: Viewings = ()
    former: Rating = field(default=NO_RATING, compare=False)
    """The rating that a viewing's stars took over from. It returns if they are taken back."""

    def outdates(self, earlier: "Marks") -> bool:
        """Whether this rating replaces one stored earlier. One without a date counts as oldest."""
        if not (self.stars and earlier.stars):
            return bool(self.stars)
        if not (self.rated_at and earlier.rated_at):
            return not earlier.rated_at
        return self.rated_at >= earlier.rated_at

    def joined(self, later: "Marks") -> "Marks":
        """Both as one: the newest rating, and every other mark that still makes sense."""
        if later == self:
            return self
        rating = later if later.outdates(self) else self
        watched = self.watched or later.watched
        # Watching a film takes it off the watchlist, unless it was put there to be seen again.
        wanted = (one.watchlist and (one.watched or not watched) for one in (self, later))
        return replace(
            rating,
            seen=self.seen or later.seen,
            watchlist=any(wanted),
            hidden=self.hidden or later.hidden,
            not_seen=(self.not_seen or later.not_seen) and not watched,
            leaning=self.leaning or later.leaning,
            viewings=merged(self.viewings, later.viewings),
        )

    def rated(self, stars: float) -> "Marks":
        """Rated now. Today's viewing takes the stars too, unless it was logged with its own."""
        viewings = self.viewings
        if viewings and (last := viewings[-1]).day == date.today():
            has_followed = last.stars == self.stars and last.rated_at != self.rated_at
            if has_followed or not last.stars:
                viewings = (*viewings[:-1], last._replace(stars=stars))
        rated = self.with_rating((stars, datetime.now(UTC)))
        return replace(rated, watchlist=False, not_seen=False, viewings=viewings)

    def with_rating(self, rating: Rating, former: Rating = NO_RATING) -> "Marks":
        return replace(self, stars=rating[0], rated_at=rating[1], former=former)

    def with_viewing(self, old: Viewing | None, new: Viewing | None) -> "Marks":
        """With a viewing added, replaced or removed. The rating follows the latest stars."""
        viewings = list(self.viewings)
        if old:
            viewings.remove(old)
        marks = replace(self, viewings=in_order([*viewings, new] if new else viewings))
        if _rating_of(old) == _rating_of(new):
            return marks
        if self.stars and self.rating == _rating_of(old):
            marks = marks.with_rating(self.former)
            for viewing in marks.viewings:
                marks = marks._following(viewing)
            return marks
        return marks._following(new) if new else marks

    def _following(self, viewing: Viewing) -> "Marks":
        if not viewing.stars or (viewing.day or date.min) < (self.rated_on or date.min):
            return self
        is_borrowed = self.stars and self.rating in map(_rating_of, self.viewings)
        return self.with_rating(_rating_of(viewing), self.former if is_borrowed else self.rating)

    def was_watched_by(self, day: date | None) -> bool:
        """Whether a further viewing on that day is a rewatch."""
        if day is None:
            return False
        if any((viewing.day or date.min) <= day for viewing in self.viewings):
            return True
        if self.rated_on:
            return self.rated_on < day
        return bool(self.stars or self.seen) and day == date.today()

    @property
    def rating(self) -> Rating:
        return self.stars, self.rated_at

    @property
    def rated_on(self) -> date | None:
        """In the person's time zone. Midnight stands for a bare date, which is the same in all."""
        if self.rated_at is None:
            return None
        is_bare = self.rated_at.time() == time.min
        return (self.rated_at if is_bare else self.rated_at.astimezone()).date()

    @property
    def first_watched(self) -> date | None:
        days = (self.rated_on, *(viewing.day for viewing in self.viewings))
        return min(filter(None, days), default=None)

    @property
    def watched(self) -> bool:
        return bool(self.stars or self.seen or self.viewings)

    @property
    def listed(self) -> bool:
        """Whether the person has said anything about this film itself."""
        return self.watched or self.watchlist or self.hidden or self.not_seen


def _rating_of(viewing: Viewing | None) -> Rating:
    return (viewing.stars, viewing.rated_at) if viewing and viewing.stars else NO_RATING


@dataclass(frozen=True, slots=True)
class Entry:
    entry_id: int
    key: FilmKey
    marks: Marks
    movie_id: int | None
    """None for a film outside the active catalogue."""
    to_confirm: bool = False
    """Some film of the catalogue might be this one, and the person has yet to say."""
    origin: FilmKey | None = None
    """What the film was called before the person corrected it, so that an import knows it again."""

    @property
    def label(self) -> str:
        return self.key.label

    def film_in(self, catalogue: "Catalogue") -> Film | None:
        return None if self.movie_id is None else catalogue.film(self.movie_id)

    def outline(self, catalogue: "Catalogue") -> tuple[str, int | None, tuple[str, ...]]:
        """Title, year and genres: the catalogue's, where it has the film."""
        if self.movie_id is None:
            return self.key.title, self.key.year, ()
        return catalogue.outline(self.movie_id)

    def is_version_of(self, other: "Entry") -> bool:
        """Ids alone cannot tell, since those given out after a backup are given again."""
        ours, theirs = self.origin or self.key, other.origin or other.key
        same_year = len({ours.year, theirs.year} - {None}) <= 1
        return ours.title == theirs.title and same_year and not ours.contradicts(theirs)
