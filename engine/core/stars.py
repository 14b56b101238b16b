"""The rating scale."""

from engine.core.errors import InputError

LOWEST, HIGHEST, STEP = 0.5, 5.0, 0.5
LEVELS = tuple(STEP * step for step in range(1, 11))
LIKED = 4.0
DISLIKED = 2.5


def check_stars(stars: float) -> float:
    if stars not in LEVELS:
        raise InputError(f"{stars} is not a rating. Give 0.5 to 5 stars, in halves.")
    return float(stars)
