"""Reading MovieLens's titles, and reducing any title to the words that identify it."""

import re
from dataclasses import dataclass

from anyascii import anyascii

_ARTICLES = (
    "The|An|A|L'|Les|Le|La|Une|Un|Il|Lo|Gli|I|Una|El|Los|Las|Der|Die|Das|Eine|Ein"
    "|Den|Det|De|Het|Een|En|Ett|Os|O|As|Az"
)
_TRAILING_ARTICLE = re.compile(rf"(?P<head>.+?), (?P<article>{_ARTICLES})(?P<tail>:.*| \d+)?")
_YEAR = re.compile(r"\s*\((\d{4})(?:\s*[-–]\s*\d{0,4})?\)+$")
_OTHER_TITLE = re.compile(r"(?<=\S) \(((?:[^()]|\([^()]*\))+)\)$")
_ALSO_KNOWN_AS = re.compile(r"^a\.?k\.?a\.? ", re.IGNORECASE)
# Superscripts and fractions are words of their own: Alien³ is "alien 3".
_RAISED_DIGIT = re.compile("[¹²³¼½¾⅓]")
_WORD = re.compile("[a-z0-9]+")


@dataclass(frozen=True)
class Title:
    text: str
    year: int | None
    others: tuple[str, ...]


def parse_title(raw: str) -> Title:
    """Read `Postman, The (Postino, Il) (1994)` as The Postman, of 1994, also Il Postino."""
    text, year = " ".join(raw.split()), None
    if (dated := _YEAR.search(text)) and dated.start():
        text, year = text[: dated.start()], int(dated[1])
    others: list[str] = []
    while other := _OTHER_TITLE.search(text):
        others.insert(0, _article_first(_ALSO_KNOWN_AS.sub("", other[1].strip())))
        text = text[: other.start()]
    return Title(_article_first(text), year, tuple(others))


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
    return _WORD.findall(text.lower().replace("&", " and ").replace("'", ""))
