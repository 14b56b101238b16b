"""Reading titles as people and MovieLens write them, and deciding when two are the same."""

import html
import re
from dataclasses import dataclass

from anyascii import anyascii

LONGEST_TITLE = 500
_ARTICLES = "The An A Les Le La Une Un Il Gli Una El Los Las Der Das Eine Ein Het Een Ett Az"
# As in Die Hard and I, Robot, these may be other words, so they count only after a comma.
_DOUBTFUL_ARTICLES = "L' Lo I Die Den Det De En Os O As"
ARTICLES = frozenset(_ARTICLES.lower().split())
_ANY_ARTICLE = f"{_ARTICLES} {_DOUBTFUL_ARTICLES}".replace(" ", "|")
_TRAILING_ARTICLE = re.compile(rf"(?P<head>.+?), (?P<article>{_ANY_ARTICLE})(?P<tail>:.*| \d+)?")
_YEAR = re.compile(r" ?\(([12][0-9]{3})(?: ?[-–] ?[0-9]{0,4})?\)+$")
_TYPED_YEAR = re.compile(r"(.*?\S)(?:, ?| [-–—] | ?[(\[]| )((?:18|19|20)[0-9]{2})[)\]]?")
# Brackets hold another title, unless they finish a sentence: "Birdman: Or (The Unexpected...)".
_OTHER_TITLE = re.compile(r"(?<=\S)(?<![:,] [Oo]r) \((?!and )((?:[^()]|\([^()]*\))+)\)$")
_ALSO_KNOWN_AS = re.compile(r"(?:^|, )a\.?k\.?a\.?:? ", re.IGNORECASE)
_SUBTITLE = re.compile(r":\s|\s[-–—]\s|, or |\sor[:,]\s|\s(?:or\s)?\(")
_MEDIUM = {"V", "TV"}
_ENTITY = re.compile(r"&#[0-9]{1,7};")
# Superscripts and fractions are words of their own: Alien³ is "alien 3".
_RAISED_DIGIT = re.compile("[¹²³¼½¾⅓]")
_TO_WORDS = bytes(ord(sign.lower() if sign.isalnum() else " ") for sign in map(chr, range(128))) * 2
"""A table for `bytes.translate`, which splits a catalogue's titles twice as fast as a pattern."""
_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {
    **{word: value for value, word in enumerate(_UNITS.split(), 1)},
    **{word: 10 * value for value, word in enumerate(TENS.split(), 2)},
    "hundred": 100,
    "thousand": 1000,
}
_ORDINALS = "fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii"
SPELLINGS = {
    **{word: str(value) for word, value in NUMBERS.items()},
    **{word: str(value) for value, word in enumerate(_NUMERALS.split(), 1)},
    **{word: f"{value}th" for value, word in enumerate(_ORDINALS.split(), 4)},
    "first": "1st",
    "second": "2nd",
    "third": "3rd",
    "monsieur": "m",
    "doctor": "dr",
    "mister": "mr",
    "saint": "st",
    "versus": "vs",
    "brothers": "bros",
    "colour": "color",
    "colours": "colors",
}
"""Words that mean the same, each with the one spelling that stands for them."""
# One site writes these where another leaves them out.
_FILLERS = ("the", "and", "part", "pt", "vol", "volume", "episode", "chapter")
_RESPELLED = frozenset({*SPELLINGS, *_FILLERS})


@dataclass(frozen=True)
class Title:
    text: str
    year: int | None
    others: tuple[str, ...]


def parse_title(raw: str) -> Title:
    """Read `Postman, The (Postino, Il) (1994)` as The Postman, of 1994, also Il Postino."""
    text = " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), raw).split())
    year: int | None = None
    others: list[str] = []
    while True:
        if (dated := _YEAR.search(text)) and dated.start():
            text, year = text[: dated.start()], year or int(dated[1])
        elif other := _OTHER_TITLE.search(text):
            text, others = text[: other.start()], _ALSO_KNOWN_AS.split(other[1].strip()) + others
        else:
            names = (_article_first(name) for name in others if name and name not in _MEDIUM)
            return Title(_article_first(text), year, tuple(names))


def split_year(text: str) -> Title | None:
    """`Heat 1995` as a title and a year. Only a catalogue can tell it from Wonder Woman 1984."""
    dated = _TYPED_YEAR.fullmatch(text)
    return Title(dated[1], int(dated[2]), ()) if dated else None


def _article_first(text: str) -> str:
    parts = _TRAILING_ARTICLE.fullmatch(text)
    # In "Die, Mommie, Die" the last word is no article.
    if not parts or text.startswith(f"{parts['article']},"):
        return text
    gap = "" if parts["article"].endswith("'") else " "
    return f"{parts['article']}{gap}{parts['head']}{parts['tail'] or ''}"


def pieces_of(title: str) -> list[str]:
    """The title proper, and then its subtitles."""
    return [piece for piece in _SUBTITLE.split(title) if piece.strip()] or [title]


def words_of(text: str) -> list[str]:
    """Lower-case ASCII words, so that accents, punctuation and case never tell titles apart."""
    if not text.isascii():
        text = anyascii(_RAISED_DIGIT.sub(r" \g<0>", text).replace("·", " "))
    return text.replace("&", " and ").encode().translate(_TO_WORDS, b"'").decode().split()


def title_words(title: str) -> list[str]:
    """A title made of signs alone, such as $, is one word too."""
    signs = title.strip()
    return words_of(title) or (["sign" + signs.encode(errors="replace").hex()] if signs else [])


def without_article(words: list[str]) -> list[str]:
    return words[1:] if len(words) > 1 and words[0] in ARTICLES else words


def literal(title: str) -> str:
    """Only case, accents and punctuation are ignored."""
    return "".join(title_words(title))


def plain_words(words: list[str]) -> list[str]:
    """In the spelling that every site's comes to: `The Forty Year Old` as 40 year old."""
    words = without_article(words)
    if len(words) == 1 or _RESPELLED.isdisjoint(words):  # Nine is not 9
        return words
    plain: list[str] = []
    spelled = 0  # the number that the words just before this one spell
    for word in (word for word in words if word not in _FILLERS):
        number = NUMBERS.get(word, 0)
        if spelled and (number >= 100 or (number and spelled % 10 ** len(str(number)) == 0)):
            spelled = spelled * number if number >= 100 else spelled + number
            plain[-1] = str(spelled % 10**9)
        else:
            spelled = number
            # No title starts with a numeral: X-Men, I Am Legend.
            plain.append(SPELLINGS.get(word, word) if plain or len(word) > 1 else word)
    return plain or words


def name_keys(words: list[str]) -> set[str]:
    """Ways to write one title share a key: WALL·E and walle, Doctor No II and Dr. No 2."""
    return {"".join(without_article(words)), "".join(plain_words(words))}
