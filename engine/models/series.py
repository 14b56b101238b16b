"""Which films are parts of one series: their titles begin alike and one audience watches both."""

import re
from collections import defaultdict
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.titles import ARTICLES, words_of
from engine.models.vocabulary import ItemVocabulary

_END_OF_NAME = re.compile(
    r":| - |,? (and the|part|vol\.?|volume|episode|chapter) "
    r"|(?<=\S) ([2-9]|I{2,3}|IV|VI*|I?X)\b|[²³]",
    re.IGNORECASE,
)
# The least cosine between audiences, where the titles share a whole name and only its first word.
_SAME_NAME, _SAME_START, _SAME_WORD = 0.1, 0.35, 0.6
_DISTINCTIVE = 8
_OUTGROWN = 4


@dataclass(frozen=True)
class Series:
    first_parts: Tensor
    """For each column, the column of the film that began its series: its own, for most."""

    @classmethod
    def find(cls, catalogue: Catalogue, columns: ItemVocabulary, audiences: Tensor) -> "Series":
        films, counts = columns.films, columns.own_counts.tolist()
        years = catalogue.years[films.cpu().numpy()].tolist()
        titles = [catalogue.titles[position] for position in films.tolist()]
        genres = torch.from_numpy(catalogue.genre_flags)[films.cpu()].float()
        names = [_name(title) for title in titles]
        by_first_word = defaultdict(list)
        for column in sorted(range(len(names)), key=years.__getitem__):
            if names[column]:
                by_first_word[names[column][0]].append(column)

        first_parts, unit = list(range(len(audiences))), normalize(audiences, dim=1).cpu()
        for group in (group for group in by_first_word.values() if len(group) > 1):
            akin = genres[group] @ genres[group].T > 0
            cosines = (unit[group] @ unit[group].T * akin).tril(-1)
            for later, earlier in (cosines > _SAME_NAME).nonzero().tolist():
                old, new = group[earlier], group[later]
                needed = _needed_cosine(names[old], names[new], len(group))
                # The same title again is a remake, and a sequel seldom dwarfs its first part.
                plausible = titles[old] != titles[new] and counts[new] <= _OUTGROWN * counts[old]
                if first_parts[new] == new and plausible and cosines[later, earlier] > needed:
                    first_parts[new] = first_parts[old]
        return cls(torch.tensor(first_parts, device=audiences.device))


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
