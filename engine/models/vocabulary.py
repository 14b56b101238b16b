"""The item vocabulary: which rated films have a column in the models, the most rated first.

It names films by movie id, so it outlasts any change to the catalogue's facts.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from engine.catalogue.catalogue import Catalogue
from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions
from engine.models.biases import film_means, user_bias
from engine.models.features import traits_of
from engine.models.model import EVERY, Scores, Which

# The ratings that are worth the cost of a column grow with the users, from the one to the other.
_FEW_RATINGS, _PLENTY = 3, 15


@dataclass(frozen=True)
class ItemVocabulary:
    movie_ids: Tensor
    """Of every rated film. The first `len(self)` are the columns."""
    tallies: Tensor
    """For each of those: its ratings, its likes and its total of stars."""
    traits: Tensor
    """Columns by genres and eras."""
    log_likes: Tensor
    means: Tensor

    @classmethod
    def choose(
        cls, catalogue: Catalogue, counts: Tensor, users: int, rated: Tensor
    ) -> "ItemVocabulary":
        """Lay out columns for the `rated` positions by their `counts`. `tally` completes them."""
        enough = min(max(round(users ** (1 / 3) / 4), _FEW_RATINGS), _PLENTY, int(counts.max()))
        films = rated[counts[rated].argsort(descending=True, stable=True)]
        traits = traits_of(catalogue, films[: int((counts >= enough).sum())])
        nothing = torch.empty(0)
        return cls(torch.from_numpy(catalogue.movie_ids)[films], nothing, traits, nothing, nothing)

    def tally(self, catalogue: Catalogue, by_position: CSRInteractions) -> "ItemVocabulary":
        """Take the films' figures from the ratings that the models are about to learn from."""
        values = (None, (by_position.stars >= LIKED).float(), by_position.stars)
        totals = [by_position.column_totals(len(catalogue), each) for each in values]
        tallies = torch.stack(totals)[:, self.positions(catalogue)]
        counts, likes, stars = tallies[:, : len(self)]
        return replace(
            self, tallies=tallies, log_likes=likes.log1p(), means=film_means(stars, counts)
        )

    def __len__(self) -> int:
        return len(self.traits)

    @property
    def counts(self) -> Tensor:
        return self.tallies[0, : len(self)]

    def positions(self, catalogue: Catalogue) -> Tensor:
        """Of every rated film."""
        positions = catalogue.movie_ids.searchsorted(self.movie_ids.cpu().numpy())
        return torch.from_numpy(positions).to(self.movie_ids.device)

    def columns(self, catalogue: Catalogue) -> Tensor:
        """By position, each film's column, or -1."""
        columns = self.movie_ids.new_full((len(catalogue),), -1, dtype=torch.int32)
        columns[self.positions(catalogue)[: len(self)]] = torch.arange(
            len(self), dtype=torch.int32, device=columns.device
        )
        return columns

    def gather(self, catalogue: Catalogue, by_position: CSRInteractions) -> CSRInteractions:
        """The same rows by column, without the films that have none."""
        return by_position.renumber(self.columns(catalogue))

    def baseline(self, people: CSRInteractions, which: Which = EVERY) -> Scores:
        """What can be said without knowing anyone's taste: popularity, and the two biases."""
        stars = self.means[which] + user_bias(people, self.means)[:, None]
        return Scores(self.log_likes[which].expand_as(stars), stars)
