"""The data set's users sorted into kinds, to choose questions and to read their answers."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot

from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import ASKABLE
from engine.models.kmeans import spherical_kmeans

_MOST_ENTRIES = 3_000_000
_MOST_KINDS, _USERS_A_KIND = 192, 12
# Each kind's answers are drawn towards everyone's as if by this many users.
_SMOOTHING = 2.0
# Many answers are far from independent, and at face value would leave nothing to ask.
_EFFECTIVE_ANSWERS = 200
# People forget films, and have yet to see others that their kind watches.
_RECALL = 0.5
_PREFER_SEEN = 0.7
# The likes that a question should tell about: those of the films that most lists draw on.
_TELLING = 100


@dataclass(frozen=True)
class UserClusters:
    log_sizes: Tensor
    answers: Tensor
    """Kinds by answers (not seen, liked, less than liked) by the askable columns."""

    @classmethod
    def learn(cls, rows: CSRInteractions, width: int) -> "UserClusters":
        answers = _answers(rows.thin(_MOST_ENTRIES), min(width, ASKABLE))
        answers[:, 0] = 1 - answers[:, 1:].sum(1)
        overall, flat = answers.mean(0).flatten() + 1e-3, answers.flatten(1)
        kinds = spherical_kmeans(flat - overall, min(_MOST_KINDS, 1 + len(flat) // _USERS_A_KIND))[
            0
        ]
        membership = one_hot(kinds).float()
        sizes = membership.sum(0) + _SMOOTHING
        chances = (membership.T @ flat + _SMOOTHING * overall) / sizes[:, None]
        return cls(sizes.log(), chances.view(len(chances), 3, -1))

    def lift(self, people: CSRInteractions) -> Tensor:
        """People by askable columns: the log of how far an interview raises each film's odds.

        It fades as ratings outnumber the films not seen, since those were not asked for.
        """
        liked, unseen = self.answers[:, 1], people.total((people.watched == 0).float())
        before = self.log_sizes.softmax(0) @ liked
        after = (self.log_sizes + self._log_likelihoods(people)).softmax(1) @ liked
        return (unseen / people.sizes.clamp(min=1))[:, None] * (after / before).log()

    def question_values(self, person: CSRInteractions) -> Tensor:
        """For each askable column, how far the answer is expected to move the person's likes."""
        chances = self._chances()
        trust = 1 / math.sqrt(1 + len(person.columns) / _EFFECTIVE_ANSWERS)
        kinds = (self.log_sizes + trust * self._log_likelihoods(person)[0]).softmax(0)

        joint = kinds[:, None, None] * chances
        expected = joint.sum(0)
        likes = normalize(self.answers[:, 1, :_TELLING], dim=1)
        moves = (likes - kinds @ likes).T @ joint.flatten(1)
        values = (moves.square().sum(0).view_as(expected) / expected).sum(0)
        return values * expected[1:].sum(0).pow(_PREFER_SEEN)

    def _chances(self) -> Tensor:
        """Of each answer from a person of each kind."""
        seen = self.answers[:, 1:] * _RECALL
        return torch.cat([1 - seen.sum(1, keepdim=True), seen], 1)

    def _log_likelihoods(self, people: CSRInteractions) -> Tensor:
        given = _answers(people, self.answers.shape[2])
        return given.flatten(1) @ self._chances().log().flatten(1).T


def _answers(rows: CSRInteractions, askable: int) -> Tensor:
    liked = torch.where(rows.stars > 0, rows.stars >= LIKED, 0.5) * rows.watched
    kinds = ((rows.watched == 0).float(), liked, rows.watched - liked)
    return torch.stack([rows.dense(kind, askable) for kind in kinds], 1)
