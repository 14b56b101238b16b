"""Every phrase that means something in a wish: the lexicon's, and the catalogue's own names."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum
from functools import cache, lru_cache
from importlib.resources import files
from operator import methodcaller
from typing import Any

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Filter, ForChild, Genres, Mask, Released
from engine.catalogue.titles import words_of
from engine.catalogue.wishes.limits import (
    AllOf,
    Fact,
    Kind,
    Length,
    OnWatchlist,
    Origin,
    Sequel,
    Subtitles,
)
from engine.catalogue.wishes.moods import Acclaim, Chance, Dial, Feeling
from engine.catalogue.wishes.quantities import words_of_rules
from engine.catalogue.wishes.tokens import key_of, tokens_of

_LONGEST_PHRASE = 7
_MOST_NAMES = 3000
_MEDIUM = re.compile(r"\s*\(.*| - .*|(?<=\w) (?:films?|movies?)$|^films? (?=based|about)")
_SERIES = re.compile(r"(?: film)? (?:series|franchise|trilogy|saga|universe|in film)$|^The ")


class Link(Enum):
    """A word that joins the others. Each is a list in the lexicon."""

    NOT = "not"
    OR = "or"
    AND = "and"
    COMMA = "comma"
    STOP = "stop"
    SETTING = "setting"
    FILLER = "filler"


class Preface(Enum):
    """A word that a name follows: a film's, or a person's in that role."""

    LIKE = "like"
    BY = "directors"
    STARRING = "cast"
    WRITTEN_BY = "writers"


@dataclass(frozen=True)
class Relative:
    """Means `alone`, unless the wish has a film to compare with or names its years."""

    word: str
    alone: Filter


@dataclass(frozen=True)
class Default:
    """Gives way to a filter of the same class that is spelled out, as "kids" does to an age."""

    alone: Filter


Meaning = Filter | Link | Preface | Relative | Default


def _listed(phrases: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, phrases.split(","))))


@cache
def _lexicon() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "lexicon.toml").read_text("utf-8"))


def _asks(catalogue: Catalogue) -> dict[str, Meaning]:
    """What the phrases under each name of the lexicon's `asks` mean."""
    # New films reach a catalogue late, and an old catalogue has newest films all the same.
    year = min((date.today() - timedelta(days=180)).year, catalogue.last_year or 9999)
    new, old = Released(year - 1, None), Released(None, 1979)
    short, long = Length(None, 90), Length(150, None)
    return {
        "like": Preface.LIKE,
        "by": Preface.BY,
        "starring": Preface.STARRING,
        "written by": Preface.WRITTEN_BY,
        "new": Default(new),
        "recent": Default(Released(year - 4, None)),
        "modern": Default(Released(2000, None)),
        "old": Default(old),
        "classic": Relative("classic", old),
        "newer": Relative("newer", Released(year - 9, None)),
        "older": Relative("older", Released(None, 1999)),
        "short": Default(short),
        "long": Default(long),
        "not too long": Default(Length(None, 119)),
        "shorter": Relative("shorter", Length(None, 99)),
        "longer": Relative("longer", Length(121, None)),
        "for a toddler": Default(ForChild(3)),
        "for kids": Default(ForChild(7)),
        "for a tween": Default(ForChild(10)),
        "for a teenager": Default(ForChild(13)),
        "subtitles": Subtitles(True),
        "no subtitles": Subtitles(False),
        "on my watchlist": OnWatchlist(),
        "sequel": Sequel(),
        "hidden gem": Dial(-0.75),
        "crowd favourite": Dial(0.75),
        "surprise me": Chance(),
        "well rated": Acclaim(),
        "French New Wave": AllOf(
            (Origin("French", ("France",), ("French",)), Released(1958, 1969))
        ),
    }


def _is_likely_slip(typed: str, known: str) -> bool:
    """A short word with a letter changed or added is more often another word: dogs, not docs."""
    is_swapped = {*typed} == {*known}
    is_left_out = len(known) > len(typed) and not (len(typed) == 4 and known.startswith(typed))
    return known[0] == typed[0] and (len(typed) > 5 or is_swapped or is_left_out)


