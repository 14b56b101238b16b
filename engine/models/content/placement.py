"""Where every film of the catalogue stands, rated or not, and so what any model makes of it.

A film's *place* holds its popularity, its mean stars and its main factors in MF. It starts from
what its facts foretell, and moves to the film's own as its ratings grow. A model's scores for a
person are regressed on the places of well-rated films, and that carries them to all the rest.
"""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from engine.catalogue.catalogue import Catalogue
from engine.interactions.csr import CSRInteractions, offsets_of
from engine.models import features
from engine.models.content.kernel_ridge import POPULARITY, TASTE, FactSpace
from engine.models.content.series import find_first_parts
from engine.models.ensemble import Ensemble
from engine.models.factorisation.least_squares import principal_components
from engine.models.model import EVERY, Scores, Which

_ANCHORS, _BASIS, _BASIS_REACH = 4000, 2048, 6000
_AUDIENCE_SIZE, _STAR_SIZE = 40, 14
_FIGURES = 3
"""A place begins with 1, the log of the likes and the mean stars."""
# The facts count as much as this many ratings: for the factors, and for the mean stars.
_FACTOR_PRIOR, _MEAN_PRIOR = 5, 4
# IMDb's rating counts as up to this many more, and as half of that at this many votes.
_IMDB_PRIOR, _HALF_VOTED = 12, 5000
_RATING_VARIANCE = 0.8
# How far what the facts foretell is believed. New films stray further from it than rated ones do.
_FORETOLD = 0.62
_PROJECTION_PENALTY, _TASTE_DOUBT = 3.0, 0.37
_PROXIES, _PROXY_FAME = 3, 0.04


