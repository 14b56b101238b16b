"""Neural collaborative filtering (NeuMF). Only a new person's own vectors are fine-tuned."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from engine.models.model import EVERY, Scores, Which, cosines
from engine.models.network import Network
from engine.models.objective import relevance
from engine.models.rows import Rows
from engine.models.settings import NcfSettings

_PEOPLE_AT_ONCE = 64
_TUNING_FILMS = 1024
_TUNING_PRIOR = 100.0
_TUNING_RATE = 1.0
_TUNING_STARS = 1.0


class NeuralCollaborativeFiltering(Network):
    """A GMF and an MLP branch over separate embeddings, joined in a last layer with two outputs."""

    settings: NcfSettings

    def __init__(self, width: int, settings: NcfSettings) -> None:
        super().__init__(width, settings)
        factors, layers = settings.factors, settings.mlp_layers
        self.to_person = nn.Linear(settings.hidden_size, factors + layers[0] + 1)
        self.gmf_films = nn.Parameter(torch.empty(width, factors))
        # The first MLP layer is linear in the joined embeddings, so it is the sum of a person's
        # half and a film's half. Each embedding is stored with its half already applied.
        self.mlp_films = nn.Parameter(torch.empty(width, layers[0]))
        self.mlp = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise(layers))
        self.last_layer = nn.Parameter(torch.empty(2, factors + layers[-1]))
        self.film_bias = nn.Parameter(torch.empty(width))
        self.star_bias = nn.Parameter(torch.empty(width))

    def reset(self, log_popularity: Tensor) -> None:
        factors = self.settings.factors
        nn.init.normal_(self.gmf_films, std=0.02)
        nn.init.normal_(self.mlp_films, std=0.1)
        nn.init.normal_(self.last_layer, std=0.1)
        # The ranking starts on most of the factors and the stars on the rest; both may use all.
        self.last_layer.data[0, : factors * 3 // 4] = 1
        self.last_layer.data[1, factors * 3 // 4 : factors] = 1
        self.film_bias.data.copy_(log_popularity)
        self.star_bias.data.copy_(self.encoder.biases.film_means)

    def encode(self, people: Rows) -> Tensor:
        state, offsets = self.encoder(people)
        vectors = self.to_person(state)
        return torch.cat([vectors[:, :-1], 0.3 * vectors[:, -1:] + offsets[:, None]], 1)

    def decode(self, vectors: Tensor, which: Which = EVERY) -> Scores:
        factors = self.settings.factors
        gmf, mlp, offsets = vectors.split([factors, self.settings.mlp_layers[0], 1], 1)
        # Units come before films, so that every product runs along the long axis.
        hidden = (mlp[:, :, None] + self.mlp_films[which].T.contiguous()).relu_()
        for layer in self.mlp.children():
            assert isinstance(layer, nn.Linear)
            weight = layer.weight.expand(len(vectors), -1, -1)
            hidden = torch.baddbmm(layer.bias[:, None], weight, hidden).relu_()
        from_gmf = (gmf[:, None] * self.last_layer[:, :factors]) @ self.gmf_films[which].T
        mlp_weight = self.last_layer[:, factors:].expand(len(vectors), -1, -1)
        affinity, stars = torch.baddbmm(from_gmf, mlp_weight, hidden).unbind(1)
        return Scores(affinity + self.film_bias[which], stars + self.star_bias[which] + offsets)

    def score(self, people: Rows, which: Which = EVERY) -> Scores:
        # The MLP holds a vector for every pair of person and film, so a crowd goes in turns.
        if len(people) <= _PEOPLE_AT_ONCE:
            return super().score(people, which)
        parts = [self.score(batch, which) for batch in people.batches(_PEOPLE_AT_ONCE)]
        return Scores(*map(torch.cat, zip(*parts, strict=True)))

    def fold_in(self, people: Rows) -> Tensor:
        """Gradient steps on the person's own answers, from the encoder's guess and held near it."""
        vectors = self.encode(people).detach()
        width = min(_TUNING_FILMS, len(self.film_bias))
        wanted, rated = people.dense(relevance(people), width), people.dense(people.rated, width)
        given = people.dense(people.stars, width) / rated.clamp(min=1)
        rate = _TUNING_RATE / (wanted.sum(1, keepdim=True) + _TUNING_PRIOR)
        for _ in range(self.settings.fine_tuning_steps):
            with torch.enable_grad():
                vectors = vectors.detach().requires_grad_()
                scores = self.decode(vectors, slice(width))
                loss = _TUNING_STARS * (rated * (scores.stars - given).square()).sum()
                loss = loss - (wanted * scores.affinity.log_softmax(1)).sum()
                (gradient,) = torch.autograd.grad(loss, vectors)
            vectors = vectors.detach() - rate * gradient
        return vectors

    def similarity(self, column: int) -> Tensor:
        return cosines(
            self.gmf_films * self.last_layer[:, : self.settings.factors].norm(dim=0), column
        )
