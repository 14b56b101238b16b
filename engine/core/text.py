"""Keeping other people's text as text."""

import re

# C0 and C1 controls drive terminals, and the others reorder or break the line around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that is safe to show in a terminal."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def printable_lines(text: str) -> str:
    """The same for a message of several lines."""
    return "\n".join(map(printable, text.split("\n")))


def one_line(text: str, longest: int) -> str:
    """Fetched text, made fit to store: printable, singly spaced and no longer than `longest`."""
    return printable(" ".join(text[:longest].split()))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
