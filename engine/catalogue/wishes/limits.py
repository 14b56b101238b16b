"""The hard limits that a wish can set, beside the genres and years of `Filters`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Fit, Limit, Mask, Not, Span
from engine.catalogue.suitability import AGE_RATINGS, rated
from engine.catalogue.wishes.names import films_marked, films_named, indices_named
from engine.person import Person


class Length(Span):
    @property
    def label(self) -> str:
        least, most = self.least, self.most
        if least is None and most is not None:
            return f"under {most + 1} min" if most % 5 else f"at most {most} min"
        if most is None and least is not None:
            return f"over {least - 1} min" if least % 5 else f"at least {least} min"
        return f"{least}-{most} min"

    def values(self, catalogue: Catalogue) -> NDArray[np.int32]:
        return catalogue.minutes


class ImdbRating(Span):
    """In tenths."""

    @property
    def label(self) -> str:
        if self.least is None:
            return f"IMDb {(self.most or 0) / 10:g} or less"
        return f"IMDb {self.least / 10:g} or more"

    def values(self, catalogue: Catalogue) -> NDArray[np.int32]:
        return np.rint(catalogue.imdb_ratings * 10).astype(np.int32)


@dataclass(frozen=True)
class AgeRating(Limit):
    ratings: tuple[str, ...]

    @property
    def label(self) -> str:
        return f"rated {self.ratings[-1]}" + " or milder" * (len(self.ratings) > 1)

    def passing(self, catalogue: Catalogue) -> Mask:
        return rated(catalogue, self.ratings)

    def known(self, catalogue: Catalogue) -> Mask:
        return rated(catalogue, AGE_RATINGS)

    def opposite(self) -> Limit:
        """Whoever asks for nothing rated R does not want NC-17."""
        milder = AGE_RATINGS[: AGE_RATINGS.index(self.ratings[0])]
        return AgeRating(milder) if self.ratings[0] in ("PG-13", "R", "NC-17") else Not(self)


@dataclass(frozen=True)
class Named(Limit):
    words: str

    @property
    def label(self) -> str:
        return self.words


@dataclass(frozen=True)
class Fact(Named):
    """A name in one facet that holds any of the phrases."""

    facet: str
    phrases: tuple[str, ...]
    negation = "no"

    def passing(self, catalogue: Catalogue) -> Mask:
        return films_named(catalogue, self.facet, self.phrases)

    def known(self, catalogue: Catalogue) -> Mask:
        # Most films are in no series, so there its absence is known once the credits are.
        return catalogue.facts["directors" if self.facet == "series" else self.facet].sizes > 0


@dataclass(frozen=True)
class Kind(Named):
    """A finer genre, or a tag that says the same."""

    phrases: tuple[str, ...]
    negation = "no"

    def passing(self, catalogue: Catalogue) -> Mask:
        return films_marked(catalogue, self.phrases)

    def known(self, catalogue: Catalogue) -> Mask:
        marks = catalogue.facts["subgenres"].sizes + catalogue.facts["tags"].sizes
        return (marks > 0) | self.passing(catalogue)

    def can_judge(self, catalogue: Catalogue) -> bool:
        return bool(self.passing(catalogue).any())


@dataclass(frozen=True)
class Origin(Named):
    """From one of the countries and in one of the languages. Either may be left open.

    So a French film is neither The Fifth Element, which is in English, nor one from Quebec.
    """

    countries: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()

    def _asked(self) -> list[tuple[str, tuple[str, ...]]]:
        both = (("countries", self.countries), ("languages", self.languages))
        return [(facet, phrases) for facet, phrases in both if phrases]

    def passing(self, catalogue: Catalogue) -> Mask:
        return np.asarray(np.all([films_named(catalogue, *each) for each in self._asked()], 0))

    def known(self, catalogue: Catalogue) -> Mask:
        return np.asarray(np.all([catalogue.facts[f].sizes for f, _ in self._asked()], 0))

    def failing(self, catalogue: Catalogue) -> Mask:
        partly = np.any([films_named(catalogue, *each) for each in self._asked()], 0)
        return np.asarray(self.known(catalogue) & ~partly)

    def fit(self, catalogue: Catalogue) -> Fit:
        """Inception is British too, but only in part."""
        facet, phrases = self._asked()[-1]
        return np.where(_only(catalogue, facet, phrases), np.float32(1), np.float32(0.7))


def _only(catalogue: Catalogue, facet: str, phrases: tuple[str, ...]) -> Mask:
    facts = catalogue.facts[facet]
    others = np.setdiff1d(np.arange(len(facts.names)), indices_named(catalogue, facet, phrases))
    return films_named(catalogue, facet, phrases) & ~facts.films_with(others)


@dataclass(frozen=True)
class Subtitles(Limit):
    """Whether an English speaker needs them. A film partly in English passes neither way."""

    needed: bool

    @property
    def label(self) -> str:
        return "not in English" if self.needed else "no subtitles"

    def passing(self, catalogue: Catalogue) -> Mask:
        if self.needed:
            return self.known(catalogue) & ~films_named(catalogue, "languages", ["English", "None"])
        return _only(catalogue, "languages", ("English",))

    def known(self, catalogue: Catalogue) -> Mask:
        return catalogue.facts["languages"].sizes > 0

    def opposite(self) -> Limit:
        return Subtitles(not self.needed)


@dataclass(frozen=True)
class Credit(Named):
    """The films of one person in one role."""

    role: str
    movie_ids: tuple[int, ...]

    def passing(self, catalogue: Catalogue) -> Mask:
        return np.isin(catalogue.movie_ids, self.movie_ids)

    def known(self, catalogue: Catalogue) -> Mask:
        return catalogue.facts[self.role].sizes > 0


@dataclass(frozen=True)
class Sequel(Limit):
    """A film of a series that has an earlier one."""

    negation = "no"

    @property
    def label(self) -> str:
        return "sequels"

    def passing(self, catalogue: Catalogue) -> Mask:
        series = catalogue.facts["series"]
        films = series.owners
        years = np.where(catalogue.years[films] > 0, catalogue.years[films], 9999)
        first_years = np.full(len(series.names), 9999)
        np.minimum.at(first_years, series.values, years)
        return np.isin(np.arange(len(catalogue)), films[years > first_years[series.values]])

    def known(self, catalogue: Catalogue) -> Mask:
        return Fact("", "series", ()).known(catalogue) | self.passing(catalogue)


@dataclass(frozen=True)
class OnWatchlist(Limit):
    """With several people, on anyone's."""

    movie_ids: frozenset[int] | None = None

    @property
    def label(self) -> str:
        return "on the watchlist"

    def for_people(self, people: Sequence[Person]) -> Self:
        if not people:
            return self
        return replace(self, movie_ids=frozenset().union(*(one.watchlist for one in people)))

    def passing(self, catalogue: Catalogue) -> Mask:
        return np.isin(catalogue.movie_ids, [*(self.movie_ids or ())])

    def known(self, catalogue: Catalogue) -> Mask:
        return np.ones(len(catalogue), bool)


