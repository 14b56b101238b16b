"""A catalogue's facts as vectors."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.catalogue.catalogue import Catalogue
from engine.interactions.csr import CSRInteractions

_ERAS, _ERA_YEARS = (1935, 1955, 1970, 1983, 1993, 2002, 2011, 2020), 8
# IMDb's rating is drawn towards the usual one as if by this many votes. Small films have fans, so
# a rating above the remarkable one needs e² times as many for each further point.
_USUAL_RATING, _DOUBTED_VOTES, _REMARKABLE = 6.3, 500, 7.3
_USUAL_MINUTES = 100


def traits_of(catalogue: Catalogue, positions: Tensor | slice = slice(None)) -> Tensor:
    """Films by genres, then by nearness to each era."""
    years = torch.from_numpy(catalogue.years)[positions, None]
    eras = torch.exp(-(((years - torch.tensor(_ERAS)) / _ERA_YEARS) ** 2).clamp(max=20))
    return torch.cat([torch.from_numpy(catalogue.genre_flags)[positions], eras], 1)


def log_votes(catalogue: Catalogue) -> Tensor:
    """The same for all while there are no facts. A film that IMDb lacks goes by its fame."""
    votes, fame = torch.from_numpy(catalogue.votes), torch.from_numpy(catalogue.fame)
    if not votes.any():
        return torch.zeros_like(fame)
    known = votes.log1p()
    return known.where(votes > 0, fame + (known - fame)[votes > 0].median())


def trusted_rating(catalogue: Catalogue) -> Tensor:
    votes, ratings = torch.from_numpy(catalogue.votes), torch.from_numpy(catalogue.imdb_ratings)
    doubted = _DOUBTED_VOTES * (2 * (ratings - _REMARKABLE).clamp(min=0)).exp()
    return _USUAL_RATING + (ratings - _USUAL_RATING) * votes / (votes + doubted)


def log_minutes(catalogue: Catalogue) -> Tensor:
    minutes = torch.from_numpy(catalogue.minutes)
    return minutes.where(minutes > 0, _USUAL_MINUTES).clamp(40, 240).log()


def tf_idf(catalogue: Catalogue, facet: str, among: Tensor | None = None) -> CSRInteractions:
    """Films by the facet's names, each row of unit length, with rare names weighing most.

    The weights are in `stars`. Rarity is counted `among` some films, or over all.
    """
    facts = catalogue.facts[facet]
    names = torch.from_numpy(facts.values)
    rows = CSRInteractions.of_ratings(torch.from_numpy(facts.offsets), names, names.float())
    counted = rows if among is None else rows.select(among)
    rarity = (len(counted) / (1 + counted.column_totals(len(facts.names)))).log().clamp(min=0.1)
    weights = rarity.index_select(0, names)
    weights /= rows.spread(rows.total(weights.square()).sqrt())
    return CSRInteractions.of_ratings(rows.offsets, names, weights)


def unit_genres(catalogue: Catalogue) -> Tensor:
    return normalize(torch.from_numpy(catalogue.genre_flags).float(), dim=1)
