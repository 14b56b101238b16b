"""Reading MovieLens's titles, and reducing any title to the words that identify it."""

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
_MEDIUM = {"V", "TV"}
_ENTITY = re.compile(r"&#[0-9]{1,7};")
# Superscripts and fractions are words of their own: Alien³ is "alien 3".
_RAISED_DIGIT = re.compile("[¹²³¼½¾⅓]")
_TO_WORDS = bytes(ord(sign.lower() if sign.isalnum() else " ") for sign in map(chr, range(128))) * 2
"""A table for `bytes.translate`, which splits a catalogue's titles twice as fast as a pattern."""
_NUMBER_WORDS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen",
    "i ii iii iv v vi vii viii ix x xi xii xiii",
)
SPELLINGS = {
    **{word: str(value) for words in _NUMBER_WORDS for value, word in enumerate(words.split(), 1)},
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
_PLAIN = SPELLINGS | dict.fromkeys(_FILLERS, "")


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


def words_of(text: str) -> list[str]:
    """Lower-case ASCII words, so that accents, punctuation and case never tell titles apart."""
    if not text.isascii():
        text = anyascii(_RAISED_DIGIT.sub(r" \g<0>", text).replace("·", " "))
    return text.replace("&", " and ").encode().translate(_TO_WORDS, b"'").decode().split()


def without_article(words: list[str]) -> list[str]:
    return words[1:] if len(words) > 1 and words[0] in ARTICLES else words


def literal(title: str) -> str:
    """Only case, accents and punctuation are ignored."""
    return "".join(words_of(title)) or title


def plain_words(title: str) -> list[str]:
    words = without_article(words_of(title))
    return [*filter(None, map(_PLAIN.get, words, words))] or words or [title]


def plain(title: str) -> str:
    """The same for `Doctor Dolittle II` and `Dr. Dolittle 2`, and for `WALL·E` and `Walle`."""
    return "".join(plain_words(title))
