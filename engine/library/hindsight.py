"""How well a period's ratings could have been guessed from the ratings that came before."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from statistics import fmean
from typing import NamedTuple

from engine.catalogue.catalogue import Catalogue
from engine.core.stars import STEP
from engine.library.entry import Entry
from engine.library.profile import Profile
from engine.library.year_in_review import YearInReview

_FEWEST = 5
_SURPRISES = 3


class Surprise(NamedTuple):
    name: str
    stars: float
    guess: float

    def __str__(self) -> str:
        return f"{self.name}: you gave {self.stars:g}, and the guess was {self.guess:.1f}"


@dataclass(frozen=True)
class Hindsight:
    films: int
    earlier_ratings: int
    within_half_a_star: float
    within_a_star: float
    mean_miss: float
    mean_miss_of_own_average: float
    surprises: list[Surprise]

    def __str__(self) -> str:
        return (
            f"From your {self.earlier_ratings:,} earlier ratings alone, the guesses for "
            f"{self.films:,} films were within half a star {self.within_half_a_star:.0%} of the "
            f"time, and within a star {self.within_a_star:.0%}. They missed by "
            f"{self.mean_miss:.2f} on average, and your own average by "
            f"{self.mean_miss_of_own_average:.2f}."
        )


@dataclass(frozen=True)
class Trial:
    """Stars by movie id. The models are told `earlier`, and guess `later`."""

    earlier: dict[int, float]
    later: dict[int, float]

    @classmethod
    def of(cls, profile: Profile, review: YearInReview) -> "Trial | None":
        """Where too little came before the period, its first half does. None if too few."""
        new = {
            film.entry.movie_id: film.stars
            for film in sorted(review.watched, key=lambda film: _first_day(film.entry))
            if film.entry.movie_id is not None and film.stars and (film.is_new or not review.year)
        }
        earlier = {
            entry.movie_id: entry.marks.stars
            for entry in profile.entries()
            if entry.movie_id is not None and entry.marks.stars and entry.movie_id not in new
            if _first_day(entry).year < (review.year or 0)
        }
        later = list(new.items())
        if len(earlier) < _FEWEST:
            earlier, later = earlier | dict(later[: len(later) // 2]), later[len(later) // 2 :]
        return cls(earlier, dict(later)) if min(len(earlier), len(later)) >= _FEWEST else None

    def judged(self, guesses: Iterable[float], catalogue: Catalogue) -> Hindsight:
        """`guesses` are in the order of `later`."""
        guessed = dict(zip(self.later, map(float, guesses), strict=True))
        misses = {film: abs(guessed[film] - stars) for film, stars in self.later.items()}
        average = fmean(self.earlier.values())
        worst = sorted(misses, key=misses.__getitem__, reverse=True)[:_SURPRISES]
        return Hindsight(
            films=len(misses),
            earlier_ratings=len(self.earlier),
            within_half_a_star=fmean(miss <= STEP for miss in misses.values()),
            within_a_star=fmean(miss <= 1 for miss in misses.values()),
            mean_miss=fmean(misses.values()),
            mean_miss_of_own_average=fmean(abs(stars - average) for stars in self.later.values()),
            surprises=[
                Surprise(catalogue.film(film).label, self.later[film], round(guessed[film], 1))
                for film in worst
                if misses[film] > 1
            ],
        )


def _first_day(entry: Entry) -> date:
    return entry.marks.first_watched or date.min
