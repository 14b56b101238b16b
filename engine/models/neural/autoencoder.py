"""A denoising autoencoder. A new person's row is encoded and reconstructed.

Mult-DAE, of Liang et al., Variational Autoencoders for Collaborative Filtering (2018), with a
second head for stars.
"""

import torch
from torch import Tensor, nn

from engine.interactions.csr import CSRInteractions
from engine.models.hyperparameters import NetworkSettings
from engine.models.model import EVERY, FilmFactors, Scores, Which, rows_at
from engine.models.neural.encoder import pass_on
from engine.models.neural.network import Network

_STAR_SIZE = 32


class Autoencoder(Network):
    # Its time goes into a few large products, which this makes twice as fast at no cost in fit.
    matmul_precision = "medium"
    star_weight = 0.4

    def __init__(self, width: int, settings: NetworkSettings) -> None:
        super().__init__(width, settings)
        self.films = nn.Parameter(torch.empty(width, settings.hidden_size))
        self.film_bias = nn.Parameter(torch.empty(width))
        self.to_stars = nn.Linear(settings.hidden_size, _STAR_SIZE + 1)
        self.star_films = nn.Parameter(torch.empty(width, _STAR_SIZE))
        self.star_bias = nn.Parameter(torch.empty(width))

    def reset(self, log_popularity: Tensor, start: FilmFactors) -> None:
        nn.init.normal_(self.films, std=0.01)
        nn.init.normal_(self.star_films, std=0.01)
        audiences = start.audiences.shape[1]
        self.films.data[:, :audiences] += 0.04 * start.audiences
        pass_on(self.to_stars.weight.data[1:], audiences, start.opinions, self.star_films.data, 0.1)
        self.film_bias.data.copy_(log_popularity)
        self.star_bias.data.copy_(self.encoder.biases.film_means)

    def fold_in(self, people: CSRInteractions) -> Tensor:
        state, offsets = self.encoder(people)
        stars = self.to_stars(state)
        return torch.cat([state, stars[:, 1:], 0.3 * stars[:, :1] + offsets[:, None]], 1)

    def decode(self, vectors: Tensor, which: Which = EVERY) -> Scores:
        state, stars, offsets = vectors.split([self.settings.hidden_size, _STAR_SIZE, 1], 1)
        return Scores(
            torch.addmm(self.film_bias[which], state, rows_at(self.films, which).T),
            (offsets + self.star_bias[which]).addmm_(stars, rows_at(self.star_films, which).T),
        )

    def film_vectors(self) -> Tensor:
        return self.films
