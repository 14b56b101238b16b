"""One spelling for each genre, whatever the release."""

import re
from collections.abc import Sequence
from functools import lru_cache

from engine.catalogue.titles import words_of
from engine.core.errors import InputError

_RESPELLED = {"children's": "Children", "scifi": "Sci-Fi", "sci-fi": "Sci-Fi"}
_NOT_GENRES = {"", "(no genres listed)", "unknown", "imax"}
_IMDB_GENRES = {  # without those that are forms, such as Short and Talk-Show
    *("Action", "Adventure", "Animation", "Biography", "Comedy", "Crime", "Documentary", "Drama"),
    *("Family", "Fantasy", "Film-Noir", "History", "Horror", "Music", "Musical", "Mystery"),
    *("Romance", "Sci-Fi", "Sport", "Thriller", "War", "Western"),
}
_BROAD = {"Action", "Adventure", "Drama", "Thriller"}


@lru_cache(maxsize=4096)
def parse_genres(raw: str) -> tuple[str, ...]:
    names = (" ".join(name.split()) for name in re.split("[|,;]", raw))
    return tuple(
        _RESPELLED.get(name.lower(), name) for name in names if name.lower() not in _NOT_GENRES
    )


def imdb_genres(raw: str, known: Sequence[str]) -> set[str]:
    """IMDb's genres, spelled as a data set with the `known` genres spells them."""
    spellings = {"family": "Children"} | {_letters(genre): genre for genre in known}
    names = (name for name in raw.split(",") if name in _IMDB_GENRES)
    return {spellings.get(_letters(name), name) for name in names}


@lru_cache(maxsize=4096)
def telling_first(genres: tuple[str, ...], confirmed: tuple[str, ...] = ()) -> tuple[str, ...]:
    """For where only one or two fit: Animation says more of Princess Mononoke than Action.

    A data set gives a film every genre that touches it, so those that IMDb has `confirmed` lead:
    There Will Be Blood is a drama before it is a western. A mere pair keeps its order.
    """
    broad = _BROAD if confirmed or len(genres) > 2 else ()
    return tuple(sorted(genres, key=lambda genre: (genre not in confirmed, genre in broad)))


def find_genre(typed: str, known: Sequence[str]) -> str:
    """The catalogue's spelling of a genre, however it is typed: scifi, Children's, film noir."""
    for genre in known:
        if _letters(genre) == _letters(_RESPELLED.get(typed.lower(), typed)):
            return genre
    choices = f"Choose from {', '.join(known)}." if known else "It has none, so leave genres out."
    raise InputError(f"This data set has no genre {typed!r}. {choices}")


def _letters(name: str) -> str:
    return "".join(words_of(name))
