"""Finding a film that was named elsewhere in the active catalogue.

A wrong match is worse than none: what is in doubt is left for the person to confirm.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from itertools import zip_longest
from math import inf
from typing import NamedTuple

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.catalogue.matching.likeness import LENGTHENED, SAME_WORDS, UNRELATED, spelling
from engine.catalogue.matching.score import ACCEPT, ASK, Candidate, Scorer
from engine.catalogue.search.search import Search, build_index
from engine.catalogue.titles import split_year

_BY_ID = inf
_SAME_ID, _UNCONFIRMED_ID, _OTHER_ID = 6.0, -2.0, -7.0
_YEARS_THAT_CONTRADICT = 3
_CLOSE_FIT = -3.0
_PLAUSIBLE = 0.05
_MOST_OFFERED, _MOST_CLAIMS_COMPARED = 8, 20
_LAST_RENUMBERED = 1682
"""Only ml-100k, with this many films, numbers them otherwise than the later releases."""


class Match(NamedTuple):
    movie_id: int | None = None
    to_confirm: bool = False
    not_a_film: bool = False
    """It is a series, an episode or a game, which the catalogue leaves out."""
    fit: float = -inf


class Matcher:
    def __init__(self, search: Search, reference: Callable[[], Catalogue] | None = None) -> None:
        """A catalogue without IMDb ids asks `reference` what MovieLens calls a film with one."""
        self._catalogue, self._works, self._index = search.catalogue, search.works, search.titles
        self._scorer = Scorer(search)
        self._reference = reference

    def match(self, key: FilmKey, watched: date | None = None) -> Match:
        key = self._as_movielens_knows(key)
        for work in self._listed_under(key):
            if self._bears_out(key, work):
                return self._taken(work, _BY_ID)
        candidates = self._candidates(key, watched)
        if candidates and candidates[0].chance >= ACCEPT:
            best = candidates[0]
            if agree := self._ids_agree(key, best.work):
                return self._taken(best.work, _BY_ID)
            # No fame makes up for a loose fit: episodes and remakes fit the famous loosely.
            has_leeway = key.year and self._works.is_film[best.work] and not _is_numbered(key)
            least = LENGTHENED if has_leeway else _CLOSE_FIT
            if agree is None and not key.ambiguous and best.fit > least:
                return self._taken(best.work, best.fit)
        offered = self._on_offer(candidates)
        return Match(to_confirm=any(c.chance >= ASK or c.fit > SAME_WORDS for c in offered))

    def match_all(
        self,
        keys: Sequence[FilmKey],
        settled: Mapping[int, FilmKey] | None = None,
        watched: Sequence[date | None] = (),
    ) -> list[Match]:
        """Match each key, but never two different films to one, nor to one that is `settled`."""
        matches = [self.match(key, day) for key, day in zip_longest(keys, watched)]
        claims: dict[int | None, list[tuple[float, FilmKey]]] = defaultdict(list)
        for movie_id, key in (settled or {}).items():
            claims[movie_id].append((_BY_ID, key))
        for key, match in sorted(zip(keys, matches, strict=True), key=lambda pair: -pair[1].fit):
            if match.movie_id is not None and len(claims[match.movie_id]) < _MOST_CLAIMS_COMPARED:
                claims[match.movie_id].append((match.fit, key))
        return [
            Match(to_confirm=True) if _is_contested(key, match, claims[match.movie_id]) else match
            for key, match in zip(keys, matches, strict=True)
        ]

    def candidates(self, key: FilmKey, watched: date | None = None) -> list[Film]:
        """The films that the key might plausibly name, likeliest first."""
        found = self._on_offer(self._candidates(self._as_movielens_knows(key), watched))
        works = [c.work for c in found if c.chance >= _PLAUSIBLE or c.by_title > SAME_WORDS]
        return [self._catalogue.film_at(work) for work in works[:_MOST_OFFERED]]

    def key_of(self, movie_id: int) -> FilmKey:
        """The key of a film. Of namesakes, only the best known is found elsewhere by title."""
        film, works = self._catalogue.film(movie_id), self._works
        position = self._catalogue.position(movie_id)
        ambiguous = any(
            (works.titles_of(peer)[0], works.years[peer]) == (film.title, film.year or 0)
            and works.fame[peer] >= works.fame[position]
            and not self._is_listed_twice(position, peer)
            for peer in self._index.called(film.title) - {position}
            if peer < len(self._catalogue)
        )
        return replace(FilmKey.of(film), ambiguous=ambiguous)

    def identified(self, key: FilmKey) -> int | None:
        """The film that the key's ids name."""
        match = self.match(key) if key.has_id or key.number else Match()
        return match.movie_id if match.fit == _BY_ID else None

    def enriched(self, key: FilmKey, match: Match) -> FilmKey:
        """The key plus all that a match by id teaches, to find it by where there are no ids."""
        if match.movie_id is None or match.fit != _BY_ID or not key.has_id:
            return key
        return key.learning(FilmKey.of(self._catalogue.film(match.movie_id)))

    def _taken(self, work: int, fit: float) -> Match:
        movie_id = self._works.movie_id(work)
        return Match(movie_id, not_a_film=movie_id is None, fit=fit)

    def _on_offer(self, candidates: list[Candidate]) -> list[Candidate]:
        return [each for each in candidates if each.work < len(self._catalogue)]

    def _candidates(self, key: FilmKey, watched: date | None) -> list[Candidate]:
        """A year may have been typed after the title, unless the whole is a film's title."""
        dated = split_year(key.title)
        if dated and key.year in (None, dated.year) and not self._index.called(key.title):
            key = replace(key, title=dated.text, year=dated.year)
        candidates = self._scorer.candidates(key, watched, partial(self._by_ids, key))
        if len(candidates) > 1 and self._is_listed_twice(candidates[0].work, candidates[1].work):
            first, second, *rest = candidates
            return [first._replace(chance=first.chance + second.chance), *rest]
        return candidates

    def _listed_under(self, key: FilmKey) -> list[int]:
        """Where two films share an id, the number says which was meant, or else their fame."""
        works = self._works
        found = works.by_imdb_id(key.imdb_id) or [
            work
            for work in works.by_tmdb_id(key.tmdb_id)
            if not (key.imdb_id and works.imdb_ids[work]) or self._is_titled_like(key, work)
        ]
        return sorted(found, key=lambda w: (works.movie_id(w) != key.number, -works.fame[w]))

    def _bears_out(self, key: FilmKey, work: int) -> bool:
        """An id decides, unless both the year and the title contradict it."""
        year = self._works.years.item(work)
        is_timely = not (year and key.year) or abs(year - key.year) < _YEARS_THAT_CONTRADICT
        return is_timely or self._is_titled_like(key, work)

    def _is_titled_like(self, key: FilmKey, work: int) -> bool:
        return self._scorer.fit([spelling(title) for title in key.titles], work) > UNRELATED

    def _by_ids(self, key: FilmKey, work: int) -> float:
        agree = self._ids_agree(key, work)
        if agree is None:
            return _UNCONFIRMED_ID * _is_numbered(key)
        return _SAME_ID if agree else _OTHER_ID

    def _ids_agree(self, key: FilmKey, work: int) -> bool | None:
        """Whether the work is the key's film by their ids. None if those cannot tell."""
        matcher, known = self, work
        if key.has_id and (reference := self._reference_matcher):
            movie_id = reference.match(FilmKey.of(self._catalogue.film_at(work))).movie_id
            if movie_id is not None:
                matcher, known = reference, reference._catalogue.position(movie_id)
        works = matcher._works
        for ours, theirs in ((key.imdb_id, works.imdb_ids), (key.tmdb_id, works.tmdb_ids)):
            if ours and theirs[known]:
                return bool(ours == theirs[known])
        return True if key.number and key.number == self._works.movie_id(work) else None

    def _is_listed_twice(self, work: int, other: int) -> bool:
        """ml-100k has a few films under two ids, alike in all else."""
        if self._works.imdb_ids[work] or self._works.imdb_ids[other]:
            return False
        one, two = map(self._catalogue.film_at, (work, other))
        return (one.label, one.genres) == (two.label, two.genres) and bool(one.genres)

    def _as_movielens_knows(self, key: FilmKey) -> FilmKey:
        reference = self._reference_matcher if key.has_id else None
        if reference is None or (movie_id := reference.identified(key)) is None:
            return key
        known = FilmKey.of(reference._catalogue.film(movie_id))
        return replace(known.learning(key), number=key.number or movie_id)

    @cached_property
    def _reference_matcher(self) -> "Matcher | None":
        if self._reference is None or self._catalogue.imdb_ids.any():
            return None
        reference = self._reference()
        return Matcher(Search(reference, build_index(reference)))


def _is_numbered(key: FilmKey) -> bool:
    """A film that has an id, and that nothing vouches for, is likelier a namesake than a slip."""
    return key.has_id or (key.number or 0) > _LAST_RENUMBERED


def _is_contested(key: FilmKey, match: Match, rivals: list[tuple[float, FilmKey]]) -> bool:
    """Whether a different film has as good a claim to what the key matched by title."""

    def differs(rival: FilmKey) -> bool:
        # Episodes and shorts have pages of their own, and titles much like their parent's.
        is_apart = key.link and rival.link and key.link != rival.link and key.label != rival.label
        return key.contradicts(rival) or bool(match.fit and is_apart)

    return match.fit != _BY_ID and any(fit >= match.fit and differs(one) for fit, one in rivals)
