"""The engine's front door."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property, lru_cache
from itertools import islice
from typing import TypedDict, Unpack

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.filters import Filters, Mask
from engine.core.errors import InputError, MovierecError
from engine.core.home import Home
from engine.core.progress import OnProgress, ignore_progress
from engine.datasets.dataset import Dataset
from engine.datasets.store import DatasetStore
from engine.models.content.placement import Placement
from engine.models.devices import choose_device
from engine.models.ensemble import Ensemble
from engine.models.names import BLEND
from engine.person import Person
from engine.ranking.discovery import Discovery
from engine.ranking.fold_in import Floats, FoldedPerson, row_of
from engine.ranking.interview import choose_question
from engine.ranking.loyalty import Following
from engine.ranking.merits import merit_of
from engine.ranking.ranker import Ranker, best_first
from engine.ranking.reasons import Reasons
from engine.ranking.results import Pick, Reason, TasteGroup
from engine.ranking.similar import Likeness
from engine.ranking.taste_groups import TasteGroups
from engine.ranking.themes import Themes
from engine.ranking.viewer import Viewer
from engine.ranking.wishing import wished
from engine.training import checkpoint
from engine.training.status import is_trained, served_run

Who = Mapping[int, float] | Person
"""Stars by movie id, or all that is known of a person."""
_NO_FILTERS, _NOBODY = Filters(), Person()
_ROUGH_BELOW = 0.4
_UNHAPPIEST_WEIGHT = 2.0
_FIRST_PAGE = 30
_MORE_LIKELY_THAN_NOT = np.log(2)


class Evidence(TypedDict, total=False):
    """What is known of a person beside their ratings. `Person` says what each means."""

    seen: Collection[int]
    not_seen: Collection[int]
    hidden: Collection[int]
    leanings: Collection[int]
    watchlist: Collection[int]
    age: int | None


class Recommender:
    """Answers for any person from their ratings alone. It never reads or writes a profile."""

    def __init__(self, dataset: Dataset, ensemble: Ensemble, placement: Placement) -> None:
        self.catalogue = catalogue = dataset.catalogue
        self._dataset, self._ensemble, self._placement = dataset, ensemble, placement
        log_likes = placement.log_likes.contiguous().cpu().numpy()
        self._discovery = discovery = Discovery(catalogue, log_likes)
        first_parts = placement.first_parts.cpu().numpy()
        self._ranker = Ranker(discovery.fame, first_parts, catalogue.years, discovery.is_new)
        self._themes = Themes(catalogue, discovery.popularity)
        self._following = Following(catalogue, placement.trust.cpu().numpy(), discovery.popularity)
        self._likeness = Likeness(catalogue, ensemble, placement)
        self._groups = TasteGroups(catalogue, placement, discovery.popularity)
        self._reasons = Reasons(catalogue)
        # One list is much like the last, and a film's facts take longer to read than its score.
        self._film_at = lru_cache(maxsize=1024)(catalogue.film_at)
        self._last: Viewer | None = None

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
        ensemble = checkpoint.load(saved := run.served, serving)
        return cls(dataset, ensemble, checkpoint.placement_for(saved, ensemble, dataset.catalogue))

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
        wish: str = "",
        discover: bool = True,
        by_stars: bool = False,
        among: Iterable[int] | None = None,
        **evidence: Unpack[Evidence],
    ) -> list[Pick]:
        """The best films to watch next. Without `discover`, those that fit best, seen or not."""
        viewer = self._view(ratings, evidence)
        filters = self._narrowed(filters, wish, viewer.person)
        allowed = self._allowed(filters, among) & viewer.open_films
        scores = self._steered(
            viewer.scores(model, discover), viewer.sure_stars(model), allowed, filters
        )
        if by_stars:
            films = self._ranker.by_stars(scores, viewer.folded.films(model)[1], allowed)
        elif discover:
            films = self._ranker.for_discovery(scores, allowed, viewer.watched)
        else:
            films = best_first(scores, allowed)
        return self._picks(viewer, model, _first(films, n))

    def probably_seen(
        self,
        ratings: Who,
        n: int = 5,
        *,
        filters: Filters = _NO_FILTERS,
        **evidence: Unpack[Evidence],
    ) -> list[Pick]:
        """The films that `recommend` holds back as seen already, the best fitting first."""
        viewer = self._view(ratings, evidence)
        viewings = viewer.viewings(BLEND)
        allowed = self._allowed(filters.for_people(viewer.person)) & viewer.open_films
        listed = self.recommend(viewer.person, _FIRST_PAGE, filters=filters)
        allowed[self.catalogue.positions(pick.movie_id for pick in listed)] = False
        films = best_first(
            viewer.scores(BLEND, discover=False), allowed & (viewings > _MORE_LIKELY_THAN_NOT)
        )
        return self._picks(viewer, BLEND, _first(films, n))

    def recommend_together(
        self,
        people: Sequence[Person],
        n: int = 10,
        *,
        filters: Filters = _NO_FILTERS,
        wish: str = "",
    ) -> list[tuple[Pick, ...]]:
        """Films that none of them has seen and none should dislike, with a pick for each person."""
        if not people:
            raise InputError("Name at least one person to recommend for.")
        viewers, filters = list(map(self._view, people)), self._narrowed(filters, wish, *people)
        voters = [viewer for viewer in viewers if viewer.person.has_taste] or viewers
        scores = np.stack([voter.scores(BLEND, discover=True) for voter in voters])
        stars = np.min([voter.folded.films(BLEND)[1] for voter in voters], axis=0)
        # What the least keen of them thinks counts for more than the average.
        shared = (scores.mean(0) + scores.min(0)) / 2 + _UNHAPPIEST_WEIGHT * stars
        allowed = self._allowed(filters) & np.all([viewer.open_films for viewer in viewers], axis=0)
        watched = np.concatenate([viewer.watched for viewer in viewers])
        shared = self._steered(shared, stars, allowed, filters)
        films = _first(self._ranker.for_discovery(shared, allowed, watched), n)
        return list(zip(*(self._picks(viewer, BLEND, films) for viewer in viewers), strict=True))

    def predict(
        self,
        ratings: Who,
        movie_ids: Iterable[int],
        model: str = BLEND,
        **evidence: Unpack[Evidence],
    ) -> list[float]:
        """The stars that the person would give each film."""
        _, stars = self._view(ratings, evidence).folded.films(model)
        return list(stars[self.catalogue.positions(movie_ids)].tolist())

    def estimate(
        self,
        ratings: Who,
        movie_ids: Iterable[int],
        model: str = BLEND,
        **evidence: Unpack[Evidence],
    ) -> list[Pick]:
        """As `predict`, with each film's details and the range of its stars."""
        films = self.catalogue.positions(movie_ids).tolist()
        return self._picks(self._view(ratings, evidence), model, films)

    def scores(
        self,
        ratings: Who,
        movie_ids: Iterable[int],
        model: str = BLEND,
        **evidence: Unpack[Evidence],
    ) -> list[float]:
        """How well each film fits, as the log of its share of the person's interest."""
        fit = self._view(ratings, evidence).fit(model)
        return list(fit[self.catalogue.positions(movie_ids)].tolist())

    def explain(
        self,
        ratings: Who,
        movie_ids: Iterable[int],
        model: str = BLEND,
        **evidence: Unpack[Evidence],
    ) -> list[tuple[Reason, ...]]:
        """For each film, up to three well-rated films that are like it and raised it."""
        viewer, positions = self._view(ratings, evidence), self.catalogue.positions(movie_ids)

        def reason(position: int, shared: str) -> Reason:
            film = self.catalogue.film_at(position)
            return Reason(film, viewer.person.ratings[film.movie_id], shared)

        asked = model, *positions.tolist()
        if viewer.explained[0] != asked:  # `why` often follows, for the same films
            viewer.explained = asked, self._reasons.find(viewer, model, positions.tolist())
        found = viewer.explained[1]
        return [tuple(reason(*each) for each in reasons) for reasons in found]

    def why(
        self,
        ratings: Who,
        movie_ids: Iterable[int],
        model: str = BLEND,
        **evidence: Unpack[Evidence],
    ) -> list[str]:
        """For each film, a few words: its strongest reason, or else what speaks for it."""
        movie_ids = list(movie_ids)
        explained = self.explain(ratings, movie_ids, model, **evidence)
        return [
            str(reasons[0]) if reasons else self._merit(self._view(ratings, evidence), model, film)
            for film, reasons in zip(movie_ids, explained, strict=True)
        ]

    def similar(
        self,
        movie_id: int,
        n: int = 10,
        model: str = BLEND,
        *,
        filters: Filters = _NO_FILTERS,
        wish: str = "",
        person: Person = _NOBODY,
    ) -> list[Film]:
        """Films like this one, by one model, by item-item `cosine`, or by all of them."""
        position, filters = self.catalogue.position(movie_id), self._narrowed(filters, wish, person)
        allowed = self._allowed(filters)
        allowed[[position, self.catalogue.main_entries[position]]] = False
        scores = Likeness.SCALE * self._likeness.to(position, model)
        scores = self._steered(scores, self._means, allowed, filters)
        return list(map(self.catalogue.film_at, _first(best_first(scores, allowed), n)))

    def likeness(self, movie_ids: Iterable[int], to: Iterable[int]) -> list[float]:
        """How like all of the films `to` each film is. Only the order means anything."""
        likeness = self._likeness.to_all(self.catalogue.positions(to).tolist())
        return list(likeness[self.catalogue.positions(movie_ids)].tolist())

    def next_question(
        self, ratings: Who, *, skip: Collection[int] = (), **evidence: Unpack[Evidence]
    ) -> Film:
        """The film to ask about next: likely to have been seen, and telling either way."""
        viewer, groups = self._view(ratings, evidence), self._groups.of_film
        person = viewer.person
        allowed = self._allowed(_NO_FILTERS.for_people(person)) & viewer.open_films
        allowed[self.catalogue.positions([*person.not_seen, *skip])] = False
        if not allowed.any():
            raise MovierecError("You have answered for every film of this data set.")
        picked = np.unique(groups[self.catalogue.positions(person.leanings)])
        pools = [groups == group for group in picked if group >= 0]
        turn = len(viewer.watched) + len(person.not_seen) + len(skip)
        return self.catalogue.film_at(
            choose_question(
                viewer.folded, viewer.viewings("mf"), allowed, pools, self._discovery.is_new, turn
            )
        )

    def taste_groups(self, person: Person = _NOBODY) -> list[TasteGroup]:
        """Distinct tastes to choose from. Pass the chosen groups' films as `leanings`."""
        return self._groups.among(self._allowed(_NO_FILTERS.for_people(person)))

    def _view(self, who: Who, evidence: Evidence | None = None) -> Viewer:
        """The last person is kept, since their lists, stars and reasons come one after another."""
        known = who if isinstance(who, Person) else Person(who)
        person, last = replace(known, **(evidence or {})).snapshot(), self._last
        if last is None or last.person != person:
            last = self._last = self._fold_in(person)
        return last

    def _narrowed(self, filters: Filters, wish: str, *people: Person) -> Filters:
        return (self._dataset.wishes.narrow(filters, wish) if wish else filters).for_people(*people)

    def _allowed(self, filters: Filters, among: Iterable[int] | None = None) -> Mask:
        if among is None:
            mask = self._listable.copy()
        else:
            mask = np.zeros(len(self.catalogue), bool)
            mask[self.catalogue.positions(among)] = True
        mask[self.catalogue.positions(filters.like)] = False
        return mask & filters.passing(self.catalogue)

    def _steered(self, scores: Floats, stars: Floats, allowed: Mask, filters: Filters) -> Floats:
        scores = wished(scores, stars, filters, self.catalogue, self._likeness)
        return self._ranker.dialled(scores, stars, allowed, filters.popularity)

    def _merit(self, viewer: Viewer, model: str, movie_id: int) -> str:
        at, discovery = self.catalogue.position(movie_id), self._discovery
        lift = viewer.folded.films(model)[0][at] - self._anyone.folded.films(model)[0][at]
        figures = map(float, (self._means[at], discovery.popularity[at], lift))
        return merit_of(self.catalogue.film_at(at), discovery.is_new.item(at), *figures)

    @cached_property
    def _anyone(self) -> Viewer:
        return self._fold_in(_NOBODY)

    def _fold_in(self, person: Person) -> Viewer:
        catalogue = self.catalogue
        folded = FoldedPerson(self._ensemble, self._placement, row_of(person, catalogue))
        return Viewer(person, folded, catalogue, self._discovery, self._themes, self._following)

    @cached_property
    def _listable(self) -> Mask:
        catalogue = self.catalogue
        is_main: Mask = catalogue.main_entries == np.arange(len(catalogue))
        return is_main & catalogue.is_film & (catalogue.years <= date.today().year)

    @cached_property
    def _means(self) -> Floats:
        return self._placement.means.contiguous().cpu().numpy()

    def _picks(self, viewer: Viewer, model: str, films: list[int]) -> list[Pick]:
        _, stars = viewer.folded.films(model)
        rough = (self._placement.trust[films] < _ROUGH_BELOW).tolist()
        ranges = viewer.folded.ranges(model, films).tolist()
        return [
            Pick(
                **vars(self._film_at(film)),
                stars=stars.item(film),
                low=low,
                high=high,
                rough=is_rough,
            )
            for film, (low, high), is_rough in zip(films, ranges, rough, strict=True)
        ]


def _first(films: Iterable[int], n: int) -> list[int]:
    if n < 0:
        raise InputError(f"A list cannot hold {n} films. Ask for 1 or more.")
    return list(islice(films, n))
