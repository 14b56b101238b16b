"""The first pass over a wish: from left to right, the longest thing that its words can mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from engine.catalogue.filters import Filter, Genres
from engine.catalogue.search.people import Filmmaker
from engine.catalogue.wishes.limits import Credit, Fact, Origin
from engine.catalogue.wishes.moods import Like
from engine.catalogue.wishes.naming import Naming, credit_of
from engine.catalogue.wishes.quantities import quantities_at
from engine.catalogue.wishes.tokens import tokens_of
from engine.catalogue.wishes.vocabulary import Link, Meaning, Preface, Vocabulary

# In words.
_LONGEST_TITLE, _LONGEST_PART_OF_A_TITLE, _LONGEST_QUANTITY = 14, 7, 14
_LONGEST_NAME, _LONGEST_PART_OF_A_NAME = 5, 3
_AFTER_A_TITLE = {"vibe", "vibes", "esque", "style", "like", "ish", "meets", "energy"}
_AFTER_A_NAME = {"brothers", "bros", "sisters"}
_NO_LAST_WORDS = {"and", "or", "of", "the", "a", "an"}
_JOINS = (Link.AND, Link.OR, Link.COMMA)
_BREAKS = (*_JOINS, Link.STOP, Link.NOT)
_LEADS = {"cast": "starring ", "directors": "by ", "writers": "written by "}


class Reading(NamedTuple):
    length: int
    """How many words it takes."""
    meaning: Meaning | None
    lead: str = ""
    """What to write before those words for them to mean the same alone, such as "like "."""


@dataclass(frozen=True)
class Piece:
    meaning: Meaning | None
    """None for a word that is not understood."""
    start: int
    end: int
    lead: str


class Scanner:
    def __init__(self, text: str, vocabulary: Vocabulary, naming: Naming) -> None:
        self._text, self._vocabulary, self._naming = text, vocabulary, naming
        self._tokens = tokens_of(text)
        self._words = [token.word for token in self._tokens]
        self._mended: set[int] = set()
        self._pieces: list[Piece] = []
        self._role: str | None = None
        """The one that the last person was asked for in, which "and" carries on."""
        self._phrase = cache(self._find_phrase)

    def pieces(self) -> list[Piece]:
        self._mend_typos()
        at = 0
        while at < len(self._words):
            length, meaning, lead = self._read_at(at)
            span = self._tokens[at].start, self._tokens[at + length - 1].end
            self._pieces.append(Piece(meaning, *span, lead))
            at += length
        return self._pieces

    def _mend_typos(self) -> None:
        """Names and titles are looked up as they were typed, so they lose nothing by this."""
        naming = self._naming
        for at, word in enumerate(self._words):
            known = not self._phrase(at) and self._vocabulary.corrected(word)
            if (
                known
                and not naming.is_ordinary(word)
                and not naming.likely_person(word, None, False)
            ):
                self._words[at] = known
                self._mended.add(at)
        self._phrase.cache_clear()

    def _read_at(self, at: int) -> Reading:
        phrase = self._phrase(at)
        if phrase and isinstance(phrase.meaning, Preface):
            name = self._led(at + phrase.length, phrase.meaning) or Reading(0, Link.FILLER)
            return Reading(phrase.length + name.length, name.meaning)
        before, last = self._continued(), self._words[at - 1] if at else ""
        if isinstance(before, Like) and (film := self._film(at, not self._grammar(at))):
            return film._replace(lead="like ")
        if styled := self._styled(at):
            return styled
        role = "cast" if last == "with" else self._role if isinstance(before, Credit) else None
        person = last != "about" and self._person(at, role, is_announced=False)
        if person and not (phrase and self._outdoes(at, phrase, *person, role)):
            credit, self._role = self._naming.credit(person[1], role), role
            return Reading(person[0], credit, _LEADS.get(role or "", ""))
        if role and not phrase and self._unknown_run(at) > 1 and not self._naming.has_people:
            return self._on_trust(at, role)._replace(lead=_LEADS[role])
        if phrase and isinstance(phrase.meaning, Filter) and self._is_shunned(at + phrase.length):
            return Reading(phrase.length + 1, phrase.meaning.opposite())
        return phrase or Reading(1, None)

    def _outdoes(
        self, at: int, phrase: Reading, length: int, person: Filmmaker, role: str | None
    ) -> bool:
        """A tag that is someone's name gives way to their credits, but James Bond is the series."""
        if phrase.length != length or phrase == self._grammar(at):
            return phrase.length >= length
        is_series = isinstance(phrase.meaning, Fact) and phrase.meaning.facet == "series"
        return is_series and not role and not self._naming.is_well_known(person)

    def _is_shunned(self, at: int) -> bool:
        """As in gore-free."""
        return self._words[at : at + 1] == ["free"] and not self._phrase(at)

    def _led(self, at: int, lead: Preface) -> Reading | None:
        """The name that follows "like" or "by"."""
        if lead is Preface.LIKE:
            return self._film(at, is_announced=True)
        self._role = lead.value
        if person := self._person(at, lead.value, is_announced=True):
            return Reading(person[0], self._naming.credit(person[1], lead.value))
        is_uncheckable = self._unknown_run(at) and not self._naming.has_people
        return self._on_trust(at, lead.value) if is_uncheckable else None

    def _on_trust(self, at: int, role: str) -> Reading:
        """Until there are credits any name is taken for a person's, and then set aside."""
        length = self._unknown_run(at)
        return Reading(length, credit_of(self._typed(at, length), role))

    def _continued(self) -> Meaning | None:
        """What the "and" just before carries on from."""
        meanings = [piece.meaning for piece in self._pieces]
        if not meanings or meanings[-1] not in _JOINS:
            return None
        return next((meaning for meaning in reversed(meanings) if meaning not in _JOINS), None)

    def _film(self, at: int, is_announced: bool) -> Reading | None:
        """A whole title, or once announced also a person, a part of a title or one with a typo."""
        naming = self._naming
        rare: Reading | None = None
        for length in self._lengths(at, _LONGEST_TITLE):
            film = naming.film_called(self._typed(at, length))
            if film is None or not self._may_be_a_title(at, length):
                continue
            if naming.is_familiar(film):
                return rare or Reading(length, naming.like_film(film))
            if is_announced and not self._is_grammar(at, length):
                rare = rare or Reading(length, naming.like_film(film))
        if not is_announced:
            return None
        article = self._words[at : at + 1] in (["a"], ["an"])
        person = self._person(at + article, None, is_announced=False)
        if person and article + person[0] >= (rare.length if rare else 0):
            return Reading(article + person[0], naming.like_person(person[1]))
        return self._likely_film(at, rare.length if rare else 1) or rare

    def _likely_film(self, at: int, shortest: int) -> Reading | None:
        ends = (n for n in range(at + 1, len(self._words)) if self._meaning(n) in _BREAKS)
        longest = min(next(ends, len(self._words)) - at, _LONGEST_PART_OF_A_TITLE)
        for length in self._lengths(at, max(longest, shortest)):
            is_open = length >= shortest and not self._unknown_run(at + length)
            if not is_open or self._is_grammar(at, length):
                continue
            if (film := self._naming.likely_film(self._typed(at, length))) is not None:
                return Reading(length, self._naming.like_film(film))
        return None

    def _may_be_a_title(self, at: int, length: int) -> bool:
        """There are films called 90, Western and Harry, which few who type those words mean."""
        first, last = self._phrase(at), self._meaning(at + length - 1)
        is_lone = length == 1 or (length == 2 and self._words[at] in ("a", "an"))
        is_cut_short = (first and first.length > length) or (
            self._unknown_run(at + length)
            and len(self._words[at + length]) > 2  # and not the start of a "but"
            and self._naming.likely_film(self._typed(at, length + 1)) is not None
        )
        return not is_cut_short and not (is_lone and isinstance(last, Genres | Origin))

    def _styled(self, at: int) -> Reading | None:
        """Blade Runner vibes, Lynch-esque, Alien meets Jaws."""
        for length in self._lengths(at, _LONGEST_PART_OF_A_TITLE):
            after = "".join(self._words[at + length : at + length + 1])
            is_plain = after != "meets" and self._is_grammar(at, length) and length == 1
            if after not in _AFTER_A_TITLE or is_plain:
                continue
            film, taken = (
                self._naming.film_called(self._typed(at, length)),
                length + (after != "meets"),
            )
            if after == "like" and self._film(at + taken, is_announced=True):
                continue
            if film is not None and self._naming.is_familiar(film):
                return Reading(taken, self._naming.like_film(film), "like " * (after == "meets"))
            person = self._person(at, None, is_announced=False)
            if person and person[0] == length and after != "meets":
                return Reading(taken, self._naming.like_person(person[1]))
        return None

    def _person(
        self, at: int, role: str | None, *, is_announced: bool
    ) -> tuple[int, Filmmaker] | None:
        """With the number of words that name them."""
        article = is_announced and self._words[at : at + 1] == ["the"]
        for length, person in self._people(at + article, role, is_announced):
            if person:
                after = self._words[at + article + length :][:1]
                return article + length + (not _AFTER_A_NAME.isdisjoint(after)), person
        return None

    def _people(
        self, at: int, role: str | None, is_announced: bool
    ) -> Iterator[tuple[int, Filmmaker | None]]:
        naming = self._naming
        lengths = list(self._lengths(at, _LONGEST_NAME)) if naming.has_people else []
        for length in lengths:
            if length > 1 and (is_announced or not self._is_grammar(at, length)):
                yield length, naming.person_called(self._typed(at, length))
        # Where a person is announced, the first word may be any: starring Will Smth.
        ends = (n for n in range(at + is_announced, len(self._words)) if self._is_grammar(n, 1))
        run = min(next(ends, len(self._words)) - at, _LONGEST_PART_OF_A_NAME)
        for length in (length for length in lengths if length <= run):
            typed = self._typed(at, length)
            if length > 1 or (is_announced and not isinstance(self._meaning(at), Link)):
                yield length, naming.likely_person(typed, role, True)
            elif not is_announced and not naming.is_ordinary(self._words[at]):
                yield length, naming.likely_person(typed, None, not self._phrase(at))

    def _find_phrase(self, at: int, with_names: bool = True) -> Reading | None:
        words = self._words[at : at + _LONGEST_QUANTITY]
        found = [*quantities_at(words), self._vocabulary.longest_at(words, with_names=with_names)]
        return max((Reading(*each) for each in found if each), key=lambda r: r.length, default=None)

    def _grammar(self, at: int) -> Reading | None:
        """The same without tags, series and companies, which are often titles and people too."""
        return self._phrase(at, False)

    def _meaning(self, at: int) -> Meaning | None:
        found = self._grammar(at)
        return found.meaning if found else None

    def _is_grammar(self, at: int, length: int) -> bool:
        """Whether these words mean something as they stand. A mended typo is no proof."""
        end = at + length
        while at < end and (found := self._grammar(at)) and (at not in self._mended or length == 1):
            at += found.length
        return at >= end

    def _unknown_run(self, at: int) -> int:
        ends = (end for end in range(at, len(self._words)) if self._phrase(end))
        return max(next(ends, len(self._words)) - at, 0)

    def _typed(self, at: int, length: int) -> str:
        start, end = self._tokens[at].start, self._tokens[at + length - 1].end
        return " ".join(self._text[start:end].split())

    def _lengths(self, at: int, longest: int) -> Iterator[int]:
        """The longest first. A name starts and ends in a word, and never holds a semicolon."""
        words = self._words[at : at + longest]
        ends = (n for n in range(len(words)) if self._typed(at + n, 1) == ";")
        lengths = range(next(ends, len(words)), 0, -1)
        is_edge = [word.isalnum() and word not in _NO_LAST_WORDS for word in words]
        return (n for n in lengths if words[0].isalnum() and is_edge[n - 1])
