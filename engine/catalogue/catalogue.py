"""Every film of a data set, held in columns so that 87,000 of them load in milliseconds."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.film import Film
from engine.core.errors import InputError
from engine.core.storage import Arrays, pack_lines, unpack_lines

_SEPARATOR = "\t"


def _split(line: str) -> tuple[str, ...]:
    return tuple(line.split(_SEPARATOR)) if line else ()


class Catalogue:
    """A film's *position* is its row here, and its column in the ratings matrix."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.movie_ids: NDArray[np.int64] = arrays["movie_ids"]
        # In the next four, 0 stands for unknown.
        self.years: NDArray[np.int32] = arrays["years"]
        self.imdb_ids: NDArray[np.int64] = arrays["imdb_ids"]
        self.tmdb_ids: NDArray[np.int64] = arrays["tmdb_ids"]
        self.means: NDArray[np.float32] = arrays["means"]
        self.counts: NDArray[np.int64] = arrays["histograms"].sum(1)
        self.genres = tuple(unpack_lines(arrays["genres"]))
        self.genre_flags: NDArray[np.bool_] = arrays["genre_flags"]
        """Films by genres."""

    @classmethod
    def from_films(cls, films: Sequence[Film]) -> "Catalogue":
        genres = sorted({genre for film in films for genre in film.genres})
        mixes = {film.genres for film in films}
        flags_of = {mix: [genre in mix for genre in genres] for mix in mixes}
        return cls(
            {
                "movie_ids": np.array([film.movie_id for film in films], np.int64),
                "years": np.array([film.year or 0 for film in films], np.int32),
                "imdb_ids": np.array([film.imdb_id or 0 for film in films], np.int64),
                "tmdb_ids": np.array([film.tmdb_id or 0 for film in films], np.int64),
                "means": np.array([film.mean_stars or 0 for film in films], np.float32),
                "histograms": np.array([film.histogram for film in films], np.int32),
                "genres": pack_lines(genres),
                "genre_flags": np.array([flags_of[film.genres] for film in films], bool),
                "titles": pack_lines(film.title for film in films),
                "other_titles": pack_lines(_SEPARATOR.join(film.other_titles) for film in films),
                "tags": pack_lines(_SEPARATOR.join(film.tags) for film in films),
            }
        )

    def __len__(self) -> int:
        return len(self.movie_ids)

    def __contains__(self, movie_id: object) -> bool:
        return movie_id in self._positions

    @cached_property
    def titles(self) -> list[str]:
        return unpack_lines(self.arrays["titles"])

    @cached_property
    def last_year(self) -> int | None:
        return int(self.years.max()) or None

    def other_titles_at(self, position: int) -> tuple[str, ...]:
        return _split(self._other_titles[position])

    def position(self, movie_id: int) -> int:
        try:
            return self._positions[movie_id]
        except KeyError:
            raise InputError(
                f"No film has the id {movie_id!r} in this data set. `movierec search` shows ids."
            ) from None

    def positions(self, movie_ids: Iterable[int]) -> NDArray[np.int64]:
        listed = list(movie_ids)
        wanted = np.array(listed)
        if wanted.dtype.kind == "i":  # several times as fast for a long history
            found = self.movie_ids.searchsorted(wanted)
            if np.array_equal(self.movie_ids.take(found, mode="clip"), wanted):
                return found.astype(np.int64)
        return np.fromiter(map(self.position, listed), np.int64)

    def film(self, movie_id: int) -> Film:
        return self.film_at(self.position(movie_id))

    def outline(self, movie_id: int) -> tuple[str, int | None, tuple[str, ...]]:
        """Title, year and genres alone, which is far quicker for thousands of films."""
        position = self.position(movie_id)
        return self.titles[position], self.years.item(position) or None, self._genres_at(position)

    def film_at(self, position: int) -> Film:
        return Film(
            movie_id=self.movie_ids.item(position),
            title=self.titles[position],
            year=self.years.item(position) or None,
            genres=self._genres_at(position),
            other_titles=self.other_titles_at(position),
            imdb_id=self.imdb_ids.item(position) or None,
            tmdb_id=self.tmdb_ids.item(position) or None,
            rating_count=self.counts.item(position),
            mean_stars=self.means.item(position) or None,
            histogram=tuple(self.arrays["histograms"][position].tolist()),
            tags=_split(self._tags[position]),
        )

    def _genres_at(self, position: int) -> tuple[str, ...]:
        return tuple(compress(self.genres, self.genre_flags[position].tolist()))

    @cached_property
    def _positions(self) -> dict[int, int]:
        return dict(zip(self.movie_ids.tolist(), range(len(self)), strict=True))

    @cached_property
    def _other_titles(self) -> list[str]:
        return unpack_lines(self.arrays["other_titles"])

    @cached_property
    def _tags(self) -> list[str]:
        return unpack_lines(self.arrays["tags"])
