"""The movierec engine: catalogue, library, models and ranking, with no user interface."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from engine.core.errors import MovierecError

if TYPE_CHECKING:
    from engine.catalogue.filters import Filters
    from engine.recommender import Recommender

# torch reads these as it loads. MPS lacks a few operations, which then run on the CPU.
os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")
# A thread that spins while it waits takes the core from the one that it waits for, as soon as
# another program is busy. GNU's can spin briefly first, which carries it from one step to the next.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("GOMP_SPINCOUNT", "700")

__all__ = ["Filters", "MovierecError", "Recommender"]


def __getattr__(name: str) -> object:
    # torch takes over a second to import and numpy a tenth, so only those who need them pay.
    if module := {"Filters": "catalogue.filters", "Recommender": "recommender"}.get(name):
        return getattr(import_module(f"engine.{module}"), name)
    raise AttributeError(f"module 'engine' has no attribute {name!r}")
