"""Every model, in the order of training. To add one, add a row. Reading this never loads torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from engine.models.hyperparameters import (
    FactorisationSettings,
    NcfSettings,
    NeighbourSettings,
    NetworkSettings,
    NoSettings,
)

if TYPE_CHECKING:
    from engine.models.model import Model


@dataclass(frozen=True)
class ModelSpec:
    source: str
    """Its `Model`, as `module:Class`."""
    label: str
    how_it_thinks: str = ""
    """A line for Compare. A model without one has no list of its own, and only joins the blend."""
    settings: Any = field(default_factory=NoSettings)
    """Its defaults, as a frozen dataclass."""
    effort: float = 10
    """About its percentage of the training time."""
    usual_grid: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What `movierec tune` tries when it is given no values."""

    def build(self, width: int, settings: Any) -> "Model":
        model: Model = resolve_name(self.source)(width, settings)
        return model.eval()


REGISTRY = {
    "mf": ModelSpec(
        "engine.models.factorisation.mf:MatrixFactorisation",
        "Matrix factorisation",
        "Places you and every film on one map of taste.",
        FactorisationSettings(),
        effort=18,
        usual_grid={"factors": ("32", "64", "128")},
    ),
    "autoencoder": ModelSpec(
        "engine.models.neural.autoencoder:Autoencoder",
        "Autoencoder",
        "Fills the gaps in your row of ratings.",
        NetworkSettings(),
        effort=27,
        usual_grid={"hidden_size": ("32", "64", "128")},
    ),
    "ncf": ModelSpec(
        "engine.models.neural.ncf:NeuralCollaborativeFiltering",
        "NCF",
        "A neural network weighs you against each film.",
        NcfSettings(),
        effort=19,
        usual_grid={"factors": ("16", "32", "64")},
    ),
    "neighbours": ModelSpec(
        "engine.models.ease:EASE",
        "The blend's neighbours",
        settings=NeighbourSettings(),
        effort=10,
    ),
}
