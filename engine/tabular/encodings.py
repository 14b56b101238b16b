"""Turning a file into text, and noticing when Windows-1252 has only made nonsense of it."""

import re
import unicodedata
from typing import NamedTuple

from engine.core.errors import InputError
from engine.core.text import printable

WESTERN = "cp1252"
_USUAL = ["utf_8", "utf_16", WESTERN]
_REGIONAL = [
    *("cp1251", "cp1250", "mac_roman", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "gb18030", "cp950", "cp949", "cp850", "cp866", "koi8_r"),
]
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
# What other code pages look like in Windows-1252, and Western words do not.
_NONSENSE = re.compile(
    r"[À-ÿ]{3}|^[À-ÿ]{2}$|[a-z][À-ÞŠŽŒŸ]|[ýþðÝÞÐ\ufffd]|[À-ß][\x80-¿€‚ƒ„†‡ˆ‰‹˜™›]"
    r"|[¢-©¬¯-³µ¶¸¹¼-¾ƒ‚†‡ˆ‰˜]\w|\w[¹¿]"
)
_ODD_WORDS = 0.1
"""The share of a Western file's accented words that may look like nonsense all the same."""
_MOST_SAMPLED = 1_000_000


class Decoded(NamedTuple):
    text: str
    encoding: str


class EncodingError(InputError):
    """`samples` has a few of the file's words in each encoding that it may be in."""

    def __init__(self, name: str, samples: dict[str, str]) -> None:
        likeliest = ", ".join(f"{each} ({text})" for each, text in [*samples.items()][:3])
        super().__init__(f"{name} may be in the encoding {likeliest}. Save it as UTF-8.")
        self.samples = samples


def decode(data: bytes) -> Decoded:
    """The text of a file, or nothing if it is not text."""
    from charset_normalizer import from_bytes

    # Lists of titles look like noise to the detector, so its opinion of the text is not asked.
    fitting = from_bytes(data, cp_isolation=_USUAL, threshold=100)
    best = min(fitting, key=lambda fit: _USUAL.index(fit.encoding), default=None)
    return Decoded(_normal(str(best or "")), best.encoding if best else WESTERN)


def decode_surely(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    if encoding:
        try:
            return Decoded(_normal(data.decode(encoding, "replace")), encoding)
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding {encoding!r}. Try cp1251 or utf-8.") from None
    decoded = decode(data)
    if decoded.encoding == WESTERN and b"\0" not in data:
        words = [word.decode(WESTERN, "replace") for word in _foreign_words(data)]
        odd = sum(bool(_NONSENSE.search(word)) for word in words)
        if words and (not decoded.text or odd > _ODD_WORDS * len(words)):
            raise EncodingError(name, samples(data))
    return decoded


def samples(data: bytes) -> dict[str, str]:
    """How the file's words read in the encodings that differ on them, the commonest first."""
    words = b" ".join(_foreign_words(data)[:4])[:48]
    readings: dict[str, str] = {}
    for encoding in (*_REGIONAL[:3], WESTERN, "utf_8", *_REGIONAL[3:]):
        reading = words.decode(encoding, "replace").rstrip("\ufffd")
        if reading.count("\ufffd") < len(reading) / 10:
            readings.setdefault(printable(reading), encoding)
    ranked = sorted(readings, key=_oddness)
    return {readings[reading]: reading for reading in ranked}


def _oddness(reading: str) -> int:
    """Its words that hold signs, change case or script midway, or are all accents."""

    def is_odd(word: str) -> bool:
        scripts = {unicodedata.name(letter, "?").split()[0] for letter in word}
        is_cased = word[1:] == word[1:].lower() or word.isupper()
        if "LATIN" in scripts and (len(scripts) > 1 or not re.search("[A-Za-z]", word)):
            return True
        return not (word.isalpha() and is_cased)

    return sum(map(is_odd, reading.split()))


def _foreign_words(data: bytes) -> list[bytes]:
    start = max(found.start() - 40, 0) if (found := re.search(rb"[\x80-\xff]", data)) else 0
    words = _WORD.findall(data, start, start + _MOST_SAMPLED)
    return [word for word in dict.fromkeys(words) if not word.isascii()]


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text).lstrip("\ufeff")
