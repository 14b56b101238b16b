"""The films and people that a wish names, and where their names end."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from engine.catalogue.film import label
from engine.catalogue.filters import Mask
from engine.catalogue.search.people import Filmmaker
from engine.catalogue.search.scoring import Hit
from engine.catalogue.search.search import Search
from engine.catalogue.titles import literal, split_year, words_of
from engine.catalogue.wishes.limits import Credit
from engine.catalogue.wishes.moods import Like

_CREDITED = {"directors": "by", "cast": "with", "writers": "written by"}
_FAMILIAR_FILMS = {"directors": 2, "cast": 8, "writers": 8}
"""With as many well-known films as this, a person is known by one name: Villeneuve, Keanu."""
_SHARE_OF_TITLES_WITH_AN_ORDINARY_WORD = 3e-4
_FILMS_OF_A_STYLE = 3
_REMEMBERED = 512


class Naming:
    """Searches are remembered, since each keystroke reads the whole wish again."""

    def __init__(self, search: Search) -> None:
        self._search, self._catalogue = search, search.catalogue
        self.has_people = any(len(search.catalogue.facts[role].values) for role in _CREDITED)
        self.likely_film = lru_cache(_REMEMBERED)(self._likely_film)
        self.likely_person = lru_cache(_REMEMBERED)(self._likely_person)
        self.credit = lru_cache(_REMEMBERED)(self._credit)

    def is_familiar(self, position: int) -> bool:
        return bool(self._catalogue.fame[position] >= self._search.works.familiar_fame)

    def is_well_known(self, person: Filmmaker) -> bool:
        films = self._search.people.films_of(person.name, person.roles[:1])
        return self._familiar(films) >= _FAMILIAR_FILMS[person.roles[0]]

    def is_ordinary(self, word: str) -> bool:
        """The titles serve as a dictionary: snow is neither Brittany Snow nor a slip for slow."""
        titles = self._search.titles
        fewest = max(_SHARE_OF_TITLES_WITH_AN_ORDINARY_WORD * len(titles.owners), 3)
        return len(titles.with_words([word])) >= fewest

    def like_film(self, position: int) -> Like:
        catalogue = self._catalogue
        words = label(catalogue.titles[position], catalogue.years.item(position) or None)
        return Like(words, (catalogue.movie_ids.item(position),))

    def like_person(self, person: Filmmaker) -> Like:
        films = self._search.people.best_known_films(person.name, person.roles[:1])
        return Like(
            person.name, tuple(self._catalogue.movie_ids[films[:_FILMS_OF_A_STYLE]].tolist())
        )

    def film_called(self, text: str) -> int | None:
        """The film whose whole title this is, perhaps with its year. Fame decides among several."""
        catalogue = self._catalogue
        if not literal(text):
            return None
        films = self._called(text)
        if dated := split_year(text):
            films += [
                at for at in self._called(dated.text) if abs(catalogue.years[at] - dated.year) <= 1
            ]
        if len(films) > 1 and (hits := [hit.found for hit in self._search.hits(text, 20)]):
            return next((film for film in hits if film in films), films[0])
        return films[0] if films else None

    def _called(self, title: str) -> list[int]:
        works = self._search.titles.called(title)
        return sorted(work for work in works if work < len(self._catalogue))

    def _likely_film(self, text: str) -> int | None:
        """For part of a title, or one with a typo. Nearly anything is near some rare film."""
        hits = self._search.hits(text, 1) if len(literal(text)) > 2 else []
        return next((hit.found for hit in hits if self.is_familiar(hit.found)), None)

    def person_called(self, text: str) -> Filmmaker | None:
        return self._search.people.called(text)

    def _likely_person(self, text: str, role: str | None, forgiving: bool) -> Filmmaker | None:
        """For part of a name, or with `forgiving` one with a typo. `role` is the one asked for."""
        people = self._search.people
        hit = (role and people.named(text, [role])) or people.named(text) or self._nicknamed(text)
        if not hit or (hit.is_guess and not forgiving):
            return None
        person, is_one_word = hit.found, len(text.split()) == 1
        main = role if role and role in person.roles else person.roles[0]
        # After "by", any one name will do. Without, or with a typo, it takes some fame.
        is_doubtful = is_one_word and (hit.is_guess or not role)
        needed = _FAMILIAR_FILMS[main] if is_doubtful else hit.is_guess or not role
        return person if self._familiar(people.films_of(person.name, [main])) >= needed else None

    def _nicknamed(self, text: str) -> Hit[Filmmaker] | None:
        """By the start of a first name and a whole surname: Leo DiCaprio."""
        words = words_of(text)
        hits = self._search.people.hits(text, 1) if len(words) == 2 else []
        return next((hit for hit in hits if words_of(hit.found.name)[-1:] == words[-1:]), None)

    def _familiar(self, films: Mask) -> int:
        return int(np.sum(self._catalogue.fame[films] >= self._search.works.familiar_fame))

    def _credit(self, person: Filmmaker, asked: str | None) -> Credit:
        def films(role: str) -> Mask:
            return self._search.people.films_of(person.name, [role])

        # A film by Stephen King is one that he wrote, although he did direct one.
        is_apt = asked in person.roles and (asked, person.roles[0]) != ("directors", "writers")
        role = asked if asked and is_apt else person.roles[0]
        if not asked and role != "writers" and {"directors", "cast"} <= {*person.roles}:
            directed, acted = films("directors"), films("cast") & ~films("directors")
            fewer, more = sorted(map(self._familiar, (directed, acted)))
            if fewer >= max(
                more / 3, _FAMILIAR_FILMS["cast"]
            ):  # as Clint Eastwood is, on both sides
                both = self._catalogue.movie_ids[directed | acted]
                return Credit(f"by or with {person.name}", role, tuple(both.tolist()))
        return credit_of(person.name, role, self._catalogue.movie_ids[films(role)].tolist())


def credit_of(name: str, role: str, movie_ids: Sequence[int] = ()) -> Credit:
    return Credit(f"{_CREDITED[role]} {name}", role, tuple(movie_ids))
