"""The one step to every film up to today: IMDb's titles, Wikidata's facts and the large ratings."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import accumulate

from engine.core.errors import EXPECTED, MovierecError, describe
from engine.core.home import Home
from engine.core.progress import OnProgress, Progress, ignore_progress, within
from engine.core.storage import locked, remove_partial_files
from engine.datasets.facts import FactStore
from engine.datasets.store import DatasetStore
from engine.sources import credits
from engine.sources.movielens.releases import FULL, RELEASES, OtherCopyError
from engine.training.status import ready_models

HEADLINE = "Get every film up to today"
STALE_AFTER = 30
"""Days."""
_FACTS_SIZE = 300_000_000
_BYTES_A_MINUTE = 6_000_000 * 60
"""At 50 Mbit/s."""
_MINUTES_FOR_FACTS, _MINUTES_FOR_TRAINING = 4, 3


@dataclass(frozen=True)
class Offer:
    """What an update would do, to be shown before anything is fetched."""

    fetched_on: date | None
    with_ratings: bool
    """Whether it would end by switching to ml-32m."""
    has_ratings: bool

    @classmethod
    def at(cls, home: Home, facts_only: bool = False) -> "Offer":
        store = DatasetStore(home)
        with_ratings = not (facts_only or store.active_name == FULL)
        return cls(FactStore(home).fetched_on(), with_ratings, store.has(FULL))

    @property
    def is_stale(self) -> bool:
        return self.fetched_on is not None and (date.today() - self.fetched_on).days > STALE_AFTER

    @property
    def title(self) -> str:
        if self.fetched_on is None:
            return HEADLINE
        return "Refresh the films" + f", and switch to {FULL}" * self.with_ratings

    @property
    def age(self) -> str:
        if self.fetched_on is None:
            return "never fetched"
        days = max((date.today() - self.fetched_on).days, 0)
        return {0: "fetched today", 1: "fetched yesterday"}.get(days, f"fetched {days} days ago")

    @property
    def cost(self) -> str:
        size = _FACTS_SIZE + RELEASES[FULL].size * (self.with_ratings and not self.has_ratings)
        work = _MINUTES_FOR_FACTS + _MINUTES_FOR_TRAINING * self.with_ratings
        return f"about {round(size / 1e6, -1):.0f} MB and {size / _BYTES_A_MINUTE + work:.0f} min"

    @property
    def terms(self) -> str:
        ratings = "; MovieLens: research use" * self.with_ratings
        return f"IMDb: personal, non-commercial use{ratings}; Wikidata: CC0"

    @property
    def sources(self) -> list[str]:
        """A paragraph for each: what it gives, and its terms in full."""
        release = RELEASES[FULL]
        return [
            f"Titles, lengths and votes, from datasets.imdbws.com. {credits.IMDB_TERMS}",
            f"Directors, casts, languages and more. {credits.WIKIDATA}",
            *[f"{release.description}. {release.terms}"] * self.with_ratings,
        ]


class UpdateError(MovierecError):
    """An update of which a part is missing. The other parts serve."""

    def __init__(self, message: str, other_copy: str = "", lacks_facts: bool = True) -> None:
        super().__init__(message)
        self.other_copy = other_copy
        """The offer of ml-32m's other copy, if that could mend it."""
        self.lacks_facts = lacks_facts


def update(
    home: Home,
    *,
    facts: bool = True,
    ratings: bool = True,
    other_copy: bool = False,
    device: str = "auto",
    on_progress: OnProgress = ignore_progress,
) -> None:
    """Each part serves as soon as it is here, and one that fails does not stop the others."""
    from engine.datasets.fetching import fetch_imdb, fetch_wikidata  # they import pandas

    store, tables = DatasetStore(home), FactStore(home)

    def get_facts(fetch: Callable[[FactStore, OnProgress], None], report: OnProgress) -> None:
        try:
            fetch(tables, within(report, 0, 0.85))
        except MovierecError:
            store.take_in_facts(within(report, 0.85, 1))  # those that did arrive
            raise
        store.take_in_facts(within(report, 0.85, 0.95))
        if ready_models(dataset := store.active()):
            report(Progress("Placing the new films in the models", 0.95))
            from engine import pipeline  # imports torch

            pipeline.place_films(dataset)

    def get_ratings(report: OnProgress) -> None:
        store.download(FULL, on_progress=within(report, 0, 0.5), other_copy=other_copy)
        from engine import pipeline  # imports torch

        pipeline.train(store.open(FULL), device=device, on_progress=within(report, 0.5, 1))
        store.use(FULL)

    parts: list[tuple[str, float, Callable[[OnProgress], None]]] = []
    if facts:
        parts.append(("IMDb's list of today's films", 1, partial(get_facts, fetch_imdb)))
        parts.append(("Wikidata's credits", 2, partial(get_facts, fetch_wikidata)))
    if ratings:
        parts.append((f"the ratings of {FULL}", 3, get_ratings))
    waiting = partial(on_progress, Progress("Waiting for another movierec's update", 0))
    with locked(tables.folder / "update.lock", waiting):
        remove_partial_files(tables.folder)
        _run(parts, on_progress)


def _run(
    parts: list[tuple[str, float, Callable[[OnProgress], None]]], on_progress: OnProgress
) -> None:
    ends = list(accumulate(weight for _, weight, _ in parts))
    faults, other_copy = [], ""
    for (name, weight, work), end in zip(parts, ends, strict=True):
        try:
            work(within(on_progress, (end - weight) / ends[-1], end / ends[-1]))
        except EXPECTED as error:
            faults.append(f"Missing: {name}. {describe(error)}")
            other_copy = error.offer if isinstance(error, OtherCopyError) else other_copy
    if faults:
        advice = "All else works as before. Another `movierec update` goes on from here."
        raise UpdateError("\n".join([*faults, advice]), other_copy, len(faults) > bool(other_copy))
