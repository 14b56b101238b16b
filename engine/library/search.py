"""Search over all that a person may mean: films, people, and their own entries, matched or not."""

from functools import lru_cache

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.search.people import Filmmaker
from engine.catalogue.search.scoring import Hit, NameScorer
from engine.catalogue.search.word_index import WordIndex, index_names
from engine.library.entry import Entry
from engine.library.profile import Profile

Found = Film | Entry | Filmmaker
"""An entry is found as such only where the catalogue lacks its film."""

PAGE_OF_HITS = 50
_OWN_FILM = 2.0
"""Added to its score, as if it had seven times the audience."""
_FILMS_WEIGHED = 200
_MOST_PEOPLE = 10


class LibrarySearch:
    """It follows the profile's changes."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.catalogue_search = profile.dataset.search
        self._catalogue = self.catalogue_search.catalogue
        self._film = lru_cache(maxsize=4 * PAGE_OF_HITS)(self._catalogue.film)
        self._lacking = lru_cache(maxsize=None)(self._lacking_titles)
        self._scorer_for = lru_cache(maxsize=1)(self._make_scorer)
        self._revision: object = object()

    def find(self, query: str, limit: int = 20) -> list[Film]:
        """The catalogue's films alone, best first."""
        return [hit.found for hit in self.film_hits(query, limit) if isinstance(hit.found, Film)]

    def hits(self, query: str, limit: int = 20) -> list[Hit[Found]]:
        """Best first. Guesses at a person are left out where anything fits without a typo."""
        films = self.film_hits(query, limit)
        people = self.catalogue_search.people.hits(query, _MOST_PEOPLE)
        if not all(hit.is_guess for hit in (*films, *people)):
            people = [hit for hit in people if not hit.is_guess]
        hits: list[Hit[Found]] = [*films, *people]
        return sorted(hits, key=lambda hit: -hit.score)[:limit]

    def film_hits(self, query: str, limit: int, credited: bool = False) -> list[Hit[Film | Entry]]:
        """With `credited`, a person whom the query names is stood for by their films."""
        catalogue, (entries, scorer) = self._catalogue, self._own()
        best: dict[int | Entry, Hit[int]] = {
            catalogue.movie_ids.item(hit.found): hit
            for hit in self.catalogue_search.hits(query, max(limit, _FILMS_WEIGHED))
        }
        for hit in scorer.hits(query, max(limit, _FILMS_WEIGHED)):
            entry = entries[hit.found]
            film = entry if entry.movie_id is None else entry.movie_id
            best[film] = max(hit, best.get(film, hit), key=lambda each: each.score)
        scores = {film: hit.score + _OWN_FILM * self.has(film) for film, hit in best.items()}
        people = self.catalogue_search.people
        person = people.named(query) if credited else None
        if person and not (person.is_guess and any(not hit.is_guess for hit in best.values())):
            for position in people.best_known_films(person.found.name):
                movie_id = catalogue.movie_ids.item(position)
                if scores.get(movie_id, -np.inf) < person.score:
                    scores[movie_id] = person.score
                    best[movie_id] = Hit(position, person.score, person.is_guess)
        return [
            Hit(self._film(f) if isinstance(f, int) else f, scores[f], best[f].is_guess)
            for f in sorted(scores, key=lambda film: -scores[film])[:limit]
        ]

    def has(self, film: int | Entry) -> bool:
        """Whether it is in the library. That the person has not seen it does not put it there."""
        entry = self.profile.ledger.films.get(film) if isinstance(film, int) else film
        marks = entry and entry.marks
        return bool(marks and (marks.watched or marks.watchlist or marks.hidden))

    def titles_of(self, film: Film | Entry) -> tuple[str, ...]:
        """The catalogue's, and those that the person's imports gave it."""
        if isinstance(film, Entry):
            return film.key.titles
        entries = self.profile.ledger.entries_of(film.movie_id)
        return film.title, *film.other_titles, *(name for e in entries for name in e.key.titles)

    def _own(self) -> tuple[list[Entry], NameScorer]:
        """The entries with a title that the catalogue does not know them by."""
        ledger = self.profile.ledger
        if self._revision != ledger.revision:
            revision, entries, names = ledger.revision, [], []
            for entry in list(ledger.stored.values()):
                titles = self._lacking(entry.movie_id, entry.key.title, entry.key.other_titles)
                if titles and entry.marks.listed:
                    entries.append(entry)
                    names.append((titles, entry.key.year or 0))
            self._indexed, self._revision = (entries, self._scorer_for(tuple(names))), revision
        return self._indexed

    def _lacking_titles(
        self, movie_id: int | None, title: str, others: tuple[str, ...]
    ) -> tuple[str, ...]:
        if movie_id is None:
            return title, *others
        known = self.catalogue_search.works.titles_of(self._catalogue.position(movie_id))
        return tuple(each for each in (title, *others) if each not in known)

    def _make_scorer(self, names: tuple[tuple[tuple[str, ...], int], ...]) -> NameScorer:
        index = WordIndex(index_names(titles for titles, _ in names))
        fame = np.full(len(names), self.catalogue_search.works.familiar_fame, np.float32)
        return NameScorer(index, fame, np.array([year for _, year in names], np.int32))
