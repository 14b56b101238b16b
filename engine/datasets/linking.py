"""IMDb ids for a data set that gives none. Without them each film would be listed twice."""

import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.facts import fame_of
from engine.catalogue.titles import literal
from engine.core.storage import Arrays, unpack_lines

_NEARLY_THE_SAME = 80
_RENEWED_FROM = fame_of(1, 0)
_BEFORE_A_SUBTITLE = re.compile(".*(: | - )")


def linked_ids(
    own: Catalogue, imdb: Arrays, read_reference: Callable[[], Catalogue]
) -> NDArray[np.int64]:
    """The films' own ids, and for the others those of the best-known film of that title and year.

    The reference is a MovieLens release with ids, which knows how MovieLens spells its titles.
    """
    imdb_ids = own.imdb_ids.copy()
    if imdb_ids.all():
        return imdb_ids
    reference = read_reference()
    free = np.flatnonzero(~np.isin(imdb["imdb_ids"], imdb_ids))
    row_of = dict(zip(imdb["imdb_ids"][free].tolist(), free.tolist(), strict=True))
    namesakes = _by_title(imdb, reference)
    for position in np.flatnonzero(imdb_ids == 0).tolist():
        titles, year = own.titles_at(position), own.years.item(position)
        candidates = _of_the_same_number(own, position, reference) or [
            imdb_id for title in titles for imdb_id in namesakes.get(literal(title), ())
        ]
        rows = [row_of[imdb_id] for imdb_id in candidates if imdb_id in row_of]
        if rows := [row for row in rows if not year or abs(imdb["years"][row] - year) <= 1]:
            best = max(rows, key=lambda row: (imdb["is_film"][row], imdb["votes"][row]))
            imdb_ids[position] = imdb["imdb_ids"][best]
    return imdb_ids


def renewed_ids(own: Catalogue, imdb_ids: NDArray[np.int64], imdb: Arrays) -> NDArray[np.int64]:
    """IMDb merges entries, and a data set keeps the dead id. Its film would be listed twice.

    A rated film whose id IMDb no longer has takes that of the only film of its title and year,
    and shares it with any less rated copy in the data set.
    """
    is_dead = (imdb_ids > 0) & ~np.isin(imdb_ids, imdb["imdb_ids"]) & (own.fame >= _RENEWED_FROM)
    wanted = {(own.titles[at], own.years.item(at)): at for at in np.flatnonzero(is_dead).tolist()}
    heirs = defaultdict(list)
    for row, name in enumerate(
        zip(unpack_lines(imdb["titles"]), imdb["years"].tolist(), strict=True)
    ):
        if name in wanted and imdb["is_film"][row]:
            heirs[wanted[name]].append(imdb["imdb_ids"][row])
    imdb_ids = imdb_ids.copy()
    for position, (heir, *rivals) in heirs.items():
        holders = imdb_ids == heir
        is_lesser_copy = (own.years == own.years[position]) & (own.fame < own.fame[position])
        if not rivals and is_lesser_copy[holders].all():
            imdb_ids[position] = heir
    return imdb_ids


def _by_title(imdb: Arrays, reference: Catalogue) -> dict[str, list[int]]:
    namesakes = defaultdict(list)
    for column in ("titles", "original_titles"):
        for imdb_id, title in zip(
            imdb["imdb_ids"].tolist(), unpack_lines(imdb[column]), strict=True
        ):
            if title:
                namesakes[literal(title)].append(imdb_id)
    for position, imdb_id in enumerate(reference.imdb_ids.tolist()):
        for title in reference.titles_at(position):
            for name in {title, _BEFORE_A_SUBTITLE.sub("", title)}:
                namesakes[literal(name)].append(imdb_id)
    return namesakes


def _of_the_same_number(own: Catalogue, position: int, reference: Catalogue) -> list[int]:
    """Most releases number their films alike, but respell them."""
    movie_id, year = own.movie_ids.item(position), own.years.item(position)
    if movie_id not in reference:
        return []
    at = reference.position(movie_id)
    likeness = fuzz.token_set_ratio(own.titles[position], reference.titles[at])
    is_same = year and reference.years[at] == year and likeness >= _NEARLY_THE_SAME
    return [reference.imdb_ids.item(at)] if is_same else []
