"""What speaks for a film when none of the person's ratings does."""

from engine.catalogue.film import Film

_WELL_RATED_ON_IMDB, _WELL_LIKED, _MANY_VOTES = 7.0, 3.75, 50_000
_FAMOUS_SHARE = -8.0
"""The log of a share of all viewing: one in 3,000."""
_PERSONAL_LIFT = 0.5


def merit_of(film: Film, is_new: bool, mean: float, popularity: float, lift: float) -> str:
    """`lift` is the log of how much likelier the person is to love it than just anyone."""
    is_well_rated = (film.imdb_rating or 0) >= _WELL_RATED_ON_IMDB or mean >= _WELL_LIKED
    if is_new and is_well_rated:
        return "New, well rated"
    if lift >= _PERSONAL_LIFT:
        return "New, and to your taste" if is_new else "Loved by people with your taste"
    if is_new:
        return "New, much watched" if film.votes >= _MANY_VOTES else "New"
    if popularity >= _FAMOUS_SHARE:
        return "Widely loved" if mean >= _WELL_LIKED else "Widely seen"
    return "Well rated" if is_well_rated else "Little known"
