"""Plainly named kinds of film to pick from, each shown by three that stand for it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from torch.nn.functional import normalize

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Mask
from engine.models.content.placement import Placement
from engine.ranking.fold_in import Floats
from engine.ranking.ranker import best_first
from engine.ranking.results import TasteGroup

_FILMS_SHOWN, _BEST_KNOWN = 3, 40
_FAME = 0.3
_CLASSICS_END = 1965
_SHOWN_ORDER = (
    *("Action and adventure", "Comedy", "Drama", "Crime and thrillers"),
    *("Science fiction and fantasy", "Horror", "Romance", "Children's"),
    *("Anime", "Documentary", "Classics", "World cinema"),
)


class TasteGroups:
    def __init__(self, catalogue: Catalogue, placement: Placement, popularity: Floats) -> None:
        self._catalogue = catalogue
        self._placement = placement
        self._popularity = popularity

    @cached_property
    def of_film(self) -> np.ndarray[tuple[int], np.dtype[np.int8]]:
        """By position, the group's place in the order shown, or -1. No film is in two."""
        groups = np.full(len(self._catalogue), -1, np.int8)
        for name, members in self._definitions():
            groups[members & (groups < 0)] = _SHOWN_ORDER.index(name)
        return groups

    def among(self, allowed: Mask) -> list[TasteGroup]:
        """Those that the catalogue has enough well-known films for."""
        allowed = allowed & (self._placement.trust.cpu().numpy() > 0.5)
        groups = (self._group(name, allowed) for name in _SHOWN_ORDER)
        return [group for group in groups if len(group.films) == _FILMS_SHOWN]

    def _group(self, name: str, allowed: Mask) -> TasteGroup:
        """Of its best-known films, those nearest to the group's own audience."""
        members = allowed & (self.of_film == _SHOWN_ORDER.index(name))
        known = list(islice(best_first(self._popularity, members), _BEST_KNOWN))
        audiences = normalize(self._placement.audiences[known], dim=1).cpu()
        typical = (audiences @ normalize(audiences.sum(0), dim=0)).numpy()
        quality = self._placement.means[known].cpu().numpy()
        order = np.argsort(-(typical + _FAME * (self._popularity[known] + quality)))
        first_parts = self._placement.first_parts[known].tolist()
        # First parts come before any sequel.
        order = order[np.argsort([first_parts[at] != known[at] for at in order], kind="stable")]
        films = tuple(self._catalogue.film_at(known[at]) for at in order[:_FILMS_SHOWN])
        shared = (
            [g for g in films[0].genres if all(g in film.genres for film in films)] if films else []
        )
        return TasteGroup(name, films, tuple(shared))

    def _definitions(self) -> Iterator[tuple[str, Mask]]:
        """The narrowest first, since a film goes to the first that it fits."""
        catalogue, genre = self._catalogue, self._catalogue.in_genres

        def language(name: str) -> Mask:
            languages = catalogue.facts["languages"]
            return languages.films_with(
                at for at, each in enumerate(languages.names) if each == name
            )

        has_language = catalogue.facts["languages"].sizes > 0
        is_foreign = has_language & ~language("English")
        yield "Anime", genre("Animation") & language("Japanese") & is_foreign
        yield "Documentary", genre("Documentary")
        yield "Children's", genre("Children") | (genre("Animation") & genre("Adventure"))
        yield "World cinema", is_foreign
        yield "Classics", (catalogue.years > 0) & (catalogue.years <= _CLASSICS_END)
        yield "Horror", genre("Horror") & ~genre("Action", "Crime")
        yield "Romance", genre("Romance") & ~genre("Action", "Adventure", "Sci-Fi", "War")
        yield "Science fiction and fantasy", genre("Sci-Fi", "Fantasy") & ~genre("Comedy")
        yield "Comedy", genre("Comedy") & ~genre("Drama", "Crime", "Action")
        yield "Action and adventure", genre("Action", "Adventure") & ~genre("Drama")
        yield "Crime and thrillers", genre("Crime", "Thriller", "Mystery")
        yield "Drama", genre("Drama")
