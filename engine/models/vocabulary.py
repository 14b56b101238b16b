"""Which column of the models stands for each film of the catalogue.

A film with enough ratings has its own, and the most rated come first. The other films share
stand-in columns by genre and era. So every film can be rated and predicted, and no model needs
to know that some are rare.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import pad

from engine.catalogue.catalogue import Catalogue
from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions
from engine.models.biases import film_means, user_bias
from engine.models.kmeans import spherical_kmeans
from engine.models.model import EVERY, Scores, Which

_ERAS = (1935, 1955, 1970, 1983, 1993, 2002, 2011, 2020)
_ERA_YEARS = 8
# The ratings that earn a film its own column grow with the users, from the one to the other.
_FEW_RATINGS, _PLENTY = 3, 15
_MOST_STAND_INS, _FILMS_A_STAND_IN = 96, 60
# A rare film's own ratings count against its stand-in's as if that had this many.
_STAND_IN_PRIOR = 5


def traits_of(catalogue: Catalogue) -> Tensor:
    """Films by genres, then by nearness to each era."""
    years = torch.from_numpy(catalogue.years)[:, None]
    eras = torch.exp(-(((years - torch.tensor(_ERAS)) / _ERA_YEARS) ** 2).clamp(max=20))
    return torch.cat([torch.from_numpy(catalogue.genre_flags), eras], 1)


@dataclass(frozen=True)
class ItemVocabulary:
    of_film: Tensor
    """The column of each catalogue position."""
    films: Tensor
    """The position of each column that belongs to one film."""
    traits: Tensor
    log_likes: Tensor
    """How popular each column is."""
    means: Tensor
    counts: Tensor
    """By position, as are the next two."""
    log_shares: Tensor
    """The film's part of its column's ratings."""
    star_shifts: Tensor
    """How far the film's own ratings lift it above its column."""

    @classmethod
    def choose(cls, catalogue: Catalogue, counts: Tensor, users: int) -> "ItemVocabulary":
        """Lay out columns for films with these numbers of ratings. `tally` completes them."""
        enough = min(max(round(users ** (1 / 3) / 4), _FEW_RATINGS), _PLENTY, int(counts.max()))
        films, rare = counts.argsort(descending=True, stable=True).tensor_split(
            [int((counts >= enough).sum())]
        )
        traits = traits_of(catalogue)
        of_film = torch.empty(len(catalogue), dtype=torch.int64)
        of_film[films] = torch.arange(len(films))
        if len(rare):
            stand_ins = min(_MOST_STAND_INS, 1 + len(rare) // _FILMS_A_STAND_IN)
            of_film[rare] = len(films) + spherical_kmeans(traits[rare], stand_ins)[0]
        sizes = of_film.bincount()[:, None]
        means = traits.new_zeros(len(sizes), traits.shape[1]).index_add_(0, of_film, traits) / sizes
        nothing = torch.empty(0)
        return cls(of_film.int(), films, means, *[nothing] * 5)

    def tally(self, by_position: CSRInteractions) -> "ItemVocabulary":
        """Take the films' figures from the ratings that the models are about to learn from."""
        counts = by_position.column_totals(len(self.of_film))
        totals = by_position.column_totals(len(counts), by_position.stars)
        likes = by_position.column_totals(len(counts), (by_position.stars >= LIKED).float())

        def by_column(values: Tensor) -> Tensor:
            return values.new_zeros(len(self)).index_add_(0, self.of_film, values)

        means = (by_column(totals) / by_column(counts).clamp(min=1))[self.of_film]
        return replace(
            self,
            log_likes=by_column(likes).log1p(),
            means=film_means(by_column(totals), by_column(counts)),
            counts=counts,
            log_shares=((counts + 0.5) / by_column(counts + 0.5)[self.of_film]).log(),
            star_shifts=(totals - counts * means) / (counts + _STAND_IN_PRIOR),
        )

    def __len__(self) -> int:
        return len(self.traits)

    @property
    def genres(self) -> Tensor:
        return self.traits[:, : -len(_ERAS)]

    @property
    def own_counts(self) -> Tensor:
        """Each column's number of ratings, or 0 for a stand-in."""
        return pad(self.counts[self.films], (0, len(self) - len(self.films)))

    def baseline(self, people: CSRInteractions, which: Which = EVERY) -> Scores:
        """What can be said without knowing anyone's taste: popularity, and the two biases."""
        stars = self.means[which] + user_bias(people, self.means)[:, None]
        return Scores(self.log_likes[which].expand_as(stars), stars)

    def gather(self, by_position: CSRInteractions) -> CSRInteractions:
        """The same rows, with catalogue positions turned into columns."""
        return replace(by_position, columns=self.of_film.index_select(0, by_position.columns))
