"""The movierec engine: catalogue, library, models and ranking, with no user interface."""

import os
from typing import TYPE_CHECKING

from engine.catalogue.filters import Filters
from engine.core.errors import MovierecError

if TYPE_CHECKING:
    from engine.recommender import Recommender

# torch reads this as it loads. MPS lacks a few operations, which then run on the CPU.
os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")

__all__ = ["Filters", "MovierecError", "Recommender"]


def __getattr__(name: str) -> object:
    # torch takes over a second to import, so only those who ask for models pay for it.
    if name == "Recommender":
        from engine.recommender import Recommender

        return Recommender
    raise AttributeError(f"module 'engine' has no attribute {name!r}")