@dataclass(frozen=True)
class _Group(Limit):
    limits: tuple[Limit, ...]

    def known(self, catalogue: Catalogue) -> Mask:
        return self.passing(catalogue) | self.failing(catalogue)

    def for_people(self, people: Sequence[Person]) -> Self:
        return replace(self, limits=tuple(limit.for_people(people) for limit in self.limits))

    def can_judge(self, catalogue: Catalogue) -> bool:
        return any(limit.can_judge(catalogue) for limit in self.limits)


class AnyOf(_Group):
    @property
    def label(self) -> str:
        return " or ".join(limit.label for limit in self.limits)

    def passing(self, catalogue: Catalogue) -> Mask:
        return np.asarray(np.any([limit.passing(catalogue) for limit in self.limits], 0))

    def failing(self, catalogue: Catalogue) -> Mask:
        return np.asarray(np.all([limit.failing(catalogue) for limit in self.limits], 0))


class AllOf(_Group):
    negation = "no"

    @property
    def label(self) -> str:
        return " ".join(limit.label for limit in self.limits)

    def passing(self, catalogue: Catalogue) -> Mask:
        return np.asarray(np.all([limit.passing(catalogue) for limit in self.limits], 0))

    def failing(self, catalogue: Catalogue) -> Mask:
        return np.asarray(np.any([limit.failing(catalogue) for limit in self.limits], 0))
