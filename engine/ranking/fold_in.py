"""One person as the models see them."""

from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.catalogue.catalogue import Catalogue
from engine.core.errors import InputError
from engine.core.stars import HIGHEST, LOWEST
from engine.interactions.csr import CSRInteractions
from engine.models.content.placement import Placement
from engine.models.ensemble import Ensemble, members_of
from engine.models.model import Scores
from engine.person import Person

# After this many ratings a leaning counts a quarter, and at four times as many it is gone.
_LEANING_LIFE = 5
Floats = NDArray[np.floating]
Positions = NDArray[np.int64]


def row_of(person: Person, catalogue: Catalogue) -> CSRInteractions:
    """The person's new row of the interaction matrix, by catalogue position."""
    for given in set(person.ratings.values()):
        if not isinstance(given, int | float | np.number) or not LOWEST <= given <= HIGHEST:
            raise InputError(f"{given!r} is not a rating. Give {LOWEST} to {HIGHEST:g} stars.")
    age = len(person.ratings) / _LEANING_LIFE
    # Where a film is named twice, the later and firmer answer wins.
    unrated = {
        **dict.fromkeys(person.leanings if age < 4 else (), 1 / (1 + age) ** 2),
        **dict.fromkeys(person.not_seen, 0.0),
        **dict.fromkeys(person.seen, 1.0),
    }
    ratings = person.ratings
    unrated = {movie_id: weight for movie_id, weight in unrated.items() if movie_id not in ratings}
    positions = catalogue.positions([*ratings, *unrated])
    stars, watched = np.zeros(len(positions), np.float32), np.ones(len(positions), np.float32)
    stars[: len(ratings)], watched[len(ratings) :] = [*ratings.values()], [*unrated.values()]
    order = positions.argsort()
    parts = (np.array([0, len(order)]), positions[order], stars[order], watched[order])
    return CSRInteractions(*map(torch.from_numpy, parts))


class FoldedPerson:
    """Each model's work is done when first needed, and shared by the person's other lists."""

    def __init__(
        self, ensemble: Ensemble, placement: Placement, by_position: CSRInteractions
    ) -> None:
        self.ensemble = ensemble
        self.placement = placement
        self.by_position = by_position
        self._members: dict[str, Scores] = {}
        self._films: dict[str, tuple[Floats, Floats]] = {}

    @cached_property
    def row(self) -> CSRInteractions:
        """By column."""
        return self.placement.gather(self.by_position.to(self.placement.places.device))

    def films(self, model: str) -> tuple[Floats, Floats]:
        """An affinity and predicted stars for every film, by position. Neither is to be changed."""
        if model not in self._films:
            scores = self.ensemble.score(self.row, model, member_scores=self._member)
            affinity, stars = self.placement.spread(scores)
            affinity -= level_of(scores, self.placement)
            self._films[model] = (
                affinity[0].cpu().numpy(),
                stars[0].clamp_(LOWEST, HIGHEST).cpu().numpy(),
            )
        return self._films[model]

    def ranges(self, model: str, films: list[int]) -> Tensor:
        stacker = self.ensemble.stackers[self.ensemble.resolve(model)]
        stars = torch.from_numpy(self.films(model)[1][films]).to(self.row.device)
        return stacker.ranges(self.row, stars, self.placement.uncertainty(films))

    def members(self, model: str) -> list[Scores]:
        return list(map(self._member, members_of(model)))

    def _member(self, name: str) -> Scores:
        if name not in self._members:
            self._members[name] = self.ensemble.models[name].score(self.row)
        return self._members[name]


def level_of(scores: Scores, placement: Placement) -> Tensor:
    """Less this, an affinity is a log share of the person's interest in the famous films."""
    return scores.affinity[:, : len(placement.basis) // 2 + 1].logsumexp(1, keepdim=True)
