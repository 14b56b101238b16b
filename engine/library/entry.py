"""What the library holds about one film."""

from dataclasses import dataclass
from datetime import date, datetime, time

from engine.catalogue.key import FilmKey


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
        seen = self.seen or later.seen
        watched = bool(rating.stars or seen)
        # Watching a film takes it off the watchlist, unless it was put there to be seen again.
        wanted = (one.watchlist and (one.watched or not watched) for one in (self, later))
        return Marks(
            stars=rating.stars,
            rated_at=rating.rated_at,
            seen=seen,
            watchlist=any(wanted),
            hidden=self.hidden or later.hidden,
            not_seen=(self.not_seen or later.not_seen) and not watched,
            leaning=self.leaning or later.leaning,
        )

    @property
    def rated_on(self) -> date | None:
        """In the person's time zone. Midnight stands for a bare date, which is the same in all."""
        if self.rated_at is None:
            return None
        is_bare = self.rated_at.time() == time.min
        return (self.rated_at if is_bare else self.rated_at.astimezone()).date()

    @property
    def watched(self) -> bool:
        return bool(self.stars or self.seen)

    @property
    def listed(self) -> bool:
        """Whether the person has said anything about this film itself."""
        return self.watched or self.watchlist or self.hidden or self.not_seen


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
