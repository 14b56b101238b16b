"""One spelling for each genre, whatever the release."""

import re
from collections.abc import Sequence
from functools import lru_cache

from engine.catalogue.titles import words_of
from engine.core.errors import InputError

_RESPELLED = {"children's": "Children", "scifi": "Sci-Fi", "sci-fi": "Sci-Fi"}
_NOT_GENRES = {"", "(no genres listed)", "unknown", "imax"}
_BROAD = {"Action", "Adventure", "Drama", "Thriller"}


@lru_cache(maxsize=4096)
def parse_genres(raw: str) -> tuple[str, ...]:
    names = (" ".join(name.split()) for name in re.split("[|,;]", raw))
    return tuple(
        _RESPELLED.get(name.lower(), name) for name in names if name.lower() not in _NOT_GENRES
    )


def telling_first(genres: Sequence[str]) -> tuple[str, ...]:
    """For where only one or two fit: Animation says more of Princess Mononoke than Action."""
    return tuple(sorted(genres, key=_BROAD.__contains__))


def find_genre(typed: str, known: Sequence[str]) -> str:
    """The catalogue's spelling of a genre, however it is typed: scifi, Children's, film noir."""
    for genre in known:
        if _letters(genre) == _letters(_RESPELLED.get(typed.lower(), typed)):
            return genre
    choices = f"Choose from {', '.join(known)}." if known else "It has none, so leave genres out."
    raise InputError(f"This data set has no genre {typed!r}. {choices}")


def _letters(name: str) -> str:
    return "".join(words_of(name))
