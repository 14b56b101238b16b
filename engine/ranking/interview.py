"""Which film to ask a newcomer about next."""

import numpy as np

from engine.catalogue.filters import Mask
from engine.ranking.fold_in import Floats, FoldedPerson

_NEW_EVERY = 6


def choose_question(
    person: FoldedPerson,
    viewings: Floats,
    allowed: Mask,
    pools: list[Mask],
    is_new: Mask,
    turn: int,
) -> int:
    """The most telling film. Every other turn goes to one of the picked groups, which are the
    `pools`, and some to a new film: there, the one that the person has most likely seen."""
    pool = None
    if turn % _NEW_EVERY == _NEW_EVERY - 1:
        pool = is_new
    elif pools and turn % 2 == 0:
        pool = pools[turn // 2 % len(pools)]
    if pool is not None and (pool & allowed).any():
        return int(np.where(pool & allowed, viewings, -1).argmax())
    values = person.ensemble.clusters.question_values(person.row).cpu().numpy()
    # Past the films that the clusters know, the likeliest to have been seen come first.
    worth = -1 / (1 + viewings)
    worth[person.placement.films[: len(values)].cpu().numpy()] = values
    return int(np.where(allowed, worth, -2).argmax())
