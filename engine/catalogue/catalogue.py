"""Which films exist and what is known of them, in columns that load in milliseconds."""

import hashlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.facts import FACETS, Facet, NonFilms, PackedLines, fame_of
from engine.catalogue.film import UNRATED, Film, Reception
from engine.catalogue.genres import telling_first
from engine.core.errors import InputError
from engine.core.storage import Arrays, pack_lines, unpack_lines

TITLE_SEPARATOR = "\t"


def digest_of(arrays: Iterable[NDArray[Any]]) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:16]


def versioned(arrays: Arrays) -> Arrays:
    """A catalogue's columns, with a version that changes whenever any of them does."""
    version = digest_of(arrays[name] for name in sorted(arrays.keys() - {"version"}))
    return {**arrays, "version": np.array(version)}


class Catalogue:
    """A film's *position* is its row here. Films are in the order of their ids."""

    def __init__(
        self, arrays: Arrays, reception_at: Callable[[int], Reception] = lambda position: UNRATED
    ) -> None:
        """Ratings are no part of a catalogue. `reception_at` lends a `Film` their statistics."""
        self.arrays = arrays
        self.reception_at = reception_at
        self.version = str(arrays["version"])
        self.has_facts = bool(arrays["has_facts"])
        """Whether it holds today's films. Until it does, an update is offered."""
        self.movie_ids: NDArray[np.int64] = arrays["movie_ids"]
        self.titles = PackedLines(arrays["titles"])
        self.original_titles = PackedLines(arrays["original_titles"])
        self.articles = PackedLines(arrays["articles"])
        self._other_titles = PackedLines(arrays["other_titles"])
        # In the next six, 0 stands for unknown.
        self.years: NDArray[np.int32] = arrays["years"]
        self.imdb_ids: NDArray[np.int64] = arrays["imdb_ids"]
        self.tmdb_ids: NDArray[np.int64] = arrays["tmdb_ids"]
        self.minutes: NDArray[np.int32] = arrays["minutes"]
        self.votes: NDArray[np.int32] = arrays["votes"]
        self.imdb_ratings: NDArray[np.float32] = arrays["imdb_ratings"]
        self.fame: NDArray[np.float32] = arrays["fame"]
        self.is_film: NDArray[np.bool_] = arrays["is_film"]
        self.genres = tuple(unpack_lines(arrays["genres"]))
        self.genre_flags: NDArray[np.bool_] = arrays["genre_flags"]
        """Films by genres."""
        self.facts = {facet: Facet(arrays, facet) for facet in FACETS}
        self.non_films = NonFilms(arrays)

    @classmethod
    def from_films(
        cls, films: Iterable[Film], non_films: Sequence[tuple[int, str, str, int, int, bool]] = ()
    ) -> "Catalogue":
        films = sorted(films, key=lambda film: film.movie_id)
        genres = sorted({genre for film in films for genre in film.genres})
        mixes = {film.genres for film in films}
        flags_of = {mix: [genre in mix for genre in genres] for mix in mixes}

        def column(field: str, kind: type) -> NDArray[Any]:
            return np.array([getattr(film, field) or 0 for film in films], kind)

        votes = column("votes", np.int32)
        arrays = {
            "has_facts": np.array(votes.any()),
            "movie_ids": column("movie_id", np.int64),
            "titles": pack_lines(film.title for film in films),
            "original_titles": pack_lines(film.original_title or "" for film in films),
            "articles": pack_lines(film.article or "" for film in films),
            "other_titles": pack_lines(TITLE_SEPARATOR.join(film.other_titles) for film in films),
            "years": column("year", np.int32),
            "imdb_ids": column("imdb_id", np.int64),
            "tmdb_ids": column("tmdb_id", np.int64),
            "minutes": column("minutes", np.int32),
            "votes": votes,
            "imdb_ratings": column("imdb_rating", np.float32),
            "fame": fame_of(column("rating_count", np.int64), votes),
            "is_film": column("is_film", bool),
            "genres": pack_lines(genres),
            "genre_flags": np.array([flags_of[film.genres] for film in films], bool),
            "imdb_genre_flags": np.zeros((len(films), len(genres)), bool),
            **NonFilms.pack(non_films),
        }
        for facet in FACETS:
            arrays |= Facet.pack_rows(facet, [getattr(film, facet) for film in films])
        receptions = [Reception(f.rating_count, f.mean_stars, f.histogram) for f in films]
        return cls(versioned(arrays), receptions.__getitem__)

    def __len__(self) -> int:
        return len(self.movie_ids)

    def __contains__(self, movie_id: object) -> bool:
        return self._find(movie_id) is not None

    @cached_property
    def last_year(self) -> int | None:
        return int(self.years.max()) or None

    @cached_property
    def has_genres(self) -> NDArray[np.bool_]:
        return np.asarray(self.genre_flags.any(1))

    def in_genres(self, *genres: str) -> NDArray[np.bool_]:
        """By position, whether a film has any of these. An unknown genre has no films."""
        mask = np.zeros(len(self), bool)
        for place, genre in enumerate(self.genres):
            if genre in genres:
                mask |= self.genre_flags[:, place]
        return mask

    @cached_property
    def main_entries(self) -> NDArray[np.intp]:
        """Each film's own position, or for one that is listed twice, that of the better known."""
        main = np.arange(len(self))
        ordered = np.sort(self.imdb_ids)
        repeated = np.isin(
            self.imdb_ids, ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] > 0)]
        )
        copies = np.flatnonzero(repeated)
        best = {
            self.imdb_ids.item(at): at for at in copies[self.fame[copies].argsort(kind="stable")]
        }
        main[copies] = [best[imdb_id] for imdb_id in self.imdb_ids[copies].tolist()]
        return main

    def other_titles_at(self, position: int) -> tuple[str, ...]:
        line = self._other_titles[position]
        return tuple(line.split(TITLE_SEPARATOR)) if line else ()

    def titles_at(self, position: int) -> tuple[str, ...]:
        """The main one first."""
        return self.titles[position], *self.other_titles_at(position)

    def position(self, movie_id: int) -> int:
        position = self._find(movie_id)
        if position is None:
            raise InputError(
                f"No film has the id {movie_id!r} in this data set. `movierec search` shows ids."
            )
        return position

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
        rating_count, mean_stars, histogram = self.reception_at(position)
        genres = self._genres_at(position)
        facts: dict[str, Any] = {name: facet.of(position) for name, facet in self.facts.items()}
        return Film(
            movie_id=self.movie_ids.item(position),
            title=self.titles[position],
            year=self.years.item(position) or None,
            genres=genres,
            main_genres=telling_first(genres, self._genres_at(position, "imdb_genre_flags")),
            other_titles=self.other_titles_at(position),
            original_title=self.original_titles[position] or None,
            imdb_id=self.imdb_ids.item(position) or None,
            tmdb_id=self.tmdb_ids.item(position) or None,
            article=self.articles[position] or None,
            is_film=self.is_film.item(position),
            minutes=self.minutes.item(position) or None,
            imdb_rating=round(self.imdb_ratings.item(position), 1) or None,
            votes=self.votes.item(position),
            rating_count=rating_count,
            mean_stars=mean_stars,
            histogram=histogram,
            **facts,
        )

    def _genres_at(self, position: int, flags: str = "genre_flags") -> tuple[str, ...]:
        return tuple(compress(self.genres, self.arrays[flags][position].tolist()))

    def _find(self, movie_id: object) -> int | None:
        if not isinstance(movie_id, int | Real):
            return None
        ids = self.movie_ids.data
        position = bisect_left(ids, movie_id)
        return position if position < len(ids) and ids[position] == movie_id else None
