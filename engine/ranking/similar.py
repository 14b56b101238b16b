"""How like one film each of the others is, by audience and by facts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from engine.catalogue.catalogue import Catalogue
from engine.core.errors import InputError
from engine.interactions.csr import CSRInteractions
from engine.models.content.placement import Placement
from engine.models.ensemble import Ensemble
from engine.models.features import tf_idf, traits_of
from engine.models.names import BLEND, COSINE
from engine.ranking.fold_in import Floats

_FACETS = {
    "directors": 0.5,
    "writers": 0.2,
    "cast": 0.3,
    "subgenres": 0.7,
    "series": 0.4,
    "languages": 0.2,
    "countries": 0.15,
    "tags": 0.5,
}
# With this many ratings, a film's own audience and the one that its facts foretell count alike.
_HALF_TRUST = 12
_FACTS, _FORETOLD = 0.3, 0.55
# A film that few have seen, or few like, must be that much more alike.
_FAME, _QUALITY = 0.03, 0.04


class Likeness:
    SCALE = 15.0
    """From likeness to the scale of a list's scores."""

    def __init__(self, catalogue: Catalogue, ensemble: Ensemble, placement: Placement) -> None:
        self._catalogue = catalogue
        self._ensemble = ensemble
        self._placement = placement

    def to(self, position: int, model: str = BLEND) -> Floats:
        """By catalogue position."""
        placement, counts = self._placement, self._ensemble.vocabulary.counts
        audiences, films = placement.audiences, placement.films
        likeness = audiences @ audiences[position] / (self._lengths * self._lengths[position])
        # Foretold audiences are smooth, so they look more alike than real ones.
        likeness *= _FORETOLD * (1 + placement.trust) / 2
        judges = [self._ensemble.models[name] for name in self._judges(model)]
        trust, own_trust = counts / (counts + _HALF_TRUST), 0.0
        if (column := int(placement.columns[position])) >= 0:
            own_trust = float(trust[column])
            own = torch.stack([judge.similarity(column) for judge in judges]).mean(0)
            likeness[films] = likeness[films].lerp(own, trust * own_trust)
        # The cosine is the plain baseline, so for a well-rated film nothing is added to it.
        unknown = 1 - own_trust
        extra = unknown if model == COSINE else 1.0
        likeness += extra * _FACTS * (1 + unknown) * self._by_facts(position).to(likeness.device)
        standing = placement.log_likes.clamp(max=self._well_known)
        likeness += extra * (_FAME * (1 + 4 * unknown) * standing + _QUALITY * placement.means)
        likeness -= _FORETOLD * own_trust * (1 - placement.trust) * (model == COSINE)
        return likeness.cpu().numpy()

    def to_all(self, positions: Sequence[int]) -> Floats:
        """Being near one of the films does not make up for being far from another."""
        if not positions:
            raise InputError("Name at least one film to compare with.")
        each = np.stack([self.to(position) for position in positions])
        return np.asarray((each.mean(0) + each.min(0)) / 2)

    def _judges(self, model: str) -> list[str]:
        if model == BLEND:
            return list(self._ensemble.models)
        if model == COSINE:  # trained last, so until then MF's cosines answer
            return ["neighbours" if "neighbours" in self._ensemble.models else "mf"]
        return [self._ensemble.resolve(model)]

    def _by_facts(self, position: int) -> Tensor:
        traits, kinds = self._traits
        total = (traits @ traits[kinds[position]]).index_select(0, kinds)
        for facet, rows in self._facets.items():
            own = rows.select(torch.tensor([position]))
            if len(own.columns):
                names = own.dense(own.stars, len(self._catalogue.facts[facet].names))
                total += _FACETS[facet] * rows.weighted_sum(names.T, rows.stars)[:, 0]
        return total

    @cached_property
    def _lengths(self) -> Tensor:
        lengths: Tensor = self._placement.audiences.norm(dim=1).clamp(min=1e-6)
        return lengths

    @cached_property
    def _well_known(self) -> float:
        return float(self._ensemble.vocabulary.log_likes.quantile(0.8))

    @cached_property
    def _facets(self) -> dict[str, CSRInteractions]:
        return {facet: tf_idf(self._catalogue, facet) for facet in _FACETS}

    @cached_property
    def _traits(self) -> tuple[Tensor, Tensor]:
        """A unit vector for each mix of genres and year that occurs, and each film's mix."""
        catalogue = self._catalogue
        flags = catalogue.genre_flags
        keys = np.column_stack([np.packbits(flags, 1), catalogue.years[:, None].view(np.uint8)])
        _, firsts, kinds = np.unique(
            keys.view(f"V{keys.shape[1]}")[:, 0], return_index=True, return_inverse=True
        )
        traits = traits_of(catalogue, torch.from_numpy(firsts))
        # A genre that few films have says more than one that many have.
        rarity = np.log1p(len(flags) / flags.sum(0).clip(1), dtype=np.float32) / 2
        traits[:, : len(rarity)] *= torch.from_numpy(rarity)
        return torch.nn.functional.normalize(traits, dim=1), torch.from_numpy(kinds).int()
