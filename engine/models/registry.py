"""Every model, in the order of training. Each has a field of the same name in `Settings`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engine.models.autoencoder import Autoencoder
from engine.models.mf import MatrixFactorisation
from engine.models.model import Model
from engine.models.ncf import NeuralCollaborativeFiltering
from engine.models.neighbours import Neighbours
from engine.models.settings import Settings


class ModelType(NamedTuple):
    make: Callable[[int, Any], Model]
    stage: str
    """What the progress bar says while it trains."""
    effort: float
    """About its share of the bar."""


MODEL_TYPES = {
    "mf": ModelType(MatrixFactorisation, "Training matrix factorisation", 12),
    "autoencoder": ModelType(Autoencoder, "Training the autoencoder", 30),
    "ncf": ModelType(NeuralCollaborativeFiltering, "Training NCF", 27),
    "neighbours": ModelType(Neighbours, "Learning the blend", 7),
}


def build(name: str, width: int, settings: Settings) -> Model:
    return MODEL_TYPES[name].make(width, getattr(settings, name)).eval()
