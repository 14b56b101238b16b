"""The settings that tuning compares. Making them never loads torch."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

from engine.core.errors import InputError
from engine.models.names import COMPARED
from engine.models.registry import REGISTRY
from engine.models.settings import Settings
from engine.training.options import change, models_with, spell

MOST_CANDIDATES = 32
Grid = Mapping[str, Sequence[str]]
"""For each setting, the values to try."""
USUAL_GRIDS: dict[str, Grid] = {
    name: REGISTRY[name].usual_grid
    for name in sorted(COMPARED, key=lambda name: -REGISTRY[name].effort)
}
"""The models that can be tuned, the costliest first."""


def model_for(grid: Grid) -> str:
    """The first model that has every one of these settings."""
    for model in USUAL_GRIDS:
        if all(model in models_with(name) for name in grid):
            return model
    raise InputError(f"No model has all of {', '.join(grid)}. Tune one model at a time.")


def candidates(current: Settings, model: str, grid: Grid) -> dict[str, Settings]:
    """Every combination, by its description. The current settings are always among them."""
    if not grid:
        raise InputError(f"{model} has no usual values to try. Name a setting and its values.")
    if (count := math.prod(map(len, grid.values()))) > MOST_CANDIDATES:
        raise InputError(f"That makes {count:,} combinations. Give {MOST_CANDIDATES} at most.")
    tried = []
    for values in product(*grid.values()):
        settings = current
        for name, value in zip(grid, values, strict=True):
            settings = change(settings, name, value, model)
        tried.append(settings)
    return {
        " ".join(f"{name}={spell(getattr(each.models[model], name))}" for name in grid): each
        for each in (*tried, current)
    }
