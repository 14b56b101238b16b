"""How strongly one title suggests another, as a log of odds that is 0 for the very same."""

import re
from functools import cached_property, lru_cache
from math import inf

from rapidfuzz.distance import OSA

from engine.catalogue.titles import pieces_of, plain_words, title_words

SAME_WORDS = -2.5
_OTHER_ARTICLE = -4.5
_SHORTENED, _TRANSLATED, LENGTHENED = -4.0, -5.0, -6.5
_MISSPELLED, _WRONG_LETTERS, _MOST_TYPOS = -2.5, -24.0, 3
_REWORDED, _UNSHARED_WORDS = -4.0, -14.0
_OTHER_NUMBER = -5.0
UNRELATED = -10.0
"""Below this, two titles have no more in common than chance gives."""

# Monty Python's Life of Brian, but not A Thief's Daughter.
_CREDIT = re.compile(r"(?!The |An? |My )(?:\S+ ){1,2}?\S+(?:['’]s|s['’]| [Pp]resents:?) (.+)")
_PART = re.compile(r"(?: Part)? (?:[IVX]{1,4}|\d)$")


class Spelling:
    """A title, with each of its forms worked out once."""

    def __init__(self, title: str) -> None:
        self.title = title
        words = title_words(title)
        self.literal, self.words = "".join(words), plain_words(words)
        self.plain = "".join(self.words)

    @cached_property
    def pieces(self) -> list[str]:
        return pieces_of(self.title)

    @cached_property
    def short_forms(self) -> set[str]:
        """What people cut it down to: a side of its colon, or less a number or a credit."""
        head, *rest = self.pieces
        forms = _CREDIT.findall(self.title)[:1]
        if rest:
            forms += [head, " ".join([_PART.sub("", head), *rest]), f"{head} {rest[-1]}"]
            forms += [" ".join([head, *rest[:-1]])]
            # A subtitle of one word is often another film's whole title.
            forms += [tail for tail in (rest[-1], " ".join(rest)) if spelling(tail).words[1:]]
        return {spelling(form).plain for form in forms}

    @cached_property
    def numbers(self) -> list[str]:
        return [word for word in self.words if word.isdigit()]


spelling = lru_cache(maxsize=1 << 14)(Spelling)


def likeness(given: Spelling, known: Spelling) -> float:
    if given.literal == known.literal:
        return 0.0
    if given.plain == known.plain:
        # In a title of one word an article is much: Park is not The Park.
        return _OTHER_ARTICLE if len(given.words) == 1 else SAME_WORDS
    if given.plain in known.short_forms:
        return _SHORTENED
    if known.plain in given.short_forms:
        # Abroad, a translation follows a dash: Alien - kahdeksas matkustaja.
        is_translated = spelling(given.title.partition(" - ")[0]).plain == known.plain
        return _TRANSLATED if is_translated else LENGTHENED
    typos, letters = OSA.distance(given.plain, known.plain), len(known.plain) or 1
    misspelled = _MISSPELLED + _WRONG_LETTERS * typos / letters if typos <= _MOST_TYPOS else -inf
    ours, theirs = set(given.words), set(known.words)
    shortest = min(len(given.words), len(known.words))
    reworded = _REWORDED + _UNSHARED_WORDS * len(ours ^ theirs) / (len(ours) + len(theirs))
    # One word may be all that tells a sequel apart: I Still Know What You Did Last Summer.
    if ours != theirs:
        is_cut = shortest > 1 and given.words[:shortest] == known.words[:shortest]
        reworded = LENGTHENED if is_cut else min(reworded, LENGTHENED)
    return max(misspelled, reworded) + _OTHER_NUMBER * (given.numbers != known.numbers)
