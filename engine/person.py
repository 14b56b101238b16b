"""All that the recommender is told about one person."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Person:
    """Films are movie ids. The fields are also the keyword arguments of `Recommender`'s calls."""

    ratings: Mapping[int, float] = field(default_factory=dict)
    seen: Collection[int] = ()
    """Watched but not rated: evidence, and never recommended."""
    not_seen: Collection[int] = ()
    """Said not to have been seen: evidence, and can still be recommended."""
    hidden: Collection[int] = ()
    """Never recommended, and no evidence."""
    leanings: Collection[int] = ()
    """The films that showed the taste groups picked: a prior that fades as ratings come."""
    watchlist: Collection[int] = ()
    """What a wish for "my watchlist" means, and no evidence."""
    age: int | None = None
    """A child's age. Then only films that are known to suit it are offered."""

    @property
    def has_taste(self) -> bool:
        """Whether anything is known of what they like."""
        return bool(self.ratings or self.seen or self.leanings)

    def snapshot(self) -> "Person":
        """A copy to compare with later, which the caller's changes do not reach."""
        films = (self.seen, self.not_seen, self.hidden, self.leanings, self.watchlist)
        seen, not_seen, hidden, leanings, watchlist = map(frozenset, films)
        return Person(dict(self.ratings), seen, not_seen, hidden, leanings, watchlist, self.age)
