"""Whether a row without a rating is a film seen, or one to watch."""

import re
from collections import Counter
from functools import cache, cached_property
from pathlib import Path, PurePath

from engine.core.errors import UnclearError
from engine.tabular.cells import is_blank
from engine.tabular.headings import column_name
from engine.transfer.importing.fields import Fields
from engine.transfer.importing.formats import RATING, SEEN, WATCHLIST
from engine.transfer.importing.sheet import MONTH

KINDS = (SEEN, WATCHLIST)
# What a column such as Watched or Status may say, as `column_name` spells it. The first fit wins.
_STATUSES = (
    (SEEN, r"(re)?watched.*|seen.*"),
    (WATCHLIST, r"n|no|nope|0|false|(not|un|havent|havenot|didnt|never).*"),
    (WATCHLIST, r"(to|must|will)(be)?(watch|see|do).*|.*(watchlist|wish|want|plan).*"),
    (WATCHLIST, r"later|pending|backlog|queued?|(up)?next"),
    (SEEN, r"y|x|yes.*|yep|true|saw.*|done|finished|completed?|(dis)?liked|loved"),
    (SEEN, r"dropped|abandoned|dnf"),
    (SEEN, rf"\d+(t\d+z?|[ap]m|x)?|x\d|(\w+day)?(\d+(st|nd|rd|th)?(of)?)?({MONTH})\d.*"),
)
_SIGNS = {**dict.fromkeys("✓✔✅☑👍", SEEN), **dict.fromkeys("✗✘❌☐⬜", WATCHLIST)}
_DENIED = re.compile(r"(\b(not|never|to be|havent|didnt)\b.*|\bun)(watched|seen)")
_NAMES = {
    WATCHLIST: r"watch ?list|to ?watch|to see|wish ?list|backlog|up next|queue|watch later",
    SEEN: r"watched|\bseen|^likes?\b",
}
_ASSUMED = {SEEN: "seen", WATCHLIST: "still to be watched"}


def of_name(name: str) -> str | None:
    """What the name of a file, a tab or a section says."""
    words = " ".join(re.findall(r"[a-z]+", re.sub("['’]", "", name.lower())))
    if _DENIED.search(words):
        return WATCHLIST
    named = [kind for kind, pattern in _NAMES.items() if re.search(pattern, words)]
    return named[0] if len(named) == 1 else None


def _of_status(cell: str) -> str | None:
    word = column_name(cell)
    by_word = (kind for kind, pattern in _STATUSES if re.fullmatch(pattern, word))
    return _SIGNS.get(cell[:1]) or next(by_word, None)


class Kinds:
    """To be asked about the rows in order. A row's own word comes first, then its section's."""

    def __init__(self, fields: Fields, path: Path, given: str | None) -> None:
        """`path` is what was imported, which may be a zip or folder around the file."""
        self._fields, self._path, self._given = fields, path, given
        self._section: str | None = None
        self._assumed: Counter[str] = Counter()
        self._of_status = cache(_of_status)

    def of(self, line: int, values: list[str], is_film: bool) -> str:
        fields = self._fields
        if not is_blank(fields.rating(values)):
            return RATING
        if line in fields.headings:
            self._section = of_name(fields.title(values)) or self._section
            return SEEN
        if self._of_status(fields.wanted(values)) == SEEN:  # a yes or a tick
            return WATCHLIST
        status = fields.watched(values)
        if told := self._of_status(status) or self._section or self._given:
            return told
        if is_film and not is_blank(status):
            question = f"{fields.file.name} marks films as {status[:30]!r}: seen, or to be watched?"
            raise UnclearError(question, "kind", KINDS)
        if self._named and not self._marks_the_seen:
            return self._named
        self._assumed[self._usual] += is_film and fields.is_typed
        return self._usual

    def notes(self) -> list[str]:
        name = self._fields.file.name
        return [
            f"Films in {name} with no rating, taken as {_ASSUMED[kind]}: {count:,}."
            for kind, count in self._assumed.items()
            if count
        ]

    @cached_property
    def _marks_the_seen(self) -> bool:
        return any(self._fields.column(self._fields.file.format.watched))

    @cached_property
    def _named(self) -> str | None:
        file = self._fields.file
        member = PurePath(self._path.name if file.table.tab else file.name)
        if "likes" in (member.parent.name, self._path.parent.name) and member.stem == "films":
            return SEEN
        return file.format.unrated or of_name(member.stem) or of_name(file.table.tab)

    @cached_property
    def _usual(self) -> str:
        if self._marks_the_seen:
            return WATCHLIST
        if self._fields.rating_heading:
            return SEEN
        question = (
            f"{self._fields.file.name} has no column headed Rating, "
            "and does not say if its films were seen or are to be watched."
        )
        raise UnclearError(question, "kind", KINDS)
