"""Why a film was picked: a rating of a like film that clearly raised it, or else its own merit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.catalogue.catalogue import Catalogue
from engine.core.stars import LIKED
from engine.models.names import BLEND
from engine.models.registry import REGISTRY
from engine.ranking.fold_in import FoldedPerson, level_of
from engine.ranking.viewer import Viewer

_MOST_REASONS, _NEAREST = 3, 12
# What two films can share, the most telling first, and what it adds to the cosine of audiences.
_BONDS = {"series": 0.5, "directors": 0.4, "writers": 0.2, "cast": 0.12, "languages": 0.15}
_SUBGENRE_BOND, _GENRE_BOND = 0.06, 0.15
_ALIKE = 0.6
# A language or a finer genre is worth naming if under this share of the films have it.
_TELLING_SHARE = 0.1
# A rating is tried by scoring the person again without it, and must make a film this much likelier.
_CLEAR_FALL = 0.03
# Past the first length only each film's best reason is tried. Past the second, a rating is lost in
# the factor models' sums, and what it adds through EASE, which is linear, is read off instead.
_LONG, _TOO_LONG_TO_TRY = 50, 400
_CASES_AT_ONCE = 16


class Reasons:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._facts_of = lru_cache(maxsize=4096)(self._read_facts)

    def find(
        self, viewer: Viewer, model: str, positions: Sequence[int]
    ) -> list[list[tuple[int, str]]]:
        """For each film: rated films' positions and what they share with it, strongest first."""
        person = viewer.folded
        length, alike = len(person.by_position.columns), self._alike(person, positions)
        is_read_off = length > _TOO_LONG_TO_TRY and person.ensemble.resolve(model) == BLEND
        if length > _LONG and not is_read_off:
            alike = [found[:1] for found in alike]
        rated = sorted({film for found in alike for film, _ in found})
        if not rated:
            return alike
        falls = (
            _ease_terms(person, rated, positions)
            if is_read_off
            else _falls(person, model, rated, positions)
        )
        by_film = dict(zip(rated, falls.tolist(), strict=True))

        def raised(film: int, place: int) -> bool:
            is_liked = viewer.person.ratings[self._catalogue.movie_ids.item(film)] >= LIKED
            loyalty = viewer.loyalty.owed_to(film, positions[place]) if is_liked else 0
            return bool(by_film[film][place] + loyalty >= _CLEAR_FALL)

        return [[each for each in found if raised(each[0], at)] for at, found in enumerate(alike)]

    def _alike(self, person: FoldedPerson, positions: Sequence[int]) -> list[list[tuple[int, str]]]:
        row, audiences = person.by_position, person.placement.audiences
        usual = float(row.stars.sum() / row.rating_counts.clamp(min=1))
        is_liked = row.stars >= min(LIKED, max(usual, 3))
        liked, stars = row.columns[is_liked], row.stars[is_liked]
        cosines = (
            normalize(audiences[list(positions)], dim=1) @ normalize(audiences[liked], dim=1).T
        )
        nearest = cosines.cpu().topk(min(_NEAREST, len(liked)))
        found = []
        for position, values, entries in zip(positions, *nearest, strict=True):
            pairs = zip(
                liked[entries].tolist(), stars[entries].tolist(), values.tolist(), strict=True
            )
            scored = []
            for film, given, cosine in pairs:
                bond, shared = self._bond(position, film)
                if film != position and shared and cosine + bond >= _ALIKE:
                    scored.append((cosine + bond + 0.1 * given, film, shared))
            found.append([(film, shared) for _, film, shared in sorted(scored, reverse=True)])
        return [reasons[:_MOST_REASONS] for reasons in found]

    def _bond(self, one: int, other: int) -> tuple[float, str]:
        """How much two films share, and the most telling of it in words."""
        ours, theirs = self._facts_of(one), self._facts_of(other)
        common = {facet: [name for name in ours[facet] if name in theirs[facet]] for facet in ours}
        bond = sum(weight for facet, weight in _BONDS.items() if common[facet])
        bond += _SUBGENRE_BOND * min(len(common["subgenres"]), 3)
        bond += _GENRE_BOND * len(common["genres"]) / max(len(ours["genres"]), 1)
        if common["series"]:
            return bond, "the same series"
        for facet in (*_BONDS, "subgenres"):
            if common[facet]:
                return bond, f"{'in ' * (facet == 'languages')}{common[facet][0]}"
        # One genre must be what both films mainly are, and half of all films are dramas.
        is_telling = len(common["genres"]) > 1 or ours["genres"][:1] == theirs["genres"][:1] != (
            "Drama",
        )
        return bond, ", ".join(common["genres"][:2]) if is_telling else ""

    def _read_facts(self, position: int) -> dict[str, Sequence[str]]:
        catalogue = self._catalogue
        film = catalogue.film_at(position)
        facts = {facet: getattr(film, facet) for facet in _BONDS}
        for name in ("languages", "subgenres"):
            facet = catalogue.facts[name]
            common = _TELLING_SHARE * facet.counts.sum() / (3 if name == "subgenres" else 1)
            indices = sorted(facet.indices_of(position).tolist(), key=facet.counts.item)
            facts[name] = [facet.names[at] for at in indices if facet.counts[at] < common]
        if len(film.languages) > 1:  # a few lines in French do not make a film French
            facts["languages"] = ()
        return facts | {"genres": film.main_genres}


def _falls(person: FoldedPerson, model: str, rated: list[int], positions: Sequence[int]) -> Tensor:
    """Rated films by targets: how far each target's score falls without that rating."""
    placement = person.placement
    row = person.by_position.to(placement.places.device)
    targets = row.offsets.new_tensor(positions)
    scored = []
    for left_out in row.offsets.new_tensor([-1, *rated]).split(_CASES_AT_ONCE):
        copies = row.select(torch.zeros_like(left_out))
        cases = placement.gather(copies.keep((row.columns != left_out[:, None]).flatten()))
        scores = person.ensemble.score(cases, model, placement.needed_for(targets))
        scored.append(placement.spread(scores, targets).affinity - level_of(scores, placement))
    affinities = torch.cat(scored)
    return affinities[0] - affinities[1:]


def _ease_terms(person: FoldedPerson, rated: list[int], positions: Sequence[int]) -> Tensor:
    """Rated films by targets: what each rating adds to the blend's score through EASE."""
    placement, ensemble = person.placement, person.ensemble
    row = person.by_position
    own = row.keep(torch.isin(row.columns, torch.tensor(rated)))
    singly = replace(own, offsets=torch.arange(len(rated) + 1)).to(placement.places.device)
    columns = placement.columns[list(positions)]
    terms = ensemble.neighbours.score(placement.restrict(singly), columns.clamp(min=0)).affinity
    scale = ensemble.stackers[BLEND].slopes(person.row, person.members(BLEND))
    return terms * (columns >= 0) * scale[0, list(REGISTRY).index("neighbours")]
