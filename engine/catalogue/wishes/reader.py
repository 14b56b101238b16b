"""Reading a wish, and completing one that is half typed."""

import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice

from engine.catalogue.filters import Filter, Filters, Released
from engine.catalogue.search.search import Search
from engine.catalogue.titles import literal
from engine.catalogue.wishes.clauses import Clause, clauses_of
from engine.catalogue.wishes.naming import Naming
from engine.catalogue.wishes.scanner import Piece, Scanner
from engine.catalogue.wishes.tokens import tokens_of
from engine.catalogue.wishes.vocabulary import Lead, Vocabulary
from engine.catalogue.wishes.wish import Part, Wish
from engine.core.errors import InputError

LONGEST_WISH = 300
_WORDS_COMPLETED, _COMPLETIONS, _RECENT_YEARS = 4, 5, 4


class WishReader:
    def __init__(self, search: Search) -> None:
        self._search, self._catalogue = search, search.catalogue
        self._naming = Naming(search)
        self._is_usable = lru_cache(256)(lambda asked: asked.can_judge(self._catalogue))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._catalogue, self._search.works.familiar_fame)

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
        clauses = clauses_of(text, pieces, catalogue) or self._unread(text, pieces)
        parts: dict[Filter, Part] = {}
        unknown = []
        for clause in self._as_a_title(text, clauses):
            words = text[clause.start : clause.end]
            if clause.filter:
                part = Part(clause.filter, clause.lead + words, self._is_usable(clause.filter))
                parts.setdefault(clause.filter, part)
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
        every = chain(saved, self._completions(text, _COMPLETIONS))
        return list(dict.fromkeys(islice((each for each in every if each != text), _COMPLETIONS)))

    def _completions(self, text: str, limit: int) -> Iterator[str]:
        tokens = tokens_of(text[:LONGEST_WISH])
        if not tokens or tokens[-1].end < len(text) or not tokens[-1].word.isalnum():
            return
        words = [token.word for token in tokens]
        last = range(len(tokens))[-_WORDS_COMPLETED:]
        starts = [at for at in last if not text[: tokens[at].start][-1:].isalnum()]
        for at in reversed(starts):
            head, tail = text[: tokens[at].start], text[tokens[at].start :]
            lead = self._lead_ending(words[:at])
            if lead is Lead.LIKE:
                yield from (head + self._title(hit.found) for hit in self._search.hits(tail, limit))
            elif lead or words[at - 1 : at] == ["with"]:
                yield from (head + name for name in self._people(tail, limit))
        for at in starts:
            head, typed = text[: tokens[at].start], literal(text[tokens[at].start :])
            for key, phrase, meaning in self._suggestions if len(typed) > 1 else ():
                if key.startswith(typed) and (
                    not isinstance(meaning, Filter) or self._is_usable(meaning)
                ):
                    yield head + phrase
        if len(words[-1]) > 2 and not self._vocabulary.longest_at(words[-1:]):
            for at in starts[-2:]:
                head, tail = text[: tokens[at].start], text[tokens[at].start :]
                if not self._vocabulary.longest_at(words[at : at + 1]):
                    yield from (head + name for name in self._people(tail, limit))

    def _lead_ending(self, words: list[str]) -> Lead | None:
        for length in range(1, min(len(words), _WORDS_COMPLETED) + 1):
            found = self._vocabulary.longest_at(words[-length:])
            if found and found[0] == length and isinstance(found[1], Lead):
                return found[1]
        return None

    @cached_property
    def _suggestions(self) -> list[tuple[str, str, object]]:
        return [
            (literal(phrase), phrase, meaning) for phrase, meaning in self._vocabulary.suggestions
        ]

    def _people(self, typed: str, limit: int) -> list[str]:
        return [
            hit.found.name for hit in self._search.people.hits(typed, limit) if not hit.is_guess
        ]

    def _title(self, position: int) -> str:
        """With its year only where the title alone would be read as another film."""
        title = self._catalogue.titles[position]
        is_clear = self._naming.film_called(title) == position
        return title if is_clear else self._naming.like_film(position).words

    def _unread(self, text: str, pieces: list[Piece]) -> list[Clause]:
        """A wish of signs alone has no words to name, but it is not understood either."""
        return [] if pieces else [Clause(None, 0, len(text))]

    def _as_a_title(self, text: str, clauses: list[Clause]) -> list[Clause]:
        """A well-known title and nothing else asks for films like it."""
        if any(not clause.filter for clause in clauses):
            film = self._naming.film_called(text.strip())
            if film is not None and self._naming.is_familiar(film):
                return [Clause(self._naming.like_film(film), 0, len(text), "like ")]
        return clauses
