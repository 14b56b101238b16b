"""Telling a title that is being typed from a row of shortcuts.

A shortcut acts at once, so the first keys of a title do too. As soon as a key shows that they were
text, the app takes back what they did and searches for them.
"""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

TYPING_SECONDS = 0.35
"""Keys closer than this are typed as a word. It takes longer to read a film's title and rate it."""
_LONGEST_PAUSE_SECONDS = 1.0
_AUTO_REPEAT_SECONDS = 0.1
"""A held key repeats within this. macOS's 0.083 is the slowest default."""
_DOUBLED_SECONDS = 0.06, 0.2
"""A finger needs the first to hit a key again, and a held key waits longer than the second."""
_NO_PAUSE_SECONDS = 0.15
_VOWELS = "aeiouy"
_STARTS_A_PATH = "/\\~"


@dataclass(frozen=True)
class Stroke(Generic[T]):
    """A printable key."""

    text: str
    key: str
    """The character in its place on a Latin keyboard, which is what shortcuts go by."""
    action: str
    """Empty if it is no shortcut here."""
    time: float
    before: T
    """The state to go back to if it turns out to be text."""

    @property
    def is_step(self) -> bool:
        return self.action.startswith("step(")

    @property
    def only_moves(self) -> bool:
        """To another row or page. These keys are all consonants, so they spell nothing."""
        return self.is_step or self.action.startswith("show(")


class Strokes(Generic[T]):
    """The printable keys since the last pause, click or other key, if they began on a page."""

    def __init__(self) -> None:
        self._recent: list[Stroke[T]] = []
        self._title_start: int | None = None
        self._entered_at = -_LONGEST_PAUSE_SECONDS

    @property
    def is_repeat(self) -> bool:
        """Whether the last key is held down, or was hit twice."""
        return self._repeats(-1, TYPING_SECONDS)

    @property
    def first_repeat(self) -> Stroke[T] | None:
        """A held key's first repeat comes after a pause, so only the next shows what it was."""
        is_held = self._repeats(-1, _AUTO_REPEAT_SECONDS) and self._recent[-1].key.isalnum()
        paused = self._repeats(-2, _LONGEST_PAUSE_SECONDS) and not self._repeats(-2, TYPING_SECONDS)
        return self._recent[-2] if is_held and paused else None

    def clear(self) -> None:
        self._recent, self._title_start = [], None

    def enter(self, time: float) -> None:
        self._entered_at = time

    def add(self, stroke: Stroke[T], *, on_page: bool, in_box: bool) -> list[Stroke[T]]:
        """The strokes to search for, if this one shows that they are a title. Otherwise none."""
        if self._recent and self._ends_the_row(stroke):
            self.clear()
        if not self._recent and (in_box or not on_page or stroke.key == " "):
            return []
        self._recent.append(stroke)
        if self._title_start is None and not self._shows_text(in_box):
            if in_box:
                self.clear()
            return []
        start = self._after_last_pause()
        if self._title_start is not None and start >= self._title_start:
            return []
        self._title_start = start
        return self._recent[start:]

    def _ends_the_row(self, stroke: Stroke[T]) -> bool:
        """A digit that comes with the Enter of a search is a rating, whatever word follows it."""
        first, pause = self._recent[0], stroke.time - self._recent[-1].time
        came_with_enter = first.key.isdigit() and first.time - self._entered_at < TYPING_SECONDS
        is_rating = came_with_enter and self._title_start is None and stroke.key.isalpha()
        return pause > _LONGEST_PAUSE_SECONDS or is_rating

    def _shows_text(self, in_box: bool) -> bool:
        stroke = self._recent[-1]
        key, is_quick = stroke.key, self._pause_before(-1) < TYPING_SECONDS
        if not is_quick:
            return not (stroke.action or in_box or key == " ")
        previous = self._recent[-2]
        if in_box:  # which the previous key opened, as the i of Inception opens Import
            is_a_year = previous.action == "years" and key in "-0123456789"
            return previous.key.isalpha() and not (is_a_year or key in _STARTS_A_PATH)
        if key == previous.key:
            return self._is_doubled_digit() or (not stroke.action and key != " ")
        if not stroke.action or previous.action == "quit":
            return True
        if stroke.only_moves or not (key.isalnum() or key == " "):
            return False
        if previous.action == "log" and key in "12345n":  # its stars, or its note
            return False
        if previous.is_step:
            return key in _VOWELS or previous.key + key == "k2"
        if previous.key.isdigit():
            return stroke.action != "undo"
        return previous.key.isalpha() or not key.isalpha()

    def _is_doubled_digit(self) -> bool:
        """As in 55, and neither a held key nor a script's burst."""
        least, most = _DOUBLED_SECONDS
        is_pair = len(self._recent) == 2 and self._recent[0].key.isdigit()
        return is_pair and least < self._pause_before(-1) < most

    def _after_last_pause(self) -> int:
        """A pause is long for this typist, whose pace shows better with every key."""
        recent = self._recent
        last = len(recent) - 1
        start = last if self._title_start is None else self._title_start
        while start:
            earlier, first = recent[start - 1 : start + 1]
            pace = (recent[last].time - first.time) / (last - start) if start < last else 0
            # In doubt, a key that may have changed something is taken for text.
            least = _NO_PAUSE_SECONDS if earlier.only_moves and start < last else TYPING_SECONDS
            was_rating = earlier.key.isdigit() and first.key.isalpha()
            if self._pause_before(start) > max(least, 0 if was_rating else 2 * pace):
                break
            start -= 1
        return start

    def _pause_before(self, place: int) -> float:
        recent = self._recent
        if place in (0, -len(recent)):
            return float("inf")
        return recent[place].time - recent[place - 1].time

    def _repeats(self, place: int, within: float) -> bool:
        recent = self._recent
        is_same = len(recent) > -place and recent[place].key == recent[place - 1].key
        return is_same and self._pause_before(place) < within
