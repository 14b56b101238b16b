"""The engine's front door."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import TypedDict, Unpack

import numpy as np
import torch

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.filters import Filters
from engine.core.errors import InputError, MovierecError
from engine.core.home import Home
from engine.core.progress import OnProgress, ignore_progress
from engine.datasets.dataset import Dataset
from engine.datasets.store import DatasetStore
from engine.models.devices import choose_device
from engine.models.ensemble import Ensemble
from engine.models.names import BLEND
from engine.person import Person
from engine.ranking.fold_in import Floats, FoldedPerson, row_of
from engine.ranking.ranker import Mask, Ranker
from engine.ranking.reasons import find_reasons
from engine.ranking.results import Pick, Reason, TasteGroup
from engine.ranking.similar import Likeness
from engine.ranking.taste_groups import find_taste_groups
from engine.training import checkpoint
from engine.training.status import is_trained, served_run

Who = Mapping[int, float] | Person
"""Stars by movie id, or all that is known of a person."""
_NO_FILTERS = Filters()
_ROUGH_BELOW = 5
_UNHAPPIEST_WEIGHT = 2.0


class Evidence(TypedDict, total=False):
    """What is known of a person beside their ratings. `Person` says what each means."""

    seen: Collection[int]
    not_seen: Collection[int]
    hidden: Collection[int]
    leanings: Collection[int]


class Recommender:
    """Answers for any person from their ratings alone. It never reads or writes a profile."""

    def __init__(self, catalogue: Catalogue, ensemble: Ensemble) -> None:
        self.catalogue = catalogue
        self._ensemble = ensemble
        self._ranker = Ranker(catalogue, ensemble)
        self._likeness = Likeness(catalogue, ensemble)
        self._last: tuple[Person, FoldedPerson] | None = None

    @classmethod
    def open(
        cls,
        dataset: Dataset | None = None,
        *,
        device: str = "auto",
        train: bool = True,
        on_progress: OnProgress = ignore_progress,
    ) -> "Recommender":
        """The active data set and its models, trained first if they are missing."""
        dataset = dataset or DatasetStore(Home.locate()).active()
        # One person is scored sooner on the CPU than a GPU starts up.
        serving = choose_device("cpu" if device == "auto" else device)
        if train and not is_trained(dataset):
            from engine import pipeline

            pipeline.train(dataset, device=device, on_progress=on_progress)
        run = served_run(dataset)
        if not run or not run.ready:
            raise MovierecError(f"No model is trained on {dataset.name} yet. Run `movierec train`.")
        return cls(dataset.catalogue, checkpoint.load(run.served, serving))

    @property
    def models(self) -> tuple[str, ...]:
        return self._ensemble.ready

    def recommend(
        self,
        ratings: Who,
        n: int = 10,
        model: str = BLEND,
        *,
        filters: Filters = _NO_FILTERS,
        by_stars: bool = False,
        among: Iterable[int] | None = None,
        **evidence: Unpack[Evidence],
    ) -> list[Pick]:
        """The best films to watch next. `among` ranks only those films, however rare."""
        person, ranker = _person(ratings, evidence), self._ranker
        reading = self._read(person)
        affinity, stars = reading.films(model)
        pool = ranker.listable if among is None else self._mask(among)
        allowed = pool & filters.passing(self.catalogue) & ~self._mask(_closed_to(person))
        if by_stars:
            films = ranker.top(stars, allowed & ranker.within_dial(filters.popularity), _length(n))
        else:
            usual = fmean(person.ratings.values()) if person.ratings and model == BLEND else 0
            films = ranker.by_affinity(
                ranker.dialled(affinity, stars, filters.popularity),
                allowed,
                self.catalogue.positions([*person.ratings, *person.seen]),
                _length(n),
                ranker.pleasing(stars, allowed, usual),
            )
        return self._picks(reading, model, films, stars)

    def recommend_together(
        self, people: Sequence[Person], n: int = 10, *, filters: Filters = _NO_FILTERS
    ) -> list[tuple[Pick, ...]]:
        """Films that none of them has seen and none should dislike, with a pick for each person."""
        if not people:
            raise InputError("Name at least one person to recommend for.")
        ranker, readings = self._ranker, [self._read(person) for person in people]
        affinities, stars = map(np.stack, zip(*(r.films(BLEND) for r in readings), strict=True))
        # What the least keen of them thinks counts for more than the average.
        shared = (affinities.mean(0) + affinities.min(0)) / 2 + _UNHAPPIEST_WEIGHT * stars.min(0)
        closed = self._mask(film for person in people for film in _closed_to(person))
        allowed = ranker.listable & filters.passing(self.catalogue) & ~closed
        watched = self.catalogue.positions(
            film for one in people for film in (*one.ratings, *one.seen)
        )
        shared = ranker.dialled(shared, stars.min(0), filters.popularity)
        films = ranker.by_affinity(shared, allowed, watched, _length(n), allowed)
        picks = (self._picks(r, BLEND, films, s) for r, s in zip(readings, stars, strict=True))
        return list(zip(*picks, strict=True))

    def predict(
        self,
        ratings: Who,
        movie_ids: Iterable[int],
        model: str = BLEND,
        **evidence: Unpack[Evidence],
    ) -> list[float]:
        """The stars that the person would give each film."""
        _, stars = self._read(_person(ratings, evidence)).films(model)
        return list(stars[self.catalogue.positions(movie_ids)].tolist())

    def estimate(
        self,
        ratings: Who,
        movie_ids: Iterable[int],
        model: str = BLEND,
        **evidence: Unpack[Evidence],
    ) -> list[Pick]:
        """As `predict`, with each film's details and the range of its stars."""
        reading = self._read(_person(ratings, evidence))
        films = self.catalogue.positions(movie_ids).tolist()
        return self._picks(reading, model, films, reading.films(model)[1])

    def scores(
        self,
        ratings: Who,
        movie_ids: Iterable[int],
        model: str = BLEND,
        **evidence: Unpack[Evidence],
    ) -> list[float]:
        """What lists are ranked by: the log of each film's share of the person's interest."""
        affinity, _ = self._read(_person(ratings, evidence)).films(model)
        return list(affinity[self.catalogue.positions(movie_ids)].tolist())

    def explain(
        self,
        ratings: Who,
        movie_ids: Iterable[int],
        model: str = BLEND,
        **evidence: Unpack[Evidence],
    ) -> list[tuple[Reason, ...]]:
        """For each film, up to three ratings without which its score would fall most."""
        reading = self._read(person := _person(ratings, evidence))
        positions = torch.from_numpy(self.catalogue.positions(movie_ids))

        def reason(entry: int) -> Reason:
            film = self.catalogue.film_at(int(reading.by_position.columns[entry]))
            return Reason(film, person.ratings[film.movie_id])

        return [tuple(map(reason, entries)) for entries in find_reasons(reading, model, positions)]

    def similar(self, movie_id: int, n: int = 10, model: str = BLEND) -> list[Film]:
        """Films like this one, by one model, by item-item `cosine`, or by all of them."""
        likeness = self._likeness.to(self.catalogue.position(movie_id), model)
        allowed = self._ranker.listable & ~self._mask([movie_id])
        return [
            self.catalogue.film_at(film) for film in self._ranker.top(likeness, allowed, _length(n))
        ]

    def next_question(
        self, ratings: Who, *, skip: Collection[int] = (), **evidence: Unpack[Evidence]
    ) -> Film:
        """The film to ask about next: likely to have been seen, and telling either way."""
        person, columns = _person(ratings, evidence), self._ensemble.columns
        open_films = ~self._mask([*_closed_to(person), *person.not_seen, *skip])
        if not open_films.any():
            raise MovierecError("You have answered for every film of this data set.")
        values = self._ensemble.clusters.question_values(self._read(person).row)[
            : len(columns.films)
        ]
        # Past the films that the crowd knows, the most rated come first.
        worth = -1 / (1 + columns.counts)
        worth[columns.films[: len(values)]] = values
        return self.catalogue.film_at(int(np.where(open_films, worth.cpu().numpy(), -2).argmax()))

    def taste_groups(self) -> list[TasteGroup]:
        """Distinct tastes to choose from. Pass the chosen groups' films as `leanings`."""
        return list(self._taste_groups)

    @cached_property
    def _taste_groups(self) -> list[TasteGroup]:
        return find_taste_groups(self.catalogue, self._ensemble)

    def _read(self, person: Person) -> FoldedPerson:
        person, last = person.snapshot(), self._last
        if last is None or last[0] != person:
            last = self._last = person, FoldedPerson(self._ensemble, row_of(person, self.catalogue))
        return last[1]

    def _mask(self, movie_ids: Iterable[int]) -> Mask:
        mask = np.zeros(len(self.catalogue), bool)
        mask[self.catalogue.positions(movie_ids)] = True
        return mask

    def _picks(
        self, reading: FoldedPerson, model: str, films: list[int], stars: Floats
    ) -> list[Pick]:
        columns = self._ensemble.columns
        rough = (columns.own_counts[columns.of_film[films]] < _ROUGH_BELOW).tolist()
        ranges = reading.ranges(model, stars[films]).tolist()
        return [
            Pick(
                **vars(self.catalogue.film_at(film)),
                stars=stars.item(film),
                low=low,
                high=high,
                rough=is_rough,
            )
            for film, (low, high), is_rough in zip(films, ranges, rough, strict=True)
        ]


def _person(who: Who, evidence: Evidence) -> Person:
    return replace(who, **evidence) if isinstance(who, Person) else Person(who, **evidence)


def _closed_to(person: Person) -> list[int]:
    return [*person.ratings, *person.seen, *person.hidden]


def _length(n: int) -> int:
    if n < 0:
        raise InputError(f"A list cannot hold {n} films. Ask for 1 or more.")
    return n
