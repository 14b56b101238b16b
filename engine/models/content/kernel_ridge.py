"""Kernel ridge regression from a film's facts to anything that is known of the rated films.

The kernel is a Gaussian over votes, rating, age, length, genres and languages, plus a linear part,
plus a cosine for each kind of credit. `benchmarks/fit_kernels.py` chooses its weights.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import pad

from engine.catalogue.catalogue import Catalogue
from engine.interactions.csr import CSRInteractions
from engine.models import features

CREDITS = (
    *("directors", "writers", "cast", "companies", "subgenres", "series", "age_ratings"),
    *("languages", "countries"),
)
_COMMONEST_LANGUAGES = 24
_FILMS_AT_ONCE = 1024
_YEARS_AHEAD = 3
"""Films that are newer than the ratings by more than this count as that new."""


@dataclass(frozen=True)
class Kernel:
    """Each weight is relative to the Gaussian's."""

    widths: tuple[float, ...]
    """Of the Gaussian, inverted and squared: one for each of `FactSpace.dense`."""
    linear: tuple[float, ...]
    """The same, for the linear part."""
    credits: tuple[float, ...]
    noise: float


POPULARITY = Kernel(
    (0.37, 0.7, 1.4, 0.76, 0.06, 0.04),
    (0.5, 0.12, 0.01, 0.01, 0.02, 0.01),
    (0.36, 0.05, 0.3, 0.1, 0.04, 0.46, 0.05, 0.3, 0.02),
    2.0,
)
TASTE = Kernel(
    (0.07, 0.28, 2.0, 0.5, 0.19, 0.62),
    (0.72, 0.83, 0.03, 0.04, 0.01, 0.01),
    (0.59, 0.22, 0.51, 0.13, 0.21, 2.28, 2.8, 0.04, 0.04),
    2.71,
)


class FactSpace:
    """A catalogue's facts, and the rated films that teach what they mean: the anchors."""

    def __init__(self, catalogue: Catalogue, anchors: Tensor, counts: Tensor) -> None:
        """`counts` are the anchors' numbers of ratings."""
        self.anchors = anchors
        self.dense = _dense_features(catalogue, anchors)
        self.credits = [_Credits(catalogue, facet, anchors) for facet in CREDITS]
        usual = counts.median() / 2 + 1
        self.unreliability = usual / (counts + usual / 5)

    def regress(self, kernel: Kernel, targets: Tensor) -> Tensor:
        """Every film's expected targets, from the anchors'."""
        anchors = self.anchors
        # exp(-|a - b|²) as the exponential of one product.
        smooth = self._scaled(kernel.widths)
        lengths = smooth.square().sum(1, keepdim=True)
        right = torch.cat([2 * smooth[anchors], -lengths[anchors]], 1).T.contiguous()

        def gaussian(films: Tensor | slice) -> Tensor:
            exponents = torch.addmm(-lengths[films], pad(smooth[films], (0, 1), value=1), right)
            return exponents.clamp_(min=-20).exp_()

        linear = pad(self._scaled(kernel.linear), (0, 1), value=1)
        gram = gaussian(anchors).addmm_(linear[anchors], linear[anchors].T)
        for credits, weight in zip(self.credits, kernel.credits, strict=True):
            credits.add_cosines(gram, weight)
        gram.diagonal().add_(kernel.noise * self.unreliability)
        usual = targets.mean(0)
        duals = torch.cholesky_solve(targets - usual, torch.linalg.cholesky(gram)).contiguous()
        del gram

        expected = torch.addmm(usual, linear, linear[anchors].T @ duals)
        for start in range(0, len(expected), _FILMS_AT_ONCE):
            films = slice(start, start + _FILMS_AT_ONCE)
            expected[films].addmm_(gaussian(films), duals)
        for credits, weight in zip(self.credits, kernel.credits, strict=True):
            expected.add_(credits.apply(duals), alpha=weight)
        return expected

    def _scaled(self, weights: tuple[float, ...]) -> Tensor:
        return torch.cat([part * w**0.5 for part, w in zip(self.dense, weights, strict=True)], 1)


def _dense_features(catalogue: Catalogue, anchors: Tensor) -> list[Tensor]:
    years = torch.from_numpy(catalogue.years).float()
    # A year means more among recent films than among old ones.
    now = years[anchors].max() + _YEARS_AHEAD
    ages = (now - years.where(years > 0, years[anchors].median())).clamp(min=0)
    figures = (
        features.log_votes(catalogue),
        features.trusted_rating(catalogue),
        (ages + 4).log(),
        features.log_minutes(catalogue),
    )
    languages = features.tf_idf(catalogue, "languages", anchors)
    counts = languages.select(anchors).column_totals(len(catalogue.facts["languages"].names))
    spoken = languages.renumber(counts.argsort(descending=True, stable=True).argsort())
    return [
        *((figure - figure[anchors].mean())[:, None] for figure in figures),
        features.unit_genres(catalogue),
        spoken.dense(spoken.stars, _COMMONEST_LANGUAGES),
    ]


class _Credits:
    """One facet's rows, with only the names that some anchor has."""

    def __init__(self, catalogue: Catalogue, facet: str, anchors: Tensor) -> None:
        rows = features.tf_idf(catalogue, facet, anchors)
        is_met = rows.select(anchors).column_totals(len(catalogue.facts[facet].names)) > 0
        rows = rows.keep(is_met[rows.columns])
        self._width = max(int(is_met.sum()), 1)
        names = (is_met.cumsum(0) - 1)[rows.columns]
        self._films = CSRInteractions.of_ratings(rows.offsets, names, rows.stars)
        self._anchors = self._films.select(anchors)

    def add_cosines(self, kernel: Tensor, weight: float) -> None:
        anchors = self._anchors
        if len(anchors.columns):
            for block, some in zip(kernel.split(256), anchors.batches(256), strict=True):
                table = some.dense(some.stars, self._width).T.contiguous()
                block.add_(anchors.weighted_sum(table, anchors.stars).T, alpha=weight)

    def apply(self, duals: Tensor) -> Tensor:
        by_name = self._anchors.transpose(self._width)
        return self._films.weighted_sum(
            by_name.weighted_sum(duals, by_name.stars), self._films.stars
        )
