"""Every model, in the order of training. Each has a field of the same name in `Settings`."""

from collections.abc import Callable
from typing import Any

from engine.models.autoencoder import Autoencoder
from engine.models.mf import MatrixFactorisation
from engine.models.model import Model
from engine.models.ncf import NeuralCollaborativeFiltering
from engine.models.neighbours import Neighbours
from engine.models.settings import Settings

MODEL_TYPES: dict[str, Callable[[int, Any], Model]] = {
    "mf": MatrixFactorisation,
    "autoencoder": Autoencoder,
    "ncf": NeuralCollaborativeFiltering,
    "neighbours": Neighbours,
}


def build(name: str, width: int, settings: Settings) -> Model:
    return MODEL_TYPES[name](width, getattr(settings, name)).eval()
