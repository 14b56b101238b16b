"""The parts of a wish that only rank: moods, likeness and surprise."""

from datetime import date

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.filters import Filters
from engine.ranking.fold_in import Floats
from engine.ranking.similar import Likeness

# A film that fits the mood beats one that does not, unless the person is 400 times as keen on that.
_MOOD = 6.0
_TASTE_BESIDE_LIKENESS = 0.4
_SURPRISE, _SURPRISE_QUALITY = 1.0, 1.5


def wished(
    scores: Floats, stars: Floats, filters: Filters, catalogue: Catalogue, likeness: Likeness
) -> Floats:
    if filters.like:
        alike = likeness.to_all(catalogue.positions(filters.like).tolist())
        scores = _TASTE_BESIDE_LIKENESS * scores + Likeness.SCALE * alike
    if (mood := filters.mood(catalogue)) is not None:
        scores = scores + _MOOD * mood
    if filters.surprise:
        # Gumbel noise draws films by their chances. It holds for a day, so the list stays still.
        uniform = np.random.default_rng(date.today().toordinal()).random(len(scores), np.float32)
        scores = (
            scores - _SURPRISE * np.log(-np.log(uniform + 1e-9) + 1e-9) + _SURPRISE_QUALITY * stars
        )
    return scores
