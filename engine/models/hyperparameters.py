"""What can be chosen about each model. `None` means: derive it from the size of the data.

Each field's meaning and range, as people see them, is in `engine.training.options.LIMITS`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class NoSettings:
    pass


@dataclass(frozen=True)
class FactorisationSettings:
    factors: int = 64
    """Of the factors that rank."""
    star_factors: int = 24
    """At most; the learned priors switch off those that the data cannot support."""
    epochs: int = 1
    """Weighted passes for the factors that rank, after a warm-up that does most of the work."""
    star_epochs: int = 15
    weight_decay: float | None = None
    """The ridge penalty on the factors that rank."""


@dataclass(frozen=True)
class NetworkSettings:
    hidden_size: int = 128
    learning_rate: float = 0.005
    batch_size: int | None = None
    epochs: int | None = None
    dropout: float = 0.15
    weight_decay: float | None = None
    fewest_shown: float = 1.5
    """Training shows between this many of a user's ratings and most of them."""
    sampled_films: int = 2048
    """About how many films one gradient step scores, where there are more."""


@dataclass(frozen=True)
class NcfSettings(NetworkSettings):
    sampled_films: int = 512
    factors: int = 64
    mlp_layers: tuple[int, ...] = (16, 8)
    fine_tuning_steps: int = 2


@dataclass(frozen=True)
class NeighbourSettings:
    films: int = 6144
    """How many of the most rated films take part."""
