"""From the text of a wish to its filters."""

import warnings
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, islice

from engine.catalogue.filters import Filter, Filters, Released
from engine.catalogue.search.search import Search
from engine.catalogue.titles import literal
from engine.catalogue.wishes.clauses import Clause, clauses_of
from engine.catalogue.wishes.completion import OFFERED, Completer
from engine.catalogue.wishes.naming import Naming
from engine.catalogue.wishes.scanner import Scanner
from engine.catalogue.wishes.vocabulary import Vocabulary
from engine.catalogue.wishes.wish import Part, Wish
from engine.core.errors import InputError

LONGEST_WISH = 300
_RECENT_YEARS = 4


class WishReader:
    def __init__(self, search: Search) -> None:
        self._search, self._catalogue = search, search.catalogue
        self._naming = Naming(search)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._catalogue, self._search.works.familiar_fame)

    @cached_property
    def _completer(self) -> Completer:
        return Completer(self._search, self._vocabulary, self._naming)

    def warm_up(self) -> None:
        """Do the slow first reads, so that no keystroke has to."""
        self.completions(self.read("a sloww japanese drama by nobody like it").text)

    def read(self, text: str) -> Wish:
        if len(text) > LONGEST_WISH:
            raise InputError(f"A wish can have {LONGEST_WISH} characters. Make this one shorter.")
        if not text.strip():
            return Wish()
        catalogue = self._catalogue
        pieces = Scanner(text, self._vocabulary, self._naming).pieces()
        # A wish of signs alone has no words to name, but it is not understood either.
        clauses = clauses_of(text, pieces, catalogue) if pieces else [Clause(None, 0, len(text))]
        parts: dict[Filter, Part] = {}
        unknown = []
        for clause in self._as_a_title(text, clauses):
            words = text[clause.start : clause.end]
            if clause.filter:
                is_usable = self._vocabulary.is_usable(clause.filter)
                parts.setdefault(clause.filter, Part(clause.filter, clause.lead + words, is_usable))
            else:
                unknown.append(words)
        lately = (catalogue.last_year or 0) - _RECENT_YEARS
        is_new = any(isinstance(each, Released) and (each.least or 0) >= lately for each in parts)
        return Wish(text, (*parts.values(),), (*unknown,), not self._naming.has_people, is_new)

    def narrow(self, filters: Filters, text: str) -> Filters:
        """For programs, which have no chips to look at: an unknown word is an error."""
        wish = self.read(text)
        if wish.unknown:
            raise InputError(" ".join(wish.doubts()))
        if len(wish.usable) < len(wish.parts):
            warnings.warn(" ".join(wish.doubts()), stacklevel=3)
        return wish.added_to(filters)

    def completions(self, text: str, names: Iterable[str] = ()) -> list[str]:
        """The whole text again, with its last words finished in each of the likeliest ways.

        `names` are those of saved wishes.
        """
        saved = (name for name in names if literal(name).startswith(literal(text)))
        every = chain(saved, self._completer.completions(text[:LONGEST_WISH]))
        return list(dict.fromkeys(islice((each for each in every if each != text), OFFERED)))

    def _as_a_title(self, text: str, clauses: list[Clause]) -> list[Clause]:
        """A well-known title and nothing else asks for films like it."""
        if any(not clause.filter for clause in clauses):
            film = self._naming.film_called(text.strip())
            if film is not None and self._naming.is_familiar(film):
                return [Clause(self._naming.like_film(film), 0, len(text), "like ")]
        return clauses
