"""Finding films by the words in a fact's name, since each source names things its own way.

IMDb's Zombie Horror is Wikidata's zombie film, and its China is People's Republic of China.
"""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.facts import Facet
from engine.catalogue.filters import Mask
from engine.catalogue.titles import words_of
from engine.catalogue.wishes.tokens import singular

_lines: WeakKeyDictionary[Facet, bytes] = WeakKeyDictionary()
_marked: WeakKeyDictionary[Catalogue, dict[tuple[str, ...], NDArray[np.uint8]]] = (
    WeakKeyDictionary()
)


def _padded(name: str) -> str:
    return f" {' '.join(map(singular, words_of(name)))} "


def indices_named(catalogue: Catalogue, facet: str, phrases: Iterable[str]) -> list[int]:
    """The names that hold a phrase. A tag must start with it, or "no gore" would be gory."""
    facts = catalogue.facts[facet]
    if facts not in _lines:
        _lines[facts] = "".join(f"\n{_padded(name)}" for name in facts.names).encode()
    lines, found = _lines[facts], []
    for phrase in phrases:
        wanted = ("\n" * (facet == "tags") + _padded(phrase)).encode()
        line, counted, at = -1, 0, lines.find(wanted)
        while at >= 0:
            line, counted = line + lines.count(b"\n", counted, at + 1), at + 1
            found.append(line)
            at = lines.find(wanted, counted)
    return found


def films_named(catalogue: Catalogue, facet: str, phrases: Iterable[str]) -> Mask:
    indices = indices_named(catalogue, facet, phrases)
    return catalogue.facts[facet].films_with(indices) if indices else np.zeros(len(catalogue), bool)


def films_marked(catalogue: Catalogue, phrases: tuple[str, ...]) -> Mask:
    """By a genre, a finer genre or a tag. A mood takes a dozen of these at each keystroke."""
    kept = _marked.setdefault(catalogue, {})
    if phrases not in kept:
        kept[phrases] = np.packbits(_find_marked(catalogue, phrases))
    return np.unpackbits(kept[phrases], count=len(catalogue)).view(bool)


def _find_marked(catalogue: Catalogue, phrases: tuple[str, ...]) -> Mask:
    wanted = {*map(_padded, phrases)}
    genres = (genre for genre in catalogue.genres if _padded(genre) in wanted)
    finer, tags = (films_named(catalogue, facet, phrases) for facet in ("subgenres", "tags"))
    return catalogue.in_genres(*genres) | finer | tags
