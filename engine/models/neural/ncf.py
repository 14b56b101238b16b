"""NeuMF. Only a new person's own vectors are fine-tuned.

He et al., Neural Collaborative Filtering (2017).
"""

from itertools import pairwise

import torch
from torch import Tensor, nn

from engine.interactions.csr import CSRInteractions
from engine.models.hyperparameters import NcfSettings
from engine.models.model import EVERY, FilmFactors, Scores, Which, rows_at
from engine.models.neural.encoder import pass_on
from engine.models.neural.network import Network
from engine.models.neural.objective import relevance

_PEOPLE_AT_ONCE, _PAIRS_AT_ONCE = 128, 1 << 17
# Fine-tuning ranks a person's films above this many others, spread over the most rated.
_RIVALS, _RIVAL_SPACING = 24, 16
# The encoder's guess counts as much as this many answers.
_TUNING_PRIOR = 50.0
_RATES = (60.0, 1.0, 0.1)


class NeuralCollaborativeFiltering(Network):
    """A GMF and an MLP branch over separate embeddings, joined in a last layer with two outputs.

    Training runs through the fine-tuning steps, so the films' embeddings and the step sizes are
    learned for the way that a new person is served.
    """

    settings: NcfSettings
    most_steps = 350
    largest_cpu_batch = 256

    def __init__(self, width: int, settings: NcfSettings) -> None:
        super().__init__(width, settings)
        factors, layers = settings.factors, settings.mlp_layers
        # A person's vector is their GMF embedding, their MLP embedding and their star bias.
        self._sizes = [factors, layers[0], 1]
        self.to_person = nn.Linear(settings.hidden_size, sum(self._sizes))
        self.log_rates = nn.Parameter(torch.empty(sum(self._sizes)))
        self.gmf_films = nn.Parameter(torch.empty(width, factors))
        # The first MLP layer is linear in the joined embeddings, so it is the sum of a person's
        # half and a film's half. Each embedding is stored with its half already applied.
        self.mlp_films = nn.Parameter(torch.empty(width, layers[0]))
        self.mlp = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise(layers))
        self.last_layer = nn.Parameter(torch.empty(2, factors + layers[-1]))
        self.film_bias = nn.Parameter(torch.empty(width))
        self.star_bias = nn.Parameter(torch.empty(width))

    def reset(self, log_popularity: Tensor, start: FilmFactors) -> None:
        factors = self.settings.factors
        nn.init.normal_(self.gmf_films, std=0.02)
        nn.init.normal_(self.mlp_films, std=0.1)
        nn.init.normal_(self.last_layer, std=0.1)
        # The ranking starts on most of the factors and the stars on the rest; both may use all.
        ranking = factors * 3 // 4
        self.last_layer.data[0, :ranking] = self.last_layer.data[1, ranking:factors] = 1
        weights, films = self.to_person.weight.data.mul_(0.3), self.gmf_films.data
        pass_on(weights, 0, start.audiences, films[:, :ranking], 0.06)
        first = start.audiences.shape[1]
        pass_on(weights[ranking:], first, start.opinions, films[:, ranking:], 0.08)
        self.log_rates.data.copy_(
            torch.tensor(_RATES).log().repeat_interleave(torch.tensor(self._sizes))
        )
        self.film_bias.data.copy_(log_popularity)
        self.star_bias.data.copy_(self.encoder.biases.film_means)

    def starting_vectors(self, people: CSRInteractions) -> Tensor:
        state, offsets = self.encoder(people)
        vectors = self.to_person(state)
        return torch.cat([vectors[:, :-1], 0.3 * vectors[:, -1:] + offsets[:, None]], 1)

    def fold_in(self, people: CSRInteractions) -> Tensor:
        """Gradient steps on the person's own answers, from the encoder's guess."""
        vectors = self.starting_vectors(people)
        rates = self.log_rates.exp() / (people.total(people.watched)[:, None] + _TUNING_PRIOR)
        # One long step teaches as well as several short ones, and is quicker.
        steps = (
            min(self.settings.fine_tuning_steps, 1)
            if self.training
            else self.settings.fine_tuning_steps
        )
        for _ in range(steps):
            with torch.enable_grad():
                point = vectors if self.training else vectors.detach().requires_grad_()
                loss = self._own_loss(point, people)
                (gradient,) = torch.autograd.grad(loss, point, create_graph=self.training)
            vectors = vectors - rates * gradient / steps
        return vectors

    def decode(self, vectors: Tensor, which: Which = EVERY) -> Scores:
        gmf, mlp, offsets = vectors.split(self._sizes, 1)
        from_gmf = (gmf[:, None] * self._gmf_weights) @ rows_at(self.gmf_films, which).T
        joined = from_gmf + self._mlp_branch(
            mlp[:, :, None] + rows_at(self.mlp_films, which).T.contiguous()
        )
        affinity, stars = joined.unbind(1)
        return Scores(affinity + self.film_bias[which], stars + self.star_bias[which] + offsets)

    @torch.no_grad()
    def score(self, people: CSRInteractions, which: Which = EVERY) -> Scores:
        # The MLP holds a vector for every pair of person and film, so a crowd goes in turns.
        turn = max(1, _PAIRS_AT_ONCE // len(self.film_bias[which]))
        parts = [
            self.decode(vectors, which)
            for batch in people.batches(_PEOPLE_AT_ONCE)
            for vectors in self.fold_in(batch).split(turn)
        ]
        return Scores(*map(torch.cat, zip(*parts, strict=True)))

    def film_vectors(self) -> Tensor:
        return self.gmf_films

    @property
    def _gmf_weights(self) -> Tensor:
        return self.last_layer[:, : self.settings.factors]

    def _mlp_branch(self, first_layer: Tensor) -> Tensor:
        """Batches by units by films, so that every product runs along the long axis."""
        hidden, batches = first_layer.relu_(), len(first_layer)
        for layer in self.mlp.children():
            assert isinstance(layer, nn.Linear)
            weight = layer.weight.expand(batches, -1, -1)
            hidden = torch.baddbmm(layer.bias[:, None], weight, hidden).relu_()
        return self.last_layer[:, self.settings.factors :].expand(batches, -1, -1).bmm(hidden)

    def _own_loss(self, vectors: Tensor, people: CSRInteractions) -> Tensor:
        """How badly the vectors rank the people's own films and predict their stars."""
        gmf, mlp, offsets = (people.spread(part) for part in vectors.split(self._sizes, 1))
        from_gmf = self._gmf_weights @ (gmf * self.gmf_films.index_select(0, people.columns)).T
        first_layer = (mlp + self.mlp_films.index_select(0, people.columns)).T[None]
        affinity, stars = from_gmf + self._mlp_branch(first_layer)[0]
        errors = (
            stars + self.star_bias.index_select(0, people.columns) + offsets[:, 0] - people.stars
        )
        rivals = self.decode(vectors, slice(0, _RIVALS * _RIVAL_SPACING, _RIVAL_SPACING)).affinity
        shortfalls = people.spread(rivals.logsumexp(1)) - affinity
        return torch.sum(relevance(people) * shortfalls + people.rated * errors.square() / 2)