class Vocabulary:
    """Where two phrases have one key, the one that was added first keeps it."""

    def __init__(self, catalogue: Catalogue, familiar_fame: float) -> None:
        self._catalogue = catalogue
        self._meanings: dict[str, Meaning] = {",": Link.COMMA, ";": Link.STOP}
        self._words = words_of_rules()
        self.suggestions: list[tuple[str, Meaning]] = []
        """The phrases worth completing, the likeliest first."""
        self._add_lexicon(_lexicon())
        self._add_origins(_lexicon())
        self._add_finer_genres()
        self._grammar = dict(self._meanings)
        self._add_names(catalogue.fame >= familiar_fame)
        self._spellings = sorted(self._words)
        self.is_usable = lru_cache(256)(methodcaller("can_judge", catalogue))

    def longest_at(
        self, words: Sequence[str], *, with_names: bool = True
    ) -> tuple[int, Meaning] | None:
        """The longest phrase that the words start with, and how many of them it takes.

        Names are the catalogue's series, tags and companies.
        """
        meanings = self._meanings if with_names else self._grammar
        for length in range(min(len(words), _LONGEST_PHRASE), 0, -1):
            if meaning := meanings.get(key_of(words[:length])):
                return length, meaning
        return None

    def corrected(self, word: str) -> str | None:
        """The known word that this is a slip for."""
        from rapidfuzz import distance, process  # a wish without typos starts sooner

        if len(word) < 4 or word in self._words or not word.isalpha():
            return None
        slips = 1 + (len(word) >= 9)
        scorer = distance.OSA.distance
        near = process.extract(word, self._spellings, scorer=scorer, score_cutoff=slips)
        return next((str(known) for known, _, _ in near if _is_likely_slip(word, known)), None)

    def _add(self, meaning: Meaning, *phrases: str, suggested: int = 1) -> None:
        for place, phrase in enumerate(phrases):
            words = [token.word for token in tokens_of(phrase)]
            if words and self._meanings.setdefault(key_of(words), meaning) is meaning:
                self._words.update(words)
                if place < suggested:
                    self.suggestions.append((phrase, meaning))

    def _add_lexicon(self, lexicon: dict[str, Any]) -> None:
        genres = self._catalogue.genres
        for name, meaning in _asks(self._catalogue).items():
            self._add(meaning, name, *_listed(lexicon["asks"][name]))
        for names, words in lexicon["genres"].items():
            each = tuple(Genres((name,)) for name in _listed(names))
            if {*_listed(names)} <= {*genres}:
                own = [names.lower()] if len(each) == 1 else []
                self._add(each[0] if own else AllOf(each), *own, *_listed(words))
        for name, mood in lexicon["moods"].items():
            signs = (_listed(mood.get(sign, "")) for sign in ("is", "near", "against"))
            marks, near, against = signs
            self._add(Feeling(name, marks, near, against), name, *_listed(mood["words"]))
        for genre in genres:
            self._add(Genres((genre,)), genre.lower())
        for name, (marks, words) in lexicon["kinds"].items():
            self._add(Kind(name, _listed(marks)), name, _listed(marks)[0], *_listed(words))
        for name, word in lexicon["studios"].items():
            self._add(Fact(name, "companies", (word,)), name, word, f"{word} studios")
        for link, words in lexicon["links"].items():
            self._add(Link(link), *_listed(words), suggested=0)

    def _add_origins(self, lexicon: dict[str, Any]) -> None:
        for name, (countries, languages, words) in lexicon["origins"].items():
            self._add(Origin(name, _listed(countries), _listed(languages)), name, *_listed(words))
        for name, (countries, words) in lexicon["regions"].items():
            self._add(Origin(name, _listed(countries)), name, *_listed(words))
        countries = [_listed(origin[0]) for origin in lexicon["origins"].values()]
        # China is not Taiwan, though films from both are Chinese.
        countries = [names[:1] if "Taiwan" in names else names for names in countries]
        for names in filter(None, [*countries, *zip(self._commonest("countries"))]):
            origin = Origin(f"from {names[0]}", names)
            self._add(origin, *names)
        languages = {name: _listed(origin[1]) for name, origin in lexicon["origins"].items()}
        named = {name: names for name, names in languages.items() if name in names}
        named |= {"Spanish": ("Spanish",), "Farsi": named["Persian"], "English": ("English",)}
        for name in {**named, **dict.fromkeys(self._commonest("languages"))}:
            origin = Origin(f"in {name}", languages=named.get(name, (name,)))
            self._add(
                origin, f"in {name}", name, f"{name} language", f"{name} speaking", suggested=2
            )

    def _add_finer_genres(self) -> None:
        for name in self._commonest("subgenres"):
            phrase = _MEDIUM.sub("", name.lower())
            # "Crime drama" is better served by two genres, which many more films have.
            own = self._words_beside(phrase, Genres, AllOf, Origin, Default, Link)
            if own:
                self._add(Kind(phrase, (phrase,)), phrase)
            if len(own) == 1 and len(own[0]) > 2:
                self._add(Kind(own[0], (own[0],)), own[0])
        for name, (marks, _) in _lexicon()["kinds"].items():
            self._add(Kind(name, _listed(marks)), *_listed(marks), suggested=0)

    def _add_names(self, familiar: Mask) -> None:
        """A name that few well-known films have is more often some other word."""
        for name in self._commonest("series", familiar, 2):
            phrase = _SERIES.sub("", _MEDIUM.sub("", name))
            if not self._is_made_of_known_words(phrase):
                self._add(Fact(phrase, "series", (phrase,)), phrase)
        for tag in self._commonest("tags", familiar, 2):
            if tag[0].isalpha() and not self._is_made_of_known_words(tag):
                self._add(Feeling(tag, (tag,)), tag)
        for name in self._commonest("companies", familiar, 5):
            phrase = _MEDIUM.sub("", name)
            if len(words_of(phrase)) > 1 and not self._is_made_of_known_words(phrase):
                self._add(Fact(phrase, "companies", (phrase,)), phrase)

    def _commonest(self, facet: str, among: Mask | None = None, fewest: int = 1) -> Iterator[str]:
        facts = self._catalogue.facts[facet]
        values = facts.values if among is None else facts.values[among.repeat(facts.sizes)]
        counts = np.bincount(values)
        kept = np.argsort(-counts, kind="stable")[: min((counts >= fewest).sum(), _MOST_NAMES)]
        return (name for name in map(facts.names.__getitem__, kept.tolist()) if words_of(name))

    def _words_beside(self, phrase: str, *kinds: type) -> list[str]:
        """The words of a phrase that are left when those with these kinds of meaning are out."""
        words, left = [token.word for token in tokens_of(phrase)], []
        while words:
            length, meaning = self.longest_at(words) or (1, None)
            left += [] if meaning and isinstance(meaning, kinds) else words[:length]
            del words[:length]
        return left

    def _is_made_of_known_words(self, phrase: str) -> bool:
        """Then the grammar reads it better: the tag "not funny", or "korean horror"."""
        return not self._words_beside(phrase, object)
