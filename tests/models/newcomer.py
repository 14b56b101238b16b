"""The least that a model can be: a truncated SVD of who watched what."""

import torch
from torch import nn

from engine.models.biases import Biases
from engine.models.model import EVERY, Model, Scores, cosines


class PureSvd(Model):
    def __init__(self, width, settings):
        super().__init__()
        self.biases = Biases(width)
        self.films = nn.Buffer(torch.empty(width, 8))

    def fit(self, task):
        self.biases.fit(task.rows)
        watched = task.rows.dense(task.rows.watched, len(self.films))
        self.films.copy_(torch.svd_lowrank(watched, self.films.shape[1])[2])

    def fold_in(self, people):
        taste = people.weighted_sum(self.films, people.watched)
        return torch.cat([taste, self.biases.offsets(people)[:, None]], 1)

    def decode(self, vectors, which=EVERY):
        taste, offsets = vectors[:, :-1], vectors[:, -1:]
        return Scores(taste @ self.films[which].T, self.biases.film_means[which] + offsets)

    def similarity(self, column):
        return cosines(self.films, column)
