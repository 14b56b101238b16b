"""Which films are parts of one series: by the facts or, where those are silent, by the titles."""

import re
from collections import defaultdict
from collections.abc import Iterator

import torch
from torch import Tensor

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.titles import ARTICLES, words_of

_END_OF_NAME = re.compile(
    r":| - |,? (and the|part|vol\.?|volume|episode|chapter) "
    r"|(?<=\S) ([2-9]|I{2,3}|IV|VI*|I?X)\b|[²³]",
    re.IGNORECASE,
)
# The least cosine between audiences, where the titles share a whole name and only its first word.
_SAME_NAME, _SAME_START, _SAME_WORD = 0.1, 0.35, 0.6
_DISTINCTIVE = 8
_OUTGROWN = 4
_FORGOTTEN = 4.0


def find_first_parts(
    catalogue: Catalogue, films: Tensor, counts: Tensor, audiences: Tensor
) -> Tensor:
    """By position, the film that began each one's series. The other arguments are by column."""
    first_parts = torch.arange(len(catalogue))
    first_parts[films] = films[_by_titles(catalogue, films, counts.tolist(), audiences)]
    for parts in _by_facts(catalogue):
        first_parts[parts] = parts[0]
    return first_parts[first_parts]


def _by_facts(catalogue: Catalogue) -> Iterator[list[int]]:
    """Each series in order, the smallest last: Iron Man 2 follows Iron Man, not all of Marvel."""
    series, members = catalogue.facts["series"], defaultdict(list)
    for position, name in zip(series.owners.tolist(), series.values.tolist(), strict=True):
        if catalogue.years[position] and catalogue.is_film[position]:
            members[name].append(position)
    for parts in sorted(members.values(), key=len, reverse=True):
        # A forgotten short or pilot is not what anyone must see first.
        known = catalogue.fame[parts].max() - _FORGOTTEN
        parts = [part for part in parts if catalogue.fame[part] >= known]
        if len(parts) > 1:
            yield sorted(parts, key=lambda part: (catalogue.years[part], catalogue.imdb_ids[part]))


def _by_titles(
    catalogue: Catalogue, films: Tensor, counts: list[float], audiences: Tensor
) -> list[int]:
    """By column. Their titles begin alike, and one audience watches both."""
    years = catalogue.years[films.numpy()].tolist()
    titles = [catalogue.titles[position] for position in films.tolist()]
    genres = torch.from_numpy(catalogue.genre_flags)[films].float()
    names = [_name(title) for title in titles]
    by_first_word = defaultdict(list)
    for column in sorted(range(len(names)), key=years.__getitem__):
        if names[column]:
            by_first_word[names[column][0]].append(column)
    first_parts = list(range(len(films)))
    for group in (group for group in by_first_word.values() if len(group) > 1):
        akin = genres[group] @ genres[group].T > 0
        cosines = (audiences[group] @ audiences[group].T * akin).tril(-1)
        for later, earlier in (cosines > _SAME_NAME).nonzero().tolist():
            old, new = group[earlier], group[later]
            needed = _needed_cosine(names[old], names[new], len(group))
            # The same title again is a remake, and a sequel seldom dwarfs its first part.
            plausible = titles[old] != titles[new] and counts[new] <= _OUTGROWN * counts[old]
            if first_parts[new] == new and plausible and cosines[later, earlier] > needed:
                first_parts[new] = first_parts[old]
    return first_parts


def _name(title: str) -> tuple[str, ...]:
    """The words before any number or subtitle, in the singular: Aliens follows Alien."""
    words = words_of(_END_OF_NAME.split(title)[0])
    return tuple(word.removesuffix("s") for word in words if word not in ARTICLES)


def _needed_cosine(earlier: tuple[str, ...], later: tuple[str, ...], namesakes: int) -> float:
    if earlier == later:
        return _SAME_NAME
    if later[: len(earlier)] == earlier:
        # Many unrelated titles begin with "It" or "Dead".
        return _SAME_START if len(earlier) > 1 or namesakes <= 2 * _DISTINCTIVE else _SAME_WORD
    return _SAME_WORD if namesakes <= _DISTINCTIVE else 1
