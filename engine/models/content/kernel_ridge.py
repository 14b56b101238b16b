"""Kernel ridge regression from a film's facts to anything that is known of the rated films.

The kernel is a Gaussian over votes, rating, era, length, genres and languages, plus a cosine for
each kind of credit. Its weights were chosen by hiding a data set's last two years.
"""

import torch
from torch import Tensor
from torch.nn.functional import pad

from engine.catalogue.catalogue import Catalogue
from engine.interactions.csr import CSRInteractions
from engine.models.content import features

_CREDITS = {
    "directors": 0.3,
    "writers": 0.25,
    "cast": 0.45,
    "companies": 0.25,
    "subgenres": 0.25,
    "series": 0.4,
    "age_ratings": 0.05,
    "languages": 0.1,
    "countries": 0.1,
}
_SMOOTH, _LINEAR, _NOISE = 0.6, 0.1, 0.8
_COMMONEST_LANGUAGES = 24
_FILMS_AT_ONCE = 1024


def regress(catalogue: Catalogue, anchors: Tensor, targets: Tensor, trust: Tensor) -> Tensor:
    """Every film's expected `targets`, which the films at `anchors` have with some `trust`."""
    smooth, linear = _dense_features(catalogue, anchors)
    credits = [_Credits(catalogue, facet, anchors) for facet in _CREDITS]
    # exp(-|a - b|²) as the exponential of one product.
    lengths = smooth.square().sum(1, keepdim=True)
    left = pad(torch.cat([2 * smooth, -lengths], 1), (0, 1), value=1)
    right = torch.cat([pad(smooth[anchors], (0, 1), value=1), -lengths[anchors]], 1).T.contiguous()

    def gaussian(rows: Tensor) -> Tensor:
        return (rows @ right).clamp_(min=-20).exp_()

    kernel = gaussian(left[anchors]).mul_(_SMOOTH)
    kernel.addmm_(linear[anchors], linear[anchors].T, alpha=_LINEAR)
    for each, weight in zip(credits, _CREDITS.values(), strict=True):
        each.add_cosines(kernel, weight)
    kernel.diagonal().add_(_NOISE / trust)
    usual = trust @ targets / trust.sum()
    duals = torch.cholesky_solve(targets - usual, torch.linalg.cholesky(kernel)).contiguous()
    del kernel

    expected = torch.cat([gaussian(rows) @ duals for rows in left.split(_FILMS_AT_ONCE)])
    expected.mul_(_SMOOTH).add_(usual).addmm_(linear, linear[anchors].T @ duals, alpha=_LINEAR)
    for each, weight in zip(credits, _CREDITS.values(), strict=True):
        expected.add_(each.apply(duals), alpha=weight)
    return expected


def _dense_features(catalogue: Catalogue, anchors: Tensor) -> tuple[Tensor, Tensor]:
    """Those of the Gaussian, scaled by its widths, and those that also act linearly."""
    years = torch.from_numpy(catalogue.years).float()
    # A year means more among recent films than among old ones.
    ages = (years.max() + 4 - years.where(years > 0, years[anchors].median())).log()
    figures = torch.stack(
        [
            features.log_votes(catalogue),
            features.trusted_rating(catalogue),
            ages,
            features.log_minutes(catalogue),
        ],
        1,
    )
    figures -= figures[anchors].mean(0)
    languages = features.tf_idf(catalogue, "languages", anchors)
    counts = languages.select(anchors).column_totals(len(catalogue.facts["languages"].names))
    commonest = counts.argsort(descending=True, stable=True).argsort()
    by_rank = CSRInteractions.of_ratings(
        languages.offsets, commonest[languages.columns], languages.stars
    )
    spoken = by_rank.dense(by_rank.stars, _COMMONEST_LANGUAGES)
    genres = features.unit_genres(catalogue)
    smooth = [figures * torch.tensor([0.25, 0.45, 0.8, 1.2]), 0.6 * genres, 0.4 * spoken]
    return torch.cat(smooth, 1), pad(torch.cat([figures[:, :2], 1.4 * genres], 1), (0, 1), value=3)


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
