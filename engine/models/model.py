"""The one protocol. A model's input is a person's answers, never a user id."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from engine.interactions.csr import CSRInteractions

Which = slice | Tensor
"""Some of the columns."""
EVERY = slice(None)


class Scores(NamedTuple):
    """Both are people by columns."""

    affinity: Tensor
    """To rank by. Only differences within a row mean anything."""
    stars: Tensor


class TrainingStep(NamedTuple):
    done: float
    """The share of the model's training."""
    epoch: float = 0
    loss: float | None = None
    """None while the model cannot score yet."""


class FilmFactors(NamedTuple):
    """MF's, by column, for a later model to start from. Before MF is fitted they have no width."""

    audiences: Tensor
    """Who watches each film."""
    opinions: Tensor
    """How it divides those who do."""

    @classmethod
    def none(cls, traits: Tensor) -> "FilmFactors":
        return cls(traits[:, :0], traits[:, :0])


@dataclass(frozen=True)
class TrainingTask:
    """All that a model may learn from."""

    rows: CSRInteractions
    traits: Tensor
    """Columns by genres and eras."""
    check: Callable[[TrainingStep], float | None]
    """Hears how training goes, and answers with the validation loss if there are such users."""
    start: FilmFactors
    resume: bool = False
    """The model has been fitted on most of these rows, and is to take in the rest."""


class Model(nn.Module, ABC):
    """Constructing one only allocates its tensors: `fit` or `load_state_dict` fills them."""

    minimises_squared_error = False
    """Which loss its curves show: this, or the networks' loss."""
    star_weight = 1.0
    """Of the stars' error in the networks' loss, against the ranking's."""

    @abstractmethod
    def fit(self, task: TrainingTask) -> None: ...

    @abstractmethod
    def fold_in(self, people: CSRInteractions) -> Tensor:
        """A vector for each person, found with nothing about the films changed."""

    @abstractmethod
    def decode(self, vectors: Tensor, which: Which = EVERY) -> Scores: ...

    @abstractmethod
    def similarity(self, column: int) -> Tensor:
        """How like this one each column is, as a cosine."""

    @torch.no_grad()
    def score(self, people: CSRInteractions, which: Which = EVERY) -> Scores:
        return self.decode(self.fold_in(people), which)


def rows_at(table: Tensor, which: Which) -> Tensor:
    """The same as `table[which]`, whose gradient is several times slower."""
    return table[which] if isinstance(which, slice) else table.index_select(0, which)


def cosines(vectors: Tensor, row: int) -> Tensor:
    vectors = vectors.detach()
    lengths: Tensor = vectors.norm(dim=1).clamp(min=1e-9)
    return vectors @ vectors[row] / (lengths * lengths[row])
