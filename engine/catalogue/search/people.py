"""Finding directors, writers and actors by name. Those who share a name are taken for one."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.facts import PackedLines
from engine.catalogue.search.scoring import Hit, NameScorer
from engine.catalogue.search.word_index import WordIndex, index_names
from engine.catalogue.titles import literal, title_words
from engine.core.storage import Arrays, pack_lines

ROLES = {"directors": "director", "cast": "actor", "writers": "writer"}
"""The facets that hold people, with what such a person is called."""
# How much of a film's audience knows who they are. The cast's share is divided by their place.
_RECOGNITION = {"directors": 0.1, "cast": 0.1, "writers": 0.01}
_CANDIDATES_WEIGHED = 20
_LETTERS_PER_TYPO, _MOST_WORDS = 5, 5


@dataclass(frozen=True)
class Filmmaker:
    """A director, a writer or an actor."""

    name: str
    roles: tuple[str, ...]
    """Keys of `ROLES`, the one that they are best known for first."""
    known_for: str
    """The title of their most famous film in that role."""

    @property
    def occupation(self) -> str:
        return ", ".join(ROLES[role] for role in self.roles[:2])


def index_people(catalogue: Catalogue) -> Arrays:
    numbers: dict[str, int] = defaultdict(count().__next__)
    people = {
        role: np.fromiter(map(numbers.__getitem__, catalogue.facts[role].names), np.int32)
        for role in ROLES
    }
    audiences = np.zeros((len(ROLES), len(numbers)))
    best_known = np.zeros(audiences.shape, np.int32)
    for row, role in enumerate(ROLES):
        facet = catalogue.facts[role]
        films = facet.owners
        places = np.arange(len(films)) - facet.offsets[films]
        weights = np.exp(catalogue.fame[films]) * _RECOGNITION[role] / (1 + places)
        credited, order = people[role][facet.values], weights.argsort(kind="stable")
        audiences[row] = np.bincount(credited, weights, len(numbers))
        best_known[row, credited[order]] = films[order]  # the last one written stays
    return {
        **index_names(zip(numbers), "people."),
        **{f"people.{role}": column for role, column in people.items()},
        "people.names": pack_lines(numbers),
        "people.audiences": audiences.astype(np.float32),
        "people.known_for": best_known[audiences.argmax(0), np.arange(len(numbers))],
    }


class People:
    def __init__(self, catalogue: Catalogue, index: Arrays) -> None:
        self._catalogue, self._arrays = catalogue, index
        self._index = WordIndex(index, "people.")
        self._names = PackedLines(index["people.names"])

    def find(self, query: str, limit: int = 20) -> list[Filmmaker]:
        """Best first. Case, accents, typos, order and unfinished words are forgiven."""
        return [hit.found for hit in self.hits(query, limit)]

    def hits(self, query: str, limit: int = 20) -> list[Hit[Filmmaker]]:
        hits = self._scorer.hits(query, limit) if len(query.split()) <= _MOST_WORDS else []
        return [Hit(self._filmmaker(hit.found), hit.score, hit.is_guess) for hit in hits]

    def named(self, text: str, roles: Collection[str] = ROLES) -> Hit[Filmmaker] | None:
        """The best known in one of `roles` whose name has each word of `text`, all or nearly."""
        hits = self.hits(text, _CANDIDATES_WEIGHED)
        fitting = (hit for hit in hits if any(role in roles for role in hit.found.roles))
        return next((hit for hit in fitting if _is_named(text, hit.found.name)), None)

    def called(self, text: str) -> Filmmaker | None:
        """The best known whose whole name this is, but for case, accents and punctuation."""
        people = [p for p in self._index.called(text) if literal(self._names[p]) == literal(text)]
        audiences = self._arrays["people.audiences"]
        return self._filmmaker(max(people, key=lambda p: audiences[:, p].sum())) if people else None

    def films_of(self, name: str, roles: Iterable[str] = ROLES) -> NDArray[np.bool_]:
        """By position, whether a film credits exactly this name in any of `roles`."""
        people = [person for person in self._index.called(name) if self._names[person] == name]
        mask = np.zeros(len(self._catalogue), bool)
        for role in roles:
            indices = np.flatnonzero(np.isin(self._arrays[f"people.{role}"], people))
            mask |= self._catalogue.facts[role].films_with(indices)
        return mask

    def best_known_films(self, name: str, roles: Iterable[str] = ROLES) -> list[int]:
        """The same as positions, the most famous first."""
        positions = np.flatnonzero(self.films_of(name, roles))
        return list(positions[np.argsort(-self._catalogue.fame[positions], kind="stable")].tolist())

    def _filmmaker(self, person: int) -> Filmmaker:
        audiences = dict(zip(ROLES, self._arrays["people.audiences"][:, person], strict=True))
        roles = sorted(filter(audiences.get, ROLES), key=lambda role: -audiences[role])
        known_for = self._catalogue.titles[self._arrays["people.known_for"].item(person)]
        return Filmmaker(self._names[person], tuple(roles), known_for)

    @cached_property
    def _scorer(self) -> NameScorer:
        with np.errstate(divide="ignore"):  # a name that no film has any longer
            return NameScorer(self._index, np.log(self._arrays["people.audiences"].sum(0)), None)


def _is_named(text: str, name: str) -> bool:
    from rapidfuzz.distance import OSA  # not needed to search

    def is_near(typed: str, known: str) -> bool:
        return OSA.distance(typed, known) <= min(len(typed) // _LETTERS_PER_TYPO, 2)

    known = [*title_words(name), *map(literal, name.split())]  # Joon-ho is also Joonho
    return literal(text) == literal(name) or all(
        any(is_near(typed, word) for word in known) for typed in title_words(text)
    )
