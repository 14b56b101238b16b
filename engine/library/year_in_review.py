"""What a person watched in one year, or in all."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from heapq import nlargest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.core.stars import LEVELS, LIKED
from engine.library.diary import name_of
from engine.library.entry import Entry
from engine.library.profile import Profile
from engine.library.viewing import Viewings

_LISTED = 8
_FACETS = {"Countries": "countries", "Directors": "directors", "Actors": "cast"}


class Count(NamedTuple):
    name: str
    number: int
    stars: float | None = None
    """The mean of those that were given."""


class Watched(NamedTuple):
    """One film's part in the period."""

    entry: Entry
    viewings: Viewings
    stars: float | None

    @property
    def is_new(self) -> bool:
        return not (self.viewings and self.viewings[0].rewatch)


@dataclass(frozen=True)
class YearInReview:
    year: int | None
    """None for all time, in which a film that was rated or seen but never logged counts once."""
    watched: list[Watched]
    viewings: int
    rewatches: int
    minutes: int
    of_unknown_length: int
    """Films that `minutes` leaves out."""
    days: Counter[date]
    periods: list[Count]
    """Viewings by month, or by year for all time."""
    stars: list[Count]
    tallies: dict[str, list[Count]]
    """Films by genre, decade, country, director and actor, where those are known."""
    finds: list[Count]
    """The best liked of the films seen for the first time, the least known first."""
    rewatched: list[Count]
    has_facts: bool

    @property
    def title(self) -> str:
        return f"{self.year} in review" if self.year else "All time in review"

    @property
    def mean_stars(self) -> float | None:
        given = [film.stars for film in self.watched if film.stars]
        return sum(given) / len(given) if given else None

    @property
    def figures(self) -> list[tuple[str, str]]:
        """Each with what it is."""

        def counted(number: int, one: str, many: str = "") -> tuple[str, str]:
            return f"{number:,}", one if number == 1 else many or f"{one}s"

        hours, noun = counted(round(self.minutes / 60), "hour")
        mean = self.mean_stars
        return [
            counted(len(self.watched), "film"),
            *[(hours + "+" * bool(self.of_unknown_length), noun)] * bool(self.minutes),
            counted(self.viewings, "viewing"),
            counted(self.rewatches, "rewatch", "rewatches"),
            counted(len(self.days), "day"),
            *([(f"{mean:.1f}", "stars on average")] if mean else []),
        ]

    @property
    def charts(self) -> dict[str, list[Count]]:
        """Every count that is drawn as bars."""
        charts = {"Months" if self.year else "Years": self.periods, "Stars": self.stars[::-1]}
        drawn = {name: bars for name, bars in charts.items() if any(bar.number for bar in bars)}
        return drawn | self.tallies

    @property
    def calendar(self) -> list[list[date | None]]:
        """The year's weeks, each from Monday, with None for the days of other years."""
        if not self.year:
            return []
        first, last = date(self.year, 1, 1), date(self.year, 12, 31)
        days = range(first.toordinal() - first.weekday(), last.toordinal() + 7 - last.weekday())
        dates = [
            date.fromordinal(day) if first.toordinal() <= day <= last.toordinal() else None
            for day in days
        ]
        return [dates[monday : monday + 7] for monday in range(0, len(dates), 7)]

    @property
    def caveats(self) -> list[str]:
        unlogged = sum(not film.viewings for film in self.watched)
        caveats = {
            f"Films rated or seen but not in the diary, each counted once: {unlogged:,}.": unlogged,
            f"Films of unknown length, left out of the hours: {self.of_unknown_length:,}.": (
                self.minutes and self.of_unknown_length
            ),
            "An update adds hours, countries, directors and actors: `movierec update`.": (
                self.watched and not self.has_facts
            ),
        }
        return [caveat for caveat, applies in caveats.items() if applies]


def years_of(profile: Profile) -> list[int]:
    """Those that have viewings, the earliest first."""
    days = {viewing.day for entry in profile.entries() for viewing in entry.marks.viewings}
    return sorted({day.year for day in days if day})


def likeliest_year(years: Sequence[int], today: date | None = None) -> int | None:
    """The latest, but in January people look back on the year that has just ended."""
    today = today or date.today()
    if today.month == 1 and today.year - 1 in years:
        return today.year - 1
    return max(years, default=None)


