"""How two sites may differ over a title."""

import re

from rapidfuzz.fuzz import token_set_ratio

from engine.catalogue.titles import plain_words

_SUBTITLE = re.compile(r":\s|\s[-–—]\s|, or |\sor[:,]\s|\s(?:or\s)?\(")
# Monty Python's Life of Brian, but not A Thief's Daughter.
_CREDIT = re.compile(r"(?!The |An? |My )(?:\S+ ){1,2}?\S+(?:['’]s|s['’]| [Pp]resents:?) (.+)")
_PART = re.compile(r"(?: Part)? (?:[IVX]{1,4}|\d)$")
_MAY_BE_CUT = re.compile(r"[:,(]|[-–—] |['’]s? |resents ")
_LONGEST_RUN = 8
_RETITLED = 75


def numbers(title: str) -> list[str]:
    """What tells the parts of a series apart. The first part often goes unnumbered."""
    return [word for word in plain_words(title) if word.isdigit() and word != "1"]


def is_retitled(title: str, other: str, years_apart: int) -> bool:
    """Whether two releases could mean one film by these. Long titles get more leeway."""
    words, others = plain_words(title), plain_words(other)
    is_long = min(len(words), len(others)) > 2
    if words == others:
        return years_apart <= (4 if is_long else 2)
    alike = token_set_ratio(" ".join(words), " ".join(others)) >= _RETITLED
    return alike and years_apart <= (4 if is_long else 1) and numbers(title) == numbers(other)


def short_forms(title: str) -> list[str]:
    """What a long title is cut down to: a side of its colon, or less a number or a credit."""
    if not _MAY_BE_CUT.search(title):
        return []
    head, *rest = [piece for piece in _SUBTITLE.split(title) if piece.strip()] or [title]
    forms = [head] if rest else []
    if rest and (series := _PART.sub("", head)) != head:
        forms.append(" ".join([series, *rest]))
    if len(rest) > 1:
        forms += [rest[-1], " ".join(rest), f"{head} {rest[-1]}", " ".join([head, *rest[:-1]])]
    # A short subtitle is often another film's whole title.
    elif rest and len(plain_words(rest[0])) > 2:
        forms += rest
    if credited := _CREDIT.fullmatch(title):
        forms.append(credited[1])
    return forms


def runs(title: str) -> list[str]:
    """The plain spelling of each start and end of a title that has two words or more."""
    words = plain_words(title)
    cuts = range(2, min(len(words), _LONGEST_RUN))
    return ["".join(run) for cut in cuts for run in (words[:cut], words[-cut:])]
