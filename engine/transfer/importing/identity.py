"""Telling which rows and entries name the same film, with no catalogue to ask."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from engine.catalogue.key import FilmKey
from engine.catalogue.titles import literal

T = TypeVar("T")
_MOST_NAMESAKES = 20


class Register(Generic[T]):
    def __init__(self) -> None:
        self._filed: dict[Hashable, list[tuple[FilmKey, T]]] = defaultdict(list)

    def add(self, key: FilmKey, value: T) -> None:
        for label in (*_ids(key), _name(key)):
            self._filed[label].append((key, value))

    def by_id(self, key: FilmKey) -> T | None:
        for label in _ids(key):
            for known, value in self._filed.get(label, ())[:_MOST_NAMESAKES]:
                if not known.contradicts(key):
                    return value
        return None

    def by_name(self, key: FilmKey) -> T | None:
        for known, value in self._filed.get(_name(key), ())[:_MOST_NAMESAKES]:
            if known.ambiguous == key.ambiguous and not known.contradicts(key):
                return value
        return None


def _ids(key: FilmKey) -> Iterator[Hashable]:
    if key.imdb_id:
        yield "imdb", key.imdb_id
    if key.tmdb_id:
        yield "tmdb", key.tmdb_id
    if key.link:
        yield "link", key.link, key.title


def _name(key: FilmKey) -> Hashable:
    return literal(key.title), key.year
