"""Whether a row without a rating is a film seen, or one to watch."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePath

from engine.errors import UnclearError
from engine.imports import cells
from engine.imports.files import File
from engine.imports.sources import SEEN, WATCHLIST
from engine.tables import column_name

KINDS = (SEEN, WATCHLIST)
# What a column such as Watched or Status may say, as `column_name` spells it. The first fit wins.
_STATUSES = (
    (SEEN, r"(re)?watched.*|seen.*"),
    (
        WATCHLIST,
        r"n|no|nope|0|false|(not|un|havent|havenot|didnt|never).*|(to|must|will)(watch|see|do).*",
    ),
    (WATCHLIST, r"later|pending|backlog|queued?|next|.*(watchlist|wish|want|plan).*"),
    (SEEN, r"y|x|yes.*|yep|true|saw.*|done|finished|completed?|(dis)?liked|loved"),
    (SEEN, r"dropped|abandoned|dnf|.*\d.*"),
)
_SIGNS = {**dict.fromkeys("✓✔✅☑👍", SEEN), **dict.fromkeys("✗✘❌☐⬜", WATCHLIST)}
_NAMES = {
    WATCHLIST: r"watch.?list|to.?watch|to.see|wish.?list|un(watched|seen)|not.(watched|seen)",
    SEEN: r"(?<!un)(?<!not.)(watched|\bseen)|^likes?\b",
}


def of_status(cell: str) -> str | None:
    word = column_name(cell)
    by_word = (kind for kind, pattern in _STATUSES if re.fullmatch(pattern, word))
    return _SIGNS.get(cell[:1]) or next(by_word, None)


def of_name(name: str) -> str | None:
    """What the name of a file or a tab says."""
    named = [kind for kind, pattern in _NAMES.items() if re.search(pattern, name.lower())]
    return named[0] if len(named) == 1 else None


def beside_statuses(file: File, statuses: Iterable[str]) -> str:
    """Where a column marks the films seen, an empty cell is one to watch."""
    for status in dict.fromkeys(statuses):
        if not (cells.is_blank(status) or of_status(status)):
            question = f"{file.name} marks films as {status[:30]!r}: seen, or to be watched?"
            raise UnclearError(question, "kind", KINDS)
    return WATCHLIST


def of_file(file: File, path: Path, needs_telling: bool) -> str:
    """`path` is what was imported, which may be a zip or folder around the file."""
    member = PurePath(path.name if file.table.tab else file.name)
    if kind := file.source.unrated or of_name(member.stem) or of_name(file.table.tab):
        return kind
    is_likes = "likes" in (member.parent.name, path.parent.name) and member.stem == "films"
    if is_likes or not needs_telling:
        return SEEN
    question = (
        f"{file.name} has no column headed Rating, "
        "and does not say if its films were seen or are to be watched."
    )
    raise UnclearError(question, "kind", KINDS)
