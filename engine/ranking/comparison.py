"""How several models' lists agree, and how they moved."""

from collections.abc import Mapping, Sequence
from itertools import combinations


class Comparison:
    def __init__(
        self, lists: Mapping[str, Sequence[int]], earlier: "Comparison | None" = None
    ) -> None:
        """`lists` holds each model's movie ids, best first. Moves are measured from `earlier`."""
        self.ranks = {
            model: {movie_id: rank for rank, movie_id in enumerate(movie_ids, 1)}
            for model, movie_ids in lists.items()
        }
        self._earlier_ranks = earlier.ranks if earlier else {}

    def rank(self, model: str, movie_id: int) -> int | None:
        return self.ranks.get(model, {}).get(movie_id)

    def votes(self, movie_id: int) -> int:
        """How many lists hold the film."""
        return sum(movie_id in ranks for ranks in self.ranks.values())

    def is_new(self, model: str, movie_id: int) -> bool:
        return model in self._earlier_ranks and movie_id not in self._earlier_ranks[model]

    def places_risen(self, model: str, movie_id: int) -> int:
        now = self.ranks[model][movie_id]
        return self._earlier_ranks.get(model, {}).get(movie_id, now) - now

    def unanimous(self) -> int:
        """How many films are in every list."""
        first = next(iter(self.ranks.values()), {})
        return sum(self.votes(movie_id) == len(self.ranks) for movie_id in first)

    def overlaps(self) -> dict[tuple[str, str], int]:
        """How many films each pair of models shares."""
        return {
            (one, other): len(self.ranks[one].keys() & self.ranks[other].keys())
            for one, other in combinations(self.ranks, 2)
        }
