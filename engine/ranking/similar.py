"""How like one film each of the others is."""

from functools import cached_property

import torch
from torch import Tensor

from engine.catalogue.catalogue import Catalogue
from engine.models.ensemble import Ensemble
from engine.models.model import cosines
from engine.models.names import BLEND, COSINE
from engine.models.vocabulary import traits_of
from engine.ranking.fold_in import Floats

# With this many ratings, a film's audience and its genres and era have an equal say.
_HALF_TRUST = 12
_LEAST_TRAITS = 0.3
_FAME = 0.015


class Likeness:
    def __init__(self, catalogue: Catalogue, ensemble: Ensemble) -> None:
        self._catalogue = catalogue
        self._ensemble = ensemble

    def to(self, position: int, model: str) -> Floats:
        """By catalogue position. Few ratings are mostly noise, so there genres and era step in."""
        columns = self._ensemble.columns
        counts = columns.own_counts[columns.of_film]
        trust = counts / (counts + _HALF_TRUST)
        column = int(columns.of_film[position])
        audience = torch.stack(
            [self._ensemble.models[name].similarity(column) for name in self._judges(model)]
        )
        share = trust[position] * (1 - _LEAST_TRAITS * (model != COSINE))
        likeness = share * trust * audience.mean(0)[columns.of_film]
        likeness += (1 - share) * (cosines(self._traits, position) + _FAME * counts.log1p())
        return likeness.cpu().numpy()

    def _judges(self, model: str) -> list[str]:
        if model == BLEND:
            return list(self._ensemble.models)
        if model == COSINE:  # trained last, so until then MF's cosines answer
            return ["neighbours" if "neighbours" in self._ensemble.models else "mf"]
        return [self._ensemble.resolve(model)]

    @cached_property
    def _traits(self) -> Tensor:
        """A genre that few films have says more than one that many have."""
        traits = traits_of(self._catalogue).to(self._ensemble.columns.traits.device)
        genres = traits[:, : len(self._catalogue.genres)]
        genres *= (len(traits) / genres.sum(0)).log1p() / 2
        return traits