def review(profile: Profile, year: int | None) -> YearInReview:
    catalogue = profile.dataset.catalogue
    watched = _watched(profile.entries(), year)
    viewings = [viewing for film in watched for viewing in film.viewings]
    days = Counter(viewing.day for viewing in viewings if viewing.day)
    known = [film for film in watched if film.entry.movie_id is not None]
    positions = catalogue.positions(film.entry.movie_id or 0 for film in known)
    stars = np.array([film.stars or 0 for film in known], float)
    minutes = catalogue.minutes[positions]
    times = np.array([len(film.viewings) or 1 for film in known], int)
    ids = [film.entry.movie_id for film in known]
    fame = dict(zip(ids, catalogue.fame[positions].tolist(), strict=True))
    levels = Counter(film.stars for film in watched)
    finds = (film for film in watched if film.is_new and (film.stars or 0) >= LIKED)
    again = (film for film in watched if len(film.viewings) > 1 or not film.is_new)

    def listed(films: Iterable[Watched]) -> list[Count]:
        return [Count(name_of(f.entry, catalogue), len(f.viewings), f.stars) for f in films]

    def worth(film: Watched) -> tuple[float, float]:
        return film.stars or 0, -fame.get(film.entry.movie_id, np.inf)

    return YearInReview(
        year=year,
        watched=watched,
        viewings=len(viewings),
        rewatches=sum(viewing.rewatch for viewing in viewings),
        minutes=int(minutes @ times),
        of_unknown_length=len(watched) - int(np.count_nonzero(minutes)),
        days=days,
        has_facts=catalogue.has_facts,
        periods=_periods(days, year),
        stars=[Count(f"{level:g}", levels[level]) for level in LEVELS],
        tallies=_tallies(catalogue, positions, stars),
        finds=listed(nlargest(_LISTED, finds, key=worth)),
        rewatched=listed(nlargest(_LISTED, again, key=lambda f: (len(f.viewings), f.stars or 0))),
    )


def _watched(entries: Iterable[Entry], year: int | None) -> list[Watched]:
    if year is None:
        return [Watched(e, e.marks.viewings, e.marks.stars) for e in entries if e.marks.watched]
    watched = []
    for entry in entries:
        if viewings := tuple(v for v in entry.marks.viewings if v.day and v.day.year == year):
            given = [viewing.stars for viewing in viewings if viewing.stars]
            watched.append(Watched(entry, viewings, given[-1] if given else entry.marks.stars))
    return watched


def _periods(days: Counter[date], year: int | None) -> list[Count]:
    counts: Counter[int] = Counter()
    for day, viewings in days.items():
        counts[day.month if year else day.year] += viewings
    if year:
        return [Count(f"{date(year, month, 1):%b}", counts[month]) for month in range(1, 13)]
    return [Count(str(each), counts[each]) for each in sorted(counts)]


def _tallies(
    catalogue: Catalogue, positions: NDArray[np.int64], stars: NDArray[np.float64]
) -> dict[str, list[Count]]:
    films, genres = catalogue.genre_flags[positions].nonzero()
    years = catalogue.years[positions]
    decades = [f"{decade}0s" for decade in range(years.max(initial=0) // 10 + 1)]
    by_decade = _commonest(decades, years[years > 0] // 10, stars[years > 0], len(decades))
    tallies = {
        "Genres": _commonest(catalogue.genres, genres, stars[films]),
        "Decades": sorted(by_decade, reverse=True),
    }
    for heading, name in _FACETS.items():
        values, sizes = catalogue.facts[name].rows(positions)
        tallies[heading] = _commonest(catalogue.facts[name].names, values, stars.repeat(sizes))
    return {heading: counts for heading, counts in tallies.items() if counts}


def _commonest(
    names: Sequence[str], indices: NDArray[np.integer], stars: NDArray[np.float64], n: int = _LISTED
) -> list[Count]:
    """Of equals, the better liked comes first. In `stars`, 0 stands for none."""
    found, places, films = np.unique(indices, return_inverse=True, return_counts=True)
    means = np.bincount(places, stars) / np.bincount(places, stars > 0).clip(1)
    return [
        Count(names[found.item(at)], films.item(at), round(means.item(at), 2) or None)
        for at in np.lexsort((-means, -films))[:n].tolist()
    ]
