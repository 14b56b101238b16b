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


def read_stars(typed: str) -> float:
    """With a decimal point or comma."""
    try:
        stars = float(typed.replace(",", "."))
    except ValueError:
        raise InputError(f"{typed!r} is not a rating. Give 0.5 to 5 stars, in halves.") from None
    return check_stars(int(stars) if stars.is_integer() else stars)


def nudged(stars: float, steps: int) -> float:
    return min(max(stars + steps * STEP, LOWEST), HIGHEST)
