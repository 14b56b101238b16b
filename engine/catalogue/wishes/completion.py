"""Finishing the last words of a wish that is being typed."""

from collections.abc import Iterator

from engine.catalogue.filters import Filter
from engine.catalogue.search.search import Search
from engine.catalogue.titles import literal
from engine.catalogue.wishes.naming import Naming
from engine.catalogue.wishes.tokens import tokens_of
from engine.catalogue.wishes.vocabulary import Preface, Vocabulary

OFFERED = 5
_WORDS_COMPLETED = 4


class Completer:
    def __init__(self, search: Search, vocabulary: Vocabulary, naming: Naming) -> None:
        self._search, self._vocabulary, self._naming = search, vocabulary, naming
        self._phrases = [(literal(each), each, meaning) for each, meaning in vocabulary.suggestions]

    def completions(self, text: str) -> Iterator[str]:
        """The likeliest first: a name that was announced, then a phrase, and then any name."""
        tokens = tokens_of(text)
        if not tokens or tokens[-1].end < len(text) or not tokens[-1].word.isalnum():
            return
        words = [token.word for token in tokens]
        cuts = {
            at: (text[: token.start], text[token.start :])
            for at, token in list(enumerate(tokens))[-_WORDS_COMPLETED:]
            if not text[: token.start][-1:].isalnum()
        }
        for at, (head, tail) in reversed(cuts.items()):
            lead = self._lead_ending(words[:at])
            if lead is Preface.LIKE:
                yield from (head + title for title in self._titles(tail))
            elif lead or words[at - 1 : at] == ["with"]:
                yield from (head + name for name in self._people(tail))
        for head, tail in cuts.values():
            yield from (head + phrase for phrase in self._starting(literal(tail)))
        if len(words[-1]) > 2 and not self._vocabulary.longest_at(words[-1:]):
            for at, (head, tail) in list(cuts.items())[-2:]:
                if not self._vocabulary.longest_at(words[at : at + 1]):
                    yield from (head + name for name in self._people(tail))

    def _lead_ending(self, words: list[str]) -> Preface | None:
        for length in range(1, min(len(words), _WORDS_COMPLETED) + 1):
            found = self._vocabulary.longest_at(words[-length:])
            if found and found[0] == length and isinstance(found[1], Preface):
                return found[1]
        return None

    def _starting(self, typed: str) -> Iterator[str]:
        for key, phrase, meaning in self._phrases if len(typed) > 1 else ():
            is_filter = isinstance(meaning, Filter)
            if key.startswith(typed) and (not is_filter or self._vocabulary.is_usable(meaning)):
                yield phrase

    def _people(self, typed: str) -> Iterator[str]:
        hits = self._search.people.hits(typed, OFFERED)
        return (hit.found.name for hit in hits if not hit.is_guess)

    def _titles(self, typed: str) -> Iterator[str]:
        """With a year only where the title alone would be read as another film."""
        for position in (hit.found for hit in self._search.hits(typed, OFFERED)):
            title = self._search.catalogue.titles[position]
            is_clear = self._naming.film_called(title) == position
            yield title if is_clear else self._naming.like_film(position).words
