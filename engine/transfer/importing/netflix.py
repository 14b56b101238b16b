"""Netflix gives no years, ids or types, and logs every press of Play."""

import re
from collections import Counter, defaultdict

from engine.tabular.cells import number
from engine.tabular.dates import read_dates
from engine.transfer.importing.lines import MAYBE, Line

_SEASON = (
    "season|series|saison|staffel|temporada|stagione|seizoen|sezon|säsong|sæson|sesong|kausi|řada"
    "|évad|сезон|シーズン|시즌|miniserie|minissérie|mini-série|miniserial"
)
_EPISODE = "episode|épisode|episodio|episódio|folge|aflevering|odcinek|avsnitt|серия"
_SURELY_AN_EPISODE = re.compile(
    rf":[^:]*(?<!\w)({_SEASON})(?![^\W\d])[^:]*:|[:(]\s*({_EPISODE}) \d+\)?$|第\s*\d+\s*季",
    re.IGNORECASE,
)
_PARTS = re.compile(r"\s?:\s")
_SHORT_DATE = re.compile(r"\d\d?/\d\d?/\d\d")
_FEATURE_MINUTES = 40
"""The least that counts as a viewing: the shortest length of a feature film."""
_OPENING_MINUTES = 5


def is_history(name: str, lines: list[Line]) -> bool:
    """Whether a table of Title and Date is Netflix's, and not a list that someone typed."""
    return bool(
        re.search("netflix.*history|viewing.?history", name.lower())
        or any(_SURELY_AN_EPISODE.search(line["title"]) for line in lines)
        or (lines and all(_SHORT_DATE.fullmatch(line["date"]) for line in lines))
    )


def mark_episodes(lines: list[Line]) -> None:
    """`Show: Season 1: Pilot` is sure. `Show: Pilot` could as well be a film with a subtitle."""
    parts = {line["title"]: _PARTS.split(line["title"]) for line in lines}
    shows = Counter(each[0] for each in parts.values() if len(each) > 1)
    for line in lines:
        show, *rest = parts[line["title"]]
        if _SURELY_AN_EPISODE.search(line["title"]) or line["title"].startswith(":"):
            line.cells["type"] = "episode"
        elif len(rest) > 1 or (rest and shows[show] > 1):
            line.cells["type"] = MAYBE


def join_sittings(lines: list[Line]) -> None:
    """A film that was paused and taken up again is one viewing, dated by its last sitting."""
    for line in lines:
        if line["supplementalvideotype"]:
            line.left_out = "trailers and previews"
    played = [line for line in lines if not line.left_out]
    mark_episodes(played)
    starts = read_dates(line["starttime"] for line in played).by_text
    viewings: dict[str, list[list[Line]]] = defaultdict(list)
    for line in sorted(played, key=lambda line: str(starts.get(line["starttime"]))):
        if line["type"] == "episode":
            continue
        earlier = viewings[line["title"]]
        resumes = _minutes(line["bookmark"]) - _minutes(line["duration"]) > _OPENING_MINUTES
        if earlier and (resumes or _day(earlier[-1][-1]) == _day(line)):
            earlier[-1].append(line)
        else:
            earlier.append([line])
    for sittings in (each for of_a_film in viewings.values() for each in of_a_film):
        lengths = [_minutes(line["duration"]) for line in sittings]
        if sum(lengths) < _FEATURE_MINUTES:
            for line in sittings:
                line.left_out = f"plays of under {_FEATURE_MINUTES} minutes"
            continue
        # A glance at it weeks later does not move the day.
        last = max(range(len(sittings)), key=lambda at: (lengths[at] > _OPENING_MINUTES, at))
        for line in sittings[:last] + sittings[last + 1 :]:
            line.left_out = "further sittings of one viewing"


def read_thumbs(lines: list[Line]) -> None:
    """Stars are a rating. A thumb is none, but says that the film was seen."""
    for line in lines:
        if (number(line["starvalue"]) or 0) <= 0:
            line.cells.pop("starvalue", None)
            if (number(line["thumbsvalue"]) or 0) <= 0:
                line.left_out = "ratings that were withdrawn or say Not interested"


def _day(line: Line) -> list[str]:
    return line["starttime"].replace("T", " ").split()[:1]


def _minutes(clock: str) -> float:
    if (days := number(clock)) is not None:  # as a spreadsheet keeps a time
        return days * 24 * 60
    parts = [number(part) or 0 for part in re.findall(r"\d+", clock)]
    return sum(part * unit for part, unit in zip(parts, (60, 1, 1 / 60), strict=False))