@dataclass(frozen=True)
class Placement:
    """By catalogue position, unless it says otherwise."""

    places: Tensor
    columns: Tensor
    """The film's column in the models, or -1."""
    films: Tensor
    """By column: the film's position."""
    trust: Tensor
    """From 0 to 1: how far the film's own ratings decide."""
    doubt: Tensor
    """The standard deviation of its mean stars."""
    first_parts: Tensor
    """The film that began its series: itself, for most."""
    basis: Tensor
    """The columns that scores are regressed on. They begin with the most rated, in order."""
    projections: Tensor
    """For affinities and for stars: from scores at the basis to weights for a place."""

    @classmethod
    def of(cls, catalogue: Catalogue, ensemble: Ensemble, before: int | None = None) -> "Placement":
        """Worked out on the CPU, where the facts are.

        Films of the year `before` and later are placed as if nobody had rated them, to be measured.
        """
        vocabulary = ensemble.vocabulary
        rated, tallies = vocabulary.positions(catalogue).cpu(), vocabulary.tallies.cpu()
        is_used = torch.from_numpy(catalogue.years)[rated] < (before or torch.inf)
        films, counts = rated[: len(vocabulary)], vocabulary.counts.cpu()
        used = is_used[: len(films)].nonzero().squeeze(1)
        anchors = choose_anchors(catalogue, films, counts, used)
        # It starts from nothing at the fewest ratings that earn a column, so there is no step.
        earned = (counts - counts.min() + 1) * is_used[: len(films)]
        own_trust = earned / (earned + _FACTOR_PRIOR)
        space = FactSpace(catalogue, films[anchors], counts[anchors])
        popularity, taste = own_places(catalogue, ensemble, anchors)
        places = space.regress(TASTE, taste[anchors])
        places[films, 1:] = places[films, 1:].lerp(taste[:, 1:], own_trust[:, None])
        # A little-known film has a column only if this audience favours it, which would mislead.
        known = anchors[: _ANCHORS // 2]
        space = FactSpace(catalogue, films[known], counts[known])
        log_likes = space.regress(POPULARITY, popularity[known])
        # A list picks the films whose promise is overrated, so only promise is doubted.
        log_likes -= (1 - _FORETOLD) * (log_likes - popularity[known].mean()).clamp(min=0)
        places = torch.cat([log_likes + features.log_votes(catalogue)[:, None], places], 1)
        doubt = _take_in_ratings(places, catalogue, rated[is_used], tallies[:, is_used])
        places = pad(places, (1, 0), value=1)
        basis = _spread_out(used[:_BASIS_REACH], _BASIS)
        return cls(
            places,
            vocabulary.columns(catalogue).cpu(),
            films,
            torch.zeros(len(catalogue)).index_copy_(0, films, own_trust),
            doubt,
            find_first_parts(
                catalogue, films, counts, normalize(ensemble.mf.ranking.films.cpu(), dim=1)
            ),
            basis,
            _projections(places[films[basis]], own_trust[basis]),
        )

    @property
    def log_likes(self) -> Tensor:
        return self.places[:, 1]

    @property
    def means(self) -> Tensor:
        return self.places[:, 2]

    @property
    def audiences(self) -> Tensor:
        """Films that the same people watch have vectors that point the same way."""
        return self.places[:, _FIGURES : _FIGURES + _AUDIENCE_SIZE]

    @cached_property
    def unproven(self) -> Tensor:
        """The stars that a list should not count on. Only a film's own ratings prove it good."""
        usual = self.log_likes.softmax(0) @ self.means
        return self.doubt.maximum((1 - self.trust) * (self.means - usual))

    def uncertainty(self, positions: Tensor | list[int]) -> Tensor:
        """In stars. Beside a film's mean, it is unsure how the film divides people."""
        return self.doubt[positions].hypot(_TASTE_DOUBT * (1 - self.trust[positions]))

    def gather(self, by_position: CSRInteractions) -> CSRInteractions:
        """The same rows by column. A film without one is shared out among its nearest."""
        is_outside = self.columns.index_select(0, by_position.columns) < 0
        rows, outside = (
            self.restrict(by_position),
            by_position.keep(is_outside & (by_position.watched > 0)),
        )
        if not len(outside.columns):
            return rows
        proxies = self._proxies_of(outside.columns)
        shifts = self.means[self.films[proxies]] - self.means[outside.columns, None]
        stars = (outside.stars[:, None] + shifts).clamp(0.5, 5) * (outside.stars[:, None] > 0)
        count = proxies.shape[1]
        shared_out = CSRInteractions(
            offsets_of(outside.sizes * count),
            proxies.flatten(),
            stars.flatten(),
            outside.watched.repeat_interleave(count) / count,
        )
        return rows.join(shared_out)

    def restrict(self, by_position: CSRInteractions) -> CSRInteractions:
        """The same rows by column, without the films that have none."""
        return by_position.renumber(self.columns)

    def needed_for(self, positions: Tensor) -> Tensor:
        """The columns that `spread` needs scores at, to give scores for only these films."""
        return torch.cat([self.basis, self.columns[positions].clamp(min=0)])

    def spread(self, scores: Scores, positions: Which = EVERY) -> Scores:
        """From scores by column, or at the columns `needed_for` some positions, to by position."""
        grids = torch.stack(list(scores))
        if isinstance(positions, slice):
            weights = grids[..., self.basis] @ self.projections
            # This way round, the places are read in the order in which they lie.
            placed = (self.places @ weights.flatten(0, 1).T).T.contiguous().unflatten(0, (2, -1))
            placed[..., self.films] = placed[..., self.films].lerp(grids, self.trust[self.films])
        else:
            at_basis, own = grids.tensor_split([len(self.basis)], dim=2)
            placed = at_basis @ self.projections @ self.places[positions].T
            placed.lerp_(own, self.trust[positions])
        return Scores(*placed)

    def at_columns(self, grid: Tensor) -> Tensor:
        """As `spread`, for affinities alone and only the films that have a column."""
        placed = grid[:, self.basis] @ self.projections[0] @ self.places[self.films].T
        return placed.lerp_(grid, self.trust[self.films])

    def at_entries(self, grid: Tensor, by_position: CSRInteractions) -> Tensor:
        """As `spread`, for stars alone and only each row's own entries."""
        films, weights = by_position.columns, grid[:, self.basis] @ self.projections[1]
        placed = (by_position.spread(weights) * self.places[films]).sum(1)
        return placed.lerp_(grid[by_position.owners, self.columns[films]], self.trust[films])

    def _proxies_of(self, positions: Tensor) -> Tensor:
        """The columns nearest in audience and fame. Each film's are found once."""
        known, directions = self._proxy_search
        new = positions[known[positions, 0] < 0].unique()
        if len(new):
            fame = self.log_likes[self.films[: len(directions)]]
            for some in new.split(1024):
                nearness = normalize(self.audiences[some], dim=1) @ directions.T
                nearness -= _PROXY_FAME * (self.log_likes[some, None] - fame).abs_()
                known[some] = nearness.topk(known.shape[1]).indices.int()
        return known[positions]

    @cached_property
    def _proxy_search(self) -> tuple[Tensor, Tensor]:
        known = self.columns.new_full((len(self.columns), min(_PROXIES, len(self.films))), -1)
        return known, normalize(self.audiences[self.films[:_BASIS_REACH]], dim=1)


def choose_anchors(catalogue: Catalogue, films: Tensor, counts: Tensor, columns: Tensor) -> Tensor:
    """Of these columns, the best known and most recent, and some of all the others.

    Votes count as well as ratings, or only the films that this audience favours would teach.
    """
    years = torch.from_numpy(catalogue.years)[films]
    fame = (features.log_votes(catalogue)[films] + counts.log1p()) / 2
    worth = fame - ((years[columns].max() - years).clamp(min=0) + 5).log()
    return _spread_out(columns[worth[columns].argsort(descending=True, stable=True)], _ANCHORS)


def own_places(catalogue: Catalogue, ensemble: Ensemble, anchors: Tensor) -> tuple[Tensor, Tensor]:
    """By column: the log of the likes for each vote, and the mean stars with the main factors."""
    vocabulary, mf = ensemble.vocabulary, ensemble.mf
    votes = features.log_votes(catalogue)[vocabulary.positions(catalogue)[: len(vocabulary)].cpu()]
    taste = [
        vocabulary.means.cpu()[:, None],
        _main_directions(normalize(mf.ranking.films.cpu(), dim=1), anchors, _AUDIENCE_SIZE),
        _main_directions(mf.stars.films[:, 1:].cpu(), anchors, _STAR_SIZE),
    ]
    return (vocabulary.log_likes.cpu() - votes)[:, None], torch.cat(taste, 1)


def last_rated_year(catalogue: Catalogue, rated: Tensor) -> int:
    """Where the ratings end, or 0. A few films were rated at festivals, or have a wrong year."""
    years = torch.from_numpy(catalogue.years)[rated].float()
    return int(years.quantile(0.998, interpolation="higher"))


def _take_in_ratings(
    places: Tensor, catalogue: Catalogue, rated: Tensor, tallies: Tensor
) -> Tensor:
    """Update the foretold likes and mean by each film's own ratings. Gives the mean's doubt."""
    counts, likes, stars = torch.zeros(3, len(catalogue)).index_copy_(1, rated, tallies)
    years, votes = torch.from_numpy(catalogue.years), torch.from_numpy(catalogue.votes)
    # Gamma-Poisson. Having no ratings says nothing of a film that came out too late to get any.
    could_be_rated = (counts > 0) | (years < last_rated_year(catalogue, rated)) | (votes == 0)
    places[:, 0] = likes.log1p() - (could_be_rated + places[:, 0].neg().exp()).log()
    prior = _MEAN_PRIOR + _IMDB_PRIOR * votes / (votes + _HALF_VOTED)
    places[:, 1] = (stars + prior * places[:, 1]) / (counts + prior)
    return torch.rsqrt((counts + prior) / _RATING_VARIANCE)


def _spread_out(columns: Tensor, count: int) -> Tensor:
    """`count` of the columns: the first half in order, and the others evenly over the rest."""
    if len(columns) <= count:
        return columns
    head = count // 2
    return torch.cat(
        [columns[:head], columns[torch.linspace(head, len(columns) - 1, count - head).long()]]
    )


def _main_directions(vectors: Tensor, anchors: Tensor, size: int) -> Tensor:
    """Principal components, padded to `size`."""
    shares = torch.zeros(len(vectors)).index_fill_(0, anchors, 1 / len(anchors))
    main = principal_components(vectors, shares)[:, :size]
    return pad(main, (0, size - main.shape[1]))


def _projections(places: Tensor, trust: Tensor) -> Tensor:
    """Weighted least squares, for affinities and for stars."""
    places = places.double()

    def fitted_on(features: Tensor, penalty: float = 1e-3) -> Tensor:
        weighted = features * trust[:, None]
        moments = weighted.T @ features
        moments.diagonal().add_(penalty)
        solved: Tensor = torch.linalg.solve(moments, weighted.T)
        return solved.T

    figures, factors = places.tensor_split([_FIGURES], dim=1)

    def projection(leading: list[int], given: list[int], taste: float) -> Tensor:
        """On the leading figures, and on what the factors hold beyond the given ones."""
        main, usual = (fitted_on(figures * figures.new_tensor(kept)) for kept in (leading, given))
        usual = usual.T @ factors
        particular = taste * fitted_on(factors - figures @ usual, _PROJECTION_PENALTY)
        return torch.cat([main - particular @ usual.T, particular], 1)

    # Affinity goes by likes: a foretold mean would lead lists with small films that fans rated.
    # Stars go by the mean, and owe nothing to fame.
    for_affinity = projection([1, 1, 0], [1, 1, 1], _FORETOLD)
    return torch.stack([for_affinity, projection([1, 0, 1], [1, 0, 1], 1)]).float()
