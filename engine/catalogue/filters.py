"""What a person can ask of a list.

A kind of filter is one subclass of `Filter`, most often of `Limit` or `Mood`. Lists, messages and
the app's chips need no entry for it, and it is stored as the words that asked for it. One that has
an option and a key of its own is a row of `CONTROLS`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.genres import find_genre
from engine.catalogue.suitability import grounds_at, suitable_at
from engine.catalogue.years import parse_years, spell_years
from engine.core.errors import InputError
from engine.person import Person

Mask = NDArray[np.bool_]
Fit = NDArray[np.float32]
"""From 0 to 1 for each film."""
DIAL_STEP = 0.25


class Filter(ABC):
    @property
    @abstractmethod
    def label(self) -> str:
        """A few words, for a chip or a message."""

    def added_to(self, filters: Filters) -> Filters:
        return replace(filters, wished=(*filters.wished, self))

    def opposite(self) -> Filter | None:
        return None

    def can_judge(self, catalogue: Catalogue) -> bool:
        """Whether the catalogue has the kind of fact that this needs."""
        return True

    def for_people(self, people: Sequence[Person]) -> Self:
        return self

    def grounds(self, catalogue: Catalogue) -> str | None:
        """What it rests on, where a person must be told."""
        return None


class Mood(Filter):
    """Only ranks."""

    @abstractmethod
    def fit(self, catalogue: Catalogue) -> Fit: ...

    def can_judge(self, catalogue: Catalogue) -> bool:
        return bool(np.ptp(self.fit(catalogue)))


class Limit(Filter):
    """Always holds. A film whose fact is unknown passes neither it nor its opposite."""

    negation = "not"

    @abstractmethod
    def passing(self, catalogue: Catalogue) -> Mask: ...

    @abstractmethod
    def known(self, catalogue: Catalogue) -> Mask: ...

    def failing(self, catalogue: Catalogue) -> Mask:
        return self.known(catalogue) & ~self.passing(catalogue)

    def fit(self, catalogue: Catalogue) -> Fit | None:
        """How fully each film that passes is what was meant, where that can differ."""
        return None

    def opposite(self) -> Filter | None:
        return Not(self)

    def can_judge(self, catalogue: Catalogue) -> bool:
        return bool(self.known(catalogue).any())


@dataclass(frozen=True)
class Not(Limit):
    limit: Limit

    @property
    def label(self) -> str:
        return f"{self.limit.negation} {self.limit.label}"

    def passing(self, catalogue: Catalogue) -> Mask:
        return self.limit.failing(catalogue)

    def known(self, catalogue: Catalogue) -> Mask:
        return self.limit.known(catalogue)

    def opposite(self) -> Limit:
        return self.limit

    def can_judge(self, catalogue: Catalogue) -> bool:
        return self.limit.can_judge(catalogue)

    def for_people(self, people: Sequence[Person]) -> Self:
        return replace(self, limit=self.limit.for_people(people))


@dataclass(frozen=True)
class Genres(Limit):
    """Any of these."""

    names: tuple[str, ...]
    negation = "no"

    @property
    def label(self) -> str:
        return " or ".join(self.names)

    def passing(self, catalogue: Catalogue) -> Mask:
        return catalogue.in_genres(*self.names)

    def known(self, catalogue: Catalogue) -> Mask:
        return catalogue.has_genres


@dataclass(frozen=True)
class Span(Limit):
    """A number within bounds, which are inclusive. None leaves that end open."""

    least: int | None
    most: int | None

    @abstractmethod
    def values(self, catalogue: Catalogue) -> NDArray[np.int32]:
        """0 stands for unknown."""

    def known(self, catalogue: Catalogue) -> Mask:
        return self.values(catalogue) > 0

    def passing(self, catalogue: Catalogue) -> Mask:
        values = self.values(catalogue)
        above = values >= max(self.least or 1, 1)
        return above if self.most is None else above & (values <= self.most)

    def opposite(self) -> Limit:
        if self.least is None and self.most is not None:
            return type(self)(self.most + 1, None)
        if self.most is None and self.least is not None:
            return type(self)(None, self.least - 1)
        return Not(self)


class Released(Span):
    @property
    def label(self) -> str:
        first, last = self.least, self.most
        if first is None or last is None:
            return f"{first} or later" if last is None else f"{last} or earlier"
        if first % 10 == 0 and last == first + 9:
            return f"{first}s"
        return str(first) if first == last else f"{first}-{last}"

    def values(self, catalogue: Catalogue) -> NDArray[np.int32]:
        return catalogue.years


@dataclass(frozen=True)
class ForChild(Limit):
    age: int

    @property
    def label(self) -> str:
        return f"for age {self.age}"

    def passing(self, catalogue: Catalogue) -> Mask:
        return suitable_at(self.age, catalogue)

    def known(self, catalogue: Catalogue) -> Mask:
        return np.ones(len(catalogue), bool)  # so that it is never set aside

    def fit(self, catalogue: Catalogue) -> Fit | None:
        """A film may do a young child no harm and still not be made for one."""
        is_theirs = catalogue.in_genres("Children")
        return np.where(is_theirs, np.float32(1), np.float32(0.5)) if self.age < 10 else None

    def opposite(self) -> Limit:
        return Not(Genres(("Children",)))

    def grounds(self, catalogue: Catalogue) -> str | None:
        return grounds_at(self.age, catalogue)


@dataclass(frozen=True)
class Control:
    """Fields of `Filters` that an option or a key sets, a profile remembers and the bar shows."""

    option: str
    fields: tuple[str, ...]
    metavar: str
    help: str
    read: Callable[[str], tuple[Any, ...]] | None = None
    """From typed text to the fields. Without it, the one field holds a number or genres."""
    limit: Callable[..., Limit] | None = None
    words: Callable[..., str] = str
    """This and `limit` are given the fields, if any is set."""
    key: str = ""
    when_unset: str = ""
    takes_genres: bool = False

    def values(self, filters: Filters) -> list[Any]:
        """Nothing while none of them is given."""
        values = [getattr(filters, field) for field in self.fields]
        return values if any(value not in (None, (), []) for value in values) else []

    def label(self, filters: Filters) -> str:
        return self.words(*values) if (values := self.values(filters)) else ""

    def set_to(self, typed: Any, filters: Filters) -> Filters:
        """None unsets it."""
        if typed is None:
            values = tuple(getattr(Filters, field) for field in self.fields)
        else:
            values = self.read(typed) if self.read else (typed,)
        return replace(filters, **dict(zip(self.fields, values, strict=True)))


CONTROLS = {
    "genres": Control(
        "--genre",
        ("genres",),
        "G",
        "Only this genre. Repeat it for any of several.",
        limit=Genres,
        words=", ".join,
        key="g",
        when_unset="All genres",
        takes_genres=True,
    ),
    "without_genres": Control(
        "--without-genre",
        ("without_genres",),
        "G",
        "Never this genre. It can be repeated.",
        limit=lambda names: Not(Genres(names)),
        words=lambda names: ", ".join(f"no {name}" for name in names),
        key="g",
        takes_genres=True,
    ),
    "years": Control(
        "--years",
        ("first_year", "last_year"),
        "1990-1999",
        "Only these years: 1990-1999, 1990s, 2000-, -1979 or 1994.",
        read=parse_years,
        limit=Released,
        words=spell_years,
        key="y",
        when_unset="All years",
    ),
    "popularity": Control(
        "--popularity", ("popularity",), "P", "From -1, hidden gems, to 1, crowd favourites."
    ),
}
GENRE_FIELDS = [control.fields[0] for control in CONTROLS.values() if control.takes_genres]


@dataclass(frozen=True)
class Filters:
    genres: tuple[str, ...] = ()
    """A film needs at least one of these."""
    without_genres: tuple[str, ...] = ()
    """Any one of these removes a film."""
    first_year: int | None = None
    last_year: int | None = None
    popularity: float = 0.0
    """From -1, hidden gems, to 1, crowd favourites."""
    like: tuple[int, ...] = ()
    """Movie ids to rank by likeness to."""
    surprise: bool = False
    wished: tuple[Filter, ...] = ()
    """The limits and moods of a wish."""

    def __post_init__(self) -> None:
        if isinstance(self.genres, str) or isinstance(self.without_genres, str):
            raise InputError('Give genres as a tuple, such as ("Horror",).')
        if isinstance(self.first_year, str) or isinstance(self.last_year, str):
            raise InputError("Give years as numbers, such as 1990.")
        if not -1 <= self.popularity <= 1:
            raise InputError("Popularity runs from -1 (hidden gems) to 1 (crowd favourites).")

    @property
    def ranks(self) -> bool:
        """Whether any of it bears on the order."""
        has_mood = any(isinstance(each, Mood) for each in self.wished)
        return bool(has_mood or self.like or self.surprise or self.popularity)

    def for_people(self, *people: Person) -> Self:
        """With what depends on who is watching: their watchlists, and a child's limit."""
        wished = [each.for_people(people) for each in self.wished]
        ages = [person.age for person in people if person.age is not None]
        child = [ForChild(min(ages))] if ages else []
        return replace(self, wished=tuple(dict.fromkeys([*wished, *child])))

    def limits(self, catalogue: Catalogue) -> list[Limit]:
        genres: dict[str, Any] = {
            field: tuple(find_genre(name, catalogue.genres) for name in getattr(self, field))
            for field in GENRE_FIELDS
        }
        if both := set(genres["genres"]) & set(genres["without_genres"]):
            raise InputError(f"{min(both)} is both asked for and left out. Drop one of the two.")
        spelled = replace(self, **genres)
        limits = [
            control.limit(*values)
            for control in CONTROLS.values()
            if control.limit and (values := control.values(spelled))
        ]
        return [*limits, *(each for each in self.wished if isinstance(each, Limit))]

    def passing(self, catalogue: Catalogue) -> Mask:
        """The films within every limit, by position."""
        mask = np.ones(len(catalogue), bool)
        for limit in self.limits(catalogue):
            mask &= limit.passing(catalogue)
        return mask

    def mood(self, catalogue: Catalogue) -> Fit | None:
        """How well each film fits what only ranks, or None if nothing does."""
        fits = [
            fit for limit in self.limits(catalogue) if (fit := limit.fit(catalogue)) is not None
        ]
        if moods := [each.fit(catalogue) for each in self.wished if isinstance(each, Mood)]:
            fits.append(np.mean(moods, axis=0))
        return np.prod(fits, axis=0) if fits else None

    def grounds(self, catalogue: Catalogue) -> list[str]:
        return [words for each in self.wished if (words := each.grounds(catalogue))]

    def turned(self, steps: int) -> Self:
        """With the dial of popularity moved, as far as it goes."""
        return replace(self, popularity=min(max(self.popularity + steps * DIAL_STEP, -1.0), 1.0))

    def cycling(self, genre: str) -> Self:
        """With a genre moved on one step: any, wanted, avoided, and any again."""
        wanted, avoided = {*self.genres} - {genre}, {*self.without_genres} - {genre}
        if genre not in self.without_genres:
            (avoided if genre in self.genres else wanted).add(genre)
        return replace(self, genres=(*sorted(wanted),), without_genres=(*sorted(avoided),))
