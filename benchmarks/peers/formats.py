"""The product's rows in the forms that the peers take."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import scipy.sparse

from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions

WEIGHINGS = {"likes": lambda stars: stars >= LIKED, "every rating": lambda stars: stars / LIKED}
"""A peer learns from, and is shown, the likes alone or every rating weighted by its stars."""


def likes_of(rows: CSRInteractions) -> CSRInteractions:
    """Every like, as the one value that the peers know."""
    liked = rows.keep(rows.stars >= LIKED)
    return CSRInteractions.of_ratings(liked.offsets, liked.columns, liked.stars.clamp(max=LIKED))


def as_matrix(
    rows: CSRInteractions, width: int, weigh: Callable = np.ones_like
) -> scipy.sparse.csr_matrix:
    parts = (rows.stars.numpy(), rows.columns.numpy(), rows.offsets.numpy())
    return weighed(scipy.sparse.csr_matrix(parts, (len(rows), width)), weigh)


def weighed(stars: scipy.sparse.csr_matrix, weigh: Callable) -> scipy.sparse.csr_matrix:
    weights = stars.copy()
    weights.data = weigh(weights.data).astype(np.float32)
    weights.eliminate_zeros()
    return weights


def as_frame(rows: CSRInteractions) -> pd.DataFrame:
    columns = {"user_id": rows.owners, "item_id": rows.columns.long(), "rating": rows.stars}
    return pd.DataFrame({name: values.numpy() for name, values in columns.items()})


def as_cornac(rows: CSRInteractions, width: int):
    from cornac.data import Dataset

    users, films = ({index: index for index in range(count)} for count in (len(rows), width))
    triples = (rows.owners.numpy(), rows.columns.long().numpy(), np.ones(len(rows.columns)))
    return Dataset(len(rows), width, users, films, triples, seed=0)
