"""What is known of films beyond their titles, packed so that it is usable as soon as it is read."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.core.storage import Arrays, pack_lines, unpack_lines

Ints = NDArray[np.integer[Any]]
FACETS = (
    *("directors", "writers", "cast", "languages", "countries", "companies", "subgenres"),
    *("series", "age_ratings", "tags"),
)
_VOTES_PER_RATING = 40
"""IMDb has about this many votes for each rating in the largest MovieLens release."""


def fame_of(ratings: ArrayLike, votes: ArrayLike) -> NDArray[np.float32]:
    """The log of a film's audience, counted in ratings."""
    return np.log1p(np.add(ratings, np.divide(votes, _VOTES_PER_RATING)), dtype=np.float32)


def spans(starts: Ints, sizes: Ints) -> Ints:
    """Every index of these spans, one span after another."""
    shifts = np.repeat(starts - (sizes.cumsum() - sizes), sizes)
    return np.asarray(shifts + np.arange(len(shifts)))


class PackedLines(Sequence[str]):
    """The strings of `pack_lines`, each decoded when it is asked for."""

    def __init__(self, packed: NDArray[np.uint8]) -> None:
        self._packed = packed

    @cached_property
    def _ends(self) -> NDArray[np.int32]:
        return np.flatnonzero(self._packed == ord("\n")).astype(np.int32)

    def __len__(self) -> int:
        return len(self._ends)

    def __iter__(self) -> Iterator[str]:
        return iter(unpack_lines(self._packed))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        end = self._ends.item(index)
        start = self._ends.item(index - 1) + 1 if index % len(self._ends) else 0
        return str(self._packed.data[start:end], "utf-8")


class Facet:
    """One kind of fact, such as directors, as a CSR matrix of films by names.

    The film at position `p` has `values[offsets[p]:offsets[p + 1]]`, the most telling first.
    Two people who share a name have an entry each in `names`.
    """

    def __init__(self, arrays: Arrays, facet: str) -> None:
        self.names = PackedLines(arrays[f"{facet}.names"])
        self.offsets: NDArray[np.int32] = arrays[f"{facet}.offsets"]
        self.values: NDArray[np.int32] = arrays[f"{facet}.values"]

    @staticmethod
    def pack(facet: str, names: Iterable[str], sizes: ArrayLike, values: ArrayLike) -> Arrays:
        return {
            f"{facet}.names": pack_lines(names),
            f"{facet}.offsets": np.append(0, np.cumsum(sizes)).astype(np.int32),
            f"{facet}.values": np.asarray(values, np.int32),
        }

    @classmethod
    def pack_rows(cls, facet: str, rows: Sequence[Sequence[str]]) -> Arrays:
        places = {name: place for place, name in enumerate(dict.fromkeys(chain(*rows)))}
        values = [places[name] for name in chain(*rows)]
        return cls.pack(facet, places, [len(row) for row in rows], values)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """How many films have each name."""
        return np.bincount(self.values, minlength=len(self.names))

    @property
    def sizes(self) -> NDArray[np.int32]:
        """How many names each film has."""
        return np.diff(self.offsets)

    @property
    def owners(self) -> NDArray[np.intp]:
        """The position of each entry of `values`."""
        return np.repeat(np.arange(len(self.offsets) - 1), self.sizes)

    def rows(self, positions: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The values of these films, one film after another, and how many each has."""
        sizes = self.sizes[positions]
        return self.values[spans(self.offsets[positions], sizes)], sizes

    def indices_of(self, position: int) -> NDArray[np.int32]:
        return self.values[self.offsets.item(position) : self.offsets.item(position + 1)]

    def of(self, position: int) -> tuple[str, ...]:
        return tuple(self.names[index] for index in self.indices_of(position).tolist())

    def films_with(self, indices: Iterable[int]) -> NDArray[np.bool_]:
        """By position, whether a film has any of these names."""
        wanted = np.zeros(len(self.names), bool)
        wanted[np.fromiter(indices, np.intp)] = True
        mask = np.zeros(len(self.offsets) - 1, bool)
        entries = np.flatnonzero(wanted.take(self.values)).astype(self.offsets.dtype)
        mask[self.offsets.searchsorted(entries, "right") - 1] = True
        return mask


class NonFilms:
    """IMDb's well-known series, episodes and games, so that they are never taken for films."""

    def __init__(self, arrays: Arrays) -> None:
        self.imdb_ids: NDArray[np.int64] = arrays["non_films.imdb_ids"]
        """In rising order."""
        self.titles = PackedLines(arrays["non_films.titles"])
        self.original_titles = PackedLines(arrays["non_films.original_titles"])
        """Empty where it is the title."""
        self.years: NDArray[np.int32] = arrays["non_films.years"]
        self.votes: NDArray[np.int32] = arrays["non_films.votes"]
        self.is_episode: NDArray[np.bool_] = arrays["non_films.is_episode"]

    @staticmethod
    def pack(rows: Iterable[tuple[int, str, str, int, int, bool]]) -> Arrays:
        """A row is an IMDb id, a title, an original title, a year, votes and `is_episode`."""
        columns = list(zip(*sorted(rows), strict=True)) or [()] * 6
        imdb_ids, titles, originals, years, votes, is_episode = columns
        return {
            "non_films.imdb_ids": np.array(imdb_ids, np.int64),
            "non_films.titles": pack_lines(titles),
            "non_films.original_titles": pack_lines(originals),
            "non_films.years": np.array(years, np.int32),
            "non_films.votes": np.array(votes, np.int32),
            "non_films.is_episode": np.array(is_episode, bool),
        }

    def __len__(self) -> int:
        return len(self.imdb_ids)

    @cached_property
    def fame(self) -> NDArray[np.float32]:
        return fame_of(0, self.votes)
