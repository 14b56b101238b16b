"""Shortcuts on any keyboard: the keypad, and layouts that have no Latin letters."""

import re

from textual import events

_MODIFIER = re.compile(r"(_lock|_shift|_control|_alt|_super|_hyper|_meta)$")
_CYRILLIC = "йцукенгшщзхъфывапролдячсмитьії", "qwertyuiop[]asdfghjklzxcvbnms]"
_GREEK = "ερτυθιοπασδφγηξκλζχψωβνμ", "ertyuiopasdfghjklzxcvbnm"
_PLACES = str.maketrans(
    {
        case(native): case(latin)
        for layout in (_CYRILLIC, _GREEK)
        for native, latin in zip(*layout, strict=True)
        for case in (str.upper, str.lower)
    }
    | {"ς": "w"}
)
_NAMES = {
    "+": "plus",
    "-": "minus",
    "/": "slash",
    "=": "equals_sign",
    "[": "left_square_bracket",
    "]": "right_square_bracket",
}


def typed_text(event: events.Key) -> str:
    """What the key would put in a text box."""
    return event.character if event.character and event.is_printable else ""


def in_latin(key: str) -> str:
    """The key in the same place on a Latin keyboard: `ctrl+й` is `ctrl+q`."""
    return key.translate(_PLACES)


def name_of(event: events.Key) -> str:
    """As bindings know it. The keypad's + arrives as `add`."""
    return _NAMES.get(in_latin(typed_text(event))) or in_latin(event.key)


def is_modifier(event: events.Key) -> bool:
    """Some terminals report Shift itself, ahead of the key that it shifts."""
    return bool(_MODIFIER.search(event.key))
