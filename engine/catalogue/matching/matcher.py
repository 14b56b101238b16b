"""Finding a film that was named elsewhere in the active catalogue.

A wrong match is worse than none: what is in doubt is left for the person to confirm.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.catalogue.matching import names
from engine.catalogue.matching.titles import TitleIndex
from engine.catalogue.titles import split_year

_BY_ID = 0
_MOST_CLAIMS_COMPARED = 20
_LAST_RENUMBERED = 1682
"""Only ml-100k, with this many films, numbers them otherwise than the later releases."""


class Match(NamedTuple):
    movie_id: int | None = None
    to_confirm: bool = False
    rank: int = _BY_ID
    """Of the rule that made it. The lower, the surer."""


_IN_DOUBT = Match(to_confirm=True)


class Matcher:
    def __init__(
        self, catalogue: Catalogue, reference: Callable[[], Catalogue] | None = None
    ) -> None:
        """A catalogue without IMDb ids asks `reference` what MovieLens calls a film with one."""
        self._catalogue = catalogue
        self._reference = reference
        self._titles = TitleIndex(catalogue)

    def match(self, key: FilmKey) -> int | None:
        return self._match(key).movie_id

    def match_all(
        self, keys: Sequence[FilmKey], settled: Mapping[int, FilmKey] | None = None
    ) -> list[Match]:
        """Match each key, but never two different films to one, nor to one that is `settled`."""
        matches = [self._match(key) for key in keys]
        claims = defaultdict(list)
        for movie_id, key in (settled or {}).items():
            claims[movie_id].append((_BY_ID, key))
        for key, match in zip(keys, matches, strict=True):
            if match.movie_id is not None:
                claims[match.movie_id].append((match.rank, key))
        for rivals in claims.values():
            rivals.sort(key=lambda claim: claim[0])
        return [
            _IN_DOUBT if match.rank and _is_contested(key, match, claims) else match
            for key, match in zip(keys, matches, strict=True)
        ]

    def candidates(self, key: FilmKey, limit: int = 8) -> list[Film]:
        """The films that the key might name, likeliest first."""
        key = self._year_apart(self._as_movielens_knows(key))
        findings = self._titles.findings(key.titles, key.year)
        positions = dict.fromkeys(position for found in findings for position in found.positions)
        return [self._catalogue.film_at(position) for position in islice(positions, limit)]

    def key_of(self, movie_id: int) -> FilmKey:
        """The key of a film. Of namesakes, only the best known is found elsewhere by title."""
        catalogue, position = self._catalogue, self._catalogue.position(movie_id)
        film = catalogue.film_at(position)
        peers = (catalogue.years == (film.year or 0)) & (catalogue.counts >= film.rating_count)
        ambiguous = any(
            catalogue.titles[peer] == film.title and not self._titles.listed_twice(position, peer)
            for peer in np.flatnonzero(peers).tolist()
            if peer != position
        )
        return replace(FilmKey.of(film), ambiguous=ambiguous)

    def identified(self, key: FilmKey) -> int | None:
        """The film that the key's ids name, whatever its title says."""
        position = self._by_id(self._as_movielens_knows(key))
        return None if position is None else self._catalogue.movie_ids.item(position)

    def enriched(self, key: FilmKey, match: Match) -> FilmKey:
        """The key plus all that a match by id teaches, to find it by where there are no ids."""
        if match.movie_id is None or match.rank != _BY_ID or not key.has_id:
            return key
        return key.learning(FilmKey.of(self._catalogue.film(match.movie_id)))

    def _match(self, key: FilmKey) -> Match:
        movie_id = self.identified(key)
        if movie_id is not None:
            return Match(movie_id)
        key = self._year_apart(self._as_movielens_knows(key))
        finding = next(self._titles.findings(key.titles, key.year), None)
        if finding is None or (key.ambiguous and not key.year and finding.rank > 1):
            return Match()
        position = finding.positions[0]
        agree = self._ids_agree(key, position)
        if agree is False:
            # Ids are sometimes stale, so the very same title and year is worth a question.
            return Match(to_confirm=finding.rank == 1 and key.year is not None)
        # A film that has an id, and that nothing vouches for, is likelier a namesake than a slip.
        is_numbered = key.has_id or (key.number or 0) > _LAST_RENUMBERED
        loose = is_numbered and (finding.rank > 1 or not key.year)
        if not agree and (key.ambiguous or loose or not finding.sure):
            return _IN_DOUBT
        return Match(self._catalogue.movie_ids.item(position), rank=finding.rank)

    def _by_id(self, key: FilmKey) -> int | None:
        numbered = self._by_number(key)
        if key.imdb_id in self._imdb_positions:
            # A release may list one film twice, and then the number says which was meant.
            if numbered is not None and self._catalogue.imdb_ids[numbered] == key.imdb_id:
                return numbered
            return self._imdb_positions[key.imdb_id]
        position = self._tmdb_positions.get(key.tmdb_id)
        if position is not None and (
            self._ids_agree(key, position) or self._is_titled_like(key, position)
        ):
            return position
        return numbered

    def _by_number(self, key: FilmKey) -> int | None:
        if key.number is None or key.number not in self._catalogue:
            return None
        position = self._catalogue.position(key.number)
        if not self._is_titled_like(key, position) or self._ids_agree(key, position) is False:
            return None
        year, title = self._catalogue.years.item(position), self._catalogue.titles[position]
        if key.has_id or (title, year or None) == (key.title, key.year):
            return position
        # In a release with other numbers, the likeness may be chance.
        finding = next(self._titles.findings(key.titles, key.year), None)
        return None if finding and finding.sure and position not in finding.positions else position

    def _ids_agree(self, key: FilmKey, position: int) -> bool | None:
        """Whether the film at `position` is the key's by their ids. None if those cannot tell."""
        if not key.has_id:
            return None
        catalogue, reference = self._catalogue, self._reference_matcher
        if reference:
            movie_id = reference.match(FilmKey.of(catalogue.film_at(position)))
            if movie_id is None:
                return None
            return reference._ids_agree(key, reference._catalogue.position(movie_id))
        for ours, theirs in ((key.imdb_id, catalogue.imdb_ids), (key.tmdb_id, catalogue.tmdb_ids)):
            if ours and theirs[position]:
                return bool(ours == theirs[position])
        return None

    def _is_titled_like(self, key: FilmKey, position: int) -> bool:
        year, title = self._catalogue.years.item(position), self._catalogue.titles[position]
        gap = abs(year - key.year) if year and key.year else 0
        if title == key.title and gap <= 1:
            return True
        return any(
            names.is_retitled(ours, theirs, gap)
            for ours in key.titles
            for theirs in (title, *self._catalogue.other_titles_at(position))
        )

    def _year_apart(self, key: FilmKey) -> FilmKey:
        """A year that was typed after the title, unless the whole is a film's title."""
        dated = split_year(key.title)
        if dated is None or key.year not in (None, dated.year):
            return key
        whole = next(self._titles.findings(key.titles, key.year), None)
        return (
            key
            if whole and whole.rank <= 1 + bool(key.year)
            else replace(key, title=dated.text, year=dated.year)
        )

    def _as_movielens_knows(self, key: FilmKey) -> FilmKey:
        if not key.has_id or (reference := self._reference_matcher) is None:
            return key
        movie_id = reference.identified(key)
        if movie_id is None:
            return key
        known = FilmKey.of(reference._catalogue.film(movie_id))
        return replace(known.learning(key), number=key.number or movie_id)

    @cached_property
    def _reference_matcher(self) -> "Matcher | None":
        return Matcher(self._reference()) if self._reference and not self._imdb_positions else None

    @cached_property
    def _imdb_positions(self) -> dict[int | None, int]:
        return self._positions_by(self._catalogue.imdb_ids.tolist())

    @cached_property
    def _tmdb_positions(self) -> dict[int | None, int]:
        return self._positions_by(self._catalogue.tmdb_ids.tolist())

    def _positions_by(self, ids: list[int]) -> dict[int | None, int]:
        # Where two films share an id, the most rated comes last and keeps it.
        order = np.argsort(self._catalogue.counts, kind="stable").tolist()
        return {ids[position]: position for position in order if ids[position]}


def _is_contested(
    key: FilmKey, match: Match, claims: Mapping[int, list[tuple[int, FilmKey]]]
) -> bool:
    """Whether a different film has as good a claim to what the key matched by title."""
    rivals = claims[match.movie_id][:_MOST_CLAIMS_COMPARED] if match.movie_id is not None else []
    return any(
        rank <= match.rank and (key.contradicts(rival) or _are_two_pages(key, rival, match))
        for rank, rival in rivals
    )


def _are_two_pages(key: FilmKey, rival: FilmKey, match: Match) -> bool:
    """Episodes and shorts have pages of their own, and titles much like their parent's."""
    apart = key.link != rival.link and key.label != rival.label
    return match.rank > 1 and bool(key.link and rival.link) and apart
