"""The product's rows in the forms that the peers take."""

import numpy as np
import pandas as pd
import scipy.sparse

from engine.core.stars import LIKED
from engine.interactions.csr import CSRInteractions


def likes_of(rows: CSRInteractions) -> CSRInteractions:
    """Every like, as the one value that the peers know."""
    liked = rows.keep(rows.stars >= LIKED)
    return CSRInteractions.of_ratings(liked.offsets, liked.columns, liked.stars.clamp(max=LIKED))


def as_matrix(rows: CSRInteractions, width: int) -> scipy.sparse.csr_matrix:
    """A 1 for each entry."""
    parts = (np.ones(len(rows.columns), np.float32), rows.columns.numpy(), rows.offsets.numpy())
    return scipy.sparse.csr_matrix(parts, (len(rows), width), copy=True)


def as_frame(rows: CSRInteractions) -> pd.DataFrame:
    columns = {"user_id": rows.owners, "item_id": rows.columns.long(), "rating": rows.stars}
    return pd.DataFrame({name: values.numpy() for name, values in columns.items()})


def as_cornac(rows: CSRInteractions, width: int):
    from cornac.data import Dataset

    users, films = ({index: index for index in range(count)} for count in (len(rows), width))
    triples = (rows.owners.numpy(), rows.columns.long().numpy(), np.ones(len(rows.columns)))
    return Dataset(len(rows), width, users, films, triples, seed=0)
