"""The tags on which a release's people agree. One person's tags are mostly notes to themselves."""

import io
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.titles import words_of
from engine.sources.movielens.files import SourceFile
from engine.tabular.cells import whole_number
from engine.tabular.files import check_size

LIMIT = 500_000_000
"""Bytes, unpacked. ml-32m has 80 MB of tags."""
FEWEST_PEOPLE = 2
"""Who gave a film the tag. One will do for a tag in common use."""
_COMMON_USE, _COMMON_SHARE = 3, 0.01
"""The fewest people, and the least share of those who tag, that put a tag in common use."""
MOST_KEPT = 40
_LONGEST = 60


def agreed_tags(
    file: SourceFile | None, split: Callable[[Iterable[str]], Iterable[list[str]]]
) -> dict[int, tuple[str, ...]]:
    """By movie id, those that the most people gave first."""
    if file is None:
        return {}
    check_size(file.name, file.size, LIMIT)
    users, films, typed = codes = [dict[str, int]() for _ in range(3)]
    given = array("i")
    with io.TextIOWrapper(file.open(), "utf-8", "replace", newline="") as lines:
        for cells in split(lines):
            if len(cells) >= len(codes) and len(cells[2]) <= _LONGEST:
                given.append(users.setdefault(cells[0], len(users)))
                given.append(films.setdefault(cells[1], len(films)))
                given.append(typed.setdefault(cells[2], len(typed)))
    user, film, spelling = np.array(given, np.int64).reshape(-1, len(codes)).T
    names, tag_of = _unify(list(typed), np.bincount(spelling).tolist())
    tag = np.array(tag_of, np.int64)[spelling]
    pairs, pair = np.unique(film * len(names) + tag, return_inverse=True)

    def people_in(groups: NDArray[np.int64]) -> NDArray[np.intp]:
        return np.bincount(np.unique(groups * len(users) + user) // len(users))

    people = people_in(pair)
    is_common = people_in(tag) >= max(_COMMON_USE, _COMMON_SHARE * len(users))
    agreed = np.flatnonzero((people >= FEWEST_PEOPLE) | is_common[pairs % len(names)])
    movie_ids, tags = list(map(whole_number, films)), defaultdict(list)
    for cell in pairs[agreed[np.argsort(-people[agreed], kind="stable")]].tolist():
        movie_id, name = movie_ids[cell // len(names)], names[cell % len(names)]
        if name and movie_id is not None:
            tags[movie_id].append(name)
    return {movie_id: tuple(each[:MOST_KEPT]) for movie_id, each in tags.items()}


def _unify(spellings: list[str], uses: list[int]) -> tuple[list[str], list[int]]:
    """Slow-burn is slow burn. Gives each tag's commonest spelling, and each spelling's tag."""
    tags: dict[str, int] = {}
    tag_of, tallies = [], defaultdict[int, Counter[str]](Counter)
    for spelling, count in zip(spellings, uses, strict=True):
        tag_of.append(tags.setdefault("".join(words_of(spelling)), len(tags)))
        tallies[tag_of[-1]][" ".join(spelling.lower().split())] += count
    return [tally.most_common(1)[0][0] for tally in tallies.values()], tag_of
