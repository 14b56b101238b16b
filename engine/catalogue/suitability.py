"""Which films are known to suit a child."""

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue


def suitable_at(age: int, catalogue: Catalogue) -> NDArray[np.bool_]:
    def has(*genres: str) -> NDArray[np.bool_]:
        return np.asarray(catalogue.genre_flags[:, np.isin(catalogue.genres, genres)].any(1))

    return has("Children") & has("Animation") & ~has("Horror", "Crime", "Thriller", "War")
