"""A wish cut into plain words and numbers, each of which knows where it was typed."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.catalogue.titles import NUMBERS, TENS, words_of

_TOKEN = re.compile(
    r"""(?P<number> [0-9]+ (?:[.:][0-9]+ | ,[0-9](?![0-9]))? )
      | (?P<word> [^\W0-9_] (?:[^\W0-9_] | [\u0300-\u036f] | ['’](?=[^\W0-9_]))* )
      | (?P<to> (?:(?<=[0-9])|(?<=[0-9][shm])) \ ?[-–—]\ ? (?=[0-9]) )
      | (?P<on> (?<=[0-9]{4}) [-–] (?!\S) )
      | (?P<until> (?<!\S) [-–] (?=[0-9]{4}) )
      | (?P<no> (?<!\S) - (?=[^\W0-9_]) )
      | (?P<sign> [<>]=? | [≤≥,;+/&~] | [.!?](?=\s) )""",
    re.VERBOSE,
)
_SIGNS = {"&": "and", "~": "about", "≤": "<=", "≥": ">=", ".": ";", "!": ";", "?": ";"}
# "One" is left a word, since it is more often "a funny one" than a number.
_NUMBERS = {word: value for word, value in NUMBERS.items() if 1 < value <= 100}
_DECADES = {
    **{f"{word[:-1]}ies": f"19{value}0" for value, word in enumerate(TENS.split(), 2)},
    "noughties": "2000",
    "aughts": "2000",
}


class Token(NamedTuple):
    word: str
    start: int
    end: int


def tokens_of(text: str) -> list[Token]:
    """`Under ninety-five mins` is under, 95, mins, and `1h30` is 1, h, 30."""
    tokens: list[Token] = []
    spelled = 0
    for token in _cut(text):
        value = 1 if spelled and token.word == "one" else _NUMBERS.get(token.word, 0)
        if spelled == 100 and token.word == "and":
            tokens.append(token)
            continue
        if value and spelled and value < (100 if spelled == 100 else 10) and spelled % 10 == 0:
            del tokens[len(tokens) - (tokens[-1].word == "and") :]
            spelled += value
            tokens[-1] = Token(str(spelled), tokens[-1].start, token.end)
            continue
        if value == 100 and tokens and tokens[-1].word in ("a", "one"):
            token = token._replace(start=tokens.pop().start)
        spelled = value
        if decade := _DECADES.get(token.word):
            tokens += [token._replace(word=decade), token._replace(word="s")]
        else:
            tokens.append(token._replace(word=str(value or token.word)))
    return tokens


def _cut(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        match found.lastgroup:
            case "word":
                word = "".join(words_of(found[0])) or found[0]
            case "number":
                word = found[0].replace(",", ".")
            case "sign":
                word = _SIGNS.get(found[0], found[0])
            case dash:
                word = str(dash)
        yield Token(word, *found.span())


def singular(word: str) -> str:
    """One form for a word and its plural. It need not be English: movie and movies give movy."""
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-2] if word.endswith(("oes", "ches", "shes", "xes")) else word[:-1]
    return f"{word[:-2]}y" if word.endswith("ie") else word


def key_of(words: Iterable[str]) -> str:
    """What a phrase is looked up by: the same for sci-fi and scifi, romcom and rom coms."""
    return "".join(map(singular, words))
