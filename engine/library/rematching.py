"""Looking for stored entries in a catalogue that is new to them, mindful of what was settled."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.key import FilmKey
from engine.catalogue.titles import literal
from engine.library.entry import Entry
from engine.library.store import PastMatches

if TYPE_CHECKING:
    from engine.catalogue.matching.matcher import Matcher

_RESPELLED = 80
"""Likeness out of 100. Nostalgia and Nostalghia have 95."""


class Rematcher:
    def __init__(self, matcher: "Matcher", catalogue: Catalogue, past: PastMatches) -> None:
        self._matcher, self._catalogue, self._past = matcher, catalogue, past
        self.refusals: dict[int, set[int]] = {}
        """What format 1's answers of "none of these" come to in this catalogue."""

    def rematched(self, entries: Sequence[Entry], lost: Sequence[Entry]) -> dict[int, Entry]:
        """Those of `entries` that are `lost`, by id, each with its film if there is one."""
        lost_ids = {entry.entry_id for entry in lost}
        settled = {
            entry.movie_id: entry.key
            for entry in entries
            if entry.movie_id is not None and entry.marks.listed and entry.entry_id not in lost_ids
        }
        watched = [entry.marks.first_watched for entry in lost]
        matches = self._matcher.match_all([entry.key for entry in lost], settled, watched)
        found = {}
        for entry, match in zip(lost, matches, strict=True):
            key = self._matcher.enriched(entry.key, match)
            matched = replace(entry, key=key, movie_id=match.movie_id, to_confirm=match.to_confirm)
            found[entry.entry_id] = self._as_settled(matched)
        return found

    def _as_settled(self, entry: Entry) -> Entry:
        """No question is asked that has been answered before."""
        accepted = self._past.accepted.get(entry.entry_id, set())
        refused = self._past.refused.get(entry.entry_id, set())
        turned_down = entry.entry_id in self._past.turned_down and not refused
        if entry.movie_id in refused:
            return replace(entry, movie_id=None)
        if entry.movie_id is not None or not (accepted or refused or turned_down):
            return entry
        offered = self._matcher.candidates(entry.key)
        if turned_down and not accepted:
            # Films that no one in the data has rated were in no catalogue of that time.
            refused = {film.movie_id for film in offered if film.rating_count}
            self.refusals[entry.entry_id] = refused
        open_to = [film.movie_id for film in offered if film.movie_id not in refused]
        respelled = (movie_id for movie_id in accepted if self._is_respelled(entry.key, movie_id))
        kept = next((movie_id for movie_id in open_to if movie_id in accepted), None)
        kept = next(respelled, None) if kept is None else kept
        is_open = entry.to_confirm and kept is None and bool(open_to)
        return replace(entry, movie_id=kept, to_confirm=is_open)

    def _is_respelled(self, key: FilmKey, movie_id: int) -> bool:
        """Whether the id still means that film, which it may not in another data set."""
        from rapidfuzz.fuzz import ratio  # slow to import, and seldom needed

        if movie_id not in self._catalogue:
            return False
        film = FilmKey.of(self._catalogue.film(movie_id))
        likeness = max(ratio(literal(key.title), literal(title)) for title in film.titles)
        return film.year == key.year and likeness >= _RESPELLED and not key.contradicts(film)
