"""The report on the latest ratings, by models that trained on the earlier ones alone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import torch

from engine.catalogue.catalogue import Catalogue
from engine.core.errors import DatasetError
from engine.core.progress import OnProgress, ignore_progress, within
from engine.evaluation.hidden_ratings import train_and_measure
from engine.evaluation.report import EvaluationReport
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import Holdout
from engine.interactions.items import ItemMap
from engine.interactions.ratings import Interactions
from engine.interactions.split import rows_of
from engine.models.content.placement import Placement
from engine.models.devices import CPU
from engine.models.ensemble import Ensemble
from engine.models.settings import Settings
from engine.recommender import Recommender
from engine.reports.lists import evaluate_found

_EARLIER_SHARE, _MOST_MEASURED_USERS = 0.8, 1000
_OTHER_SPLITS = "`movierec evaluate` measures it without times."


@dataclass(frozen=True)
class TimeSplit:
    """One day divides everybody's ratings. Those without a time are on neither side."""

    first_day: date
    last_day: date
    """Both are of the later ratings."""
    training: CSRInteractions
    """Every earlier rating."""
    earlier: CSRInteractions
    later: CSRInteractions
    """Both hold the measured users, who rated on both sides."""

    @classmethod
    def of(cls, ratings: Interactions, items: ItemMap, seed: int) -> TimeSplit:
        assert ratings.days is not None
        by_day = np.bincount(ratings.days)
        by_day[0] = 0
        if not by_day.any():
            raise DatasetError(
                "This data set's ratings have no times, so it cannot be split by time. "
                f"{_OTHER_SPLITS}"
            )
        cut = int(by_day.cumsum().searchsorted(_EARLIER_SHARE * by_day.sum(), "right"))
        first_day, last_day = (date(1970, 1, 1) + timedelta(day) for day in (cut, len(by_day) - 1))
        rows, is_later = rows_of(ratings, items), ratings.days >= cut
        earlier = rows.keep(torch.from_numpy(~is_later & (ratings.days > 0)))
        later = rows.keep(torch.from_numpy(is_later))
        users = ((earlier.sizes > 0) & (later.sizes > 0)).nonzero().squeeze(1)
        if not len(users):
            raise DatasetError(
                f"Nobody in this data set rated both before and from {first_day}, where its latest "
                f"fifth begins, so it cannot be split by time. {_OTHER_SPLITS}"
            )
        order = torch.randperm(len(users), generator=torch.Generator().manual_seed(seed))
        users = users[order < _MOST_MEASURED_USERS]
        # Leaving out the users who came later moves no entry.
        training = replace(earlier, offsets=earlier.offsets.unique_consecutive())
        return cls(first_day, last_day, training, earlier.select(users), later.select(users))

    def to(self, device: torch.device) -> TimeSplit:
        parts = (self.training, self.earlier, self.later)
        return TimeSplit(self.first_day, self.last_day, *(rows.to(device) for rows in parts))


def evaluate_later_ratings(
    catalogue: Catalogue,
    split: TimeSplit,
    settings: Settings,
    serve: Callable[[Ensemble, Placement], Recommender],
    on_progress: OnProgress = ignore_progress,
) -> EvaluationReport:
    """The usual figures for each model, and `found` for the lists that `serve` makes of them."""
    earlier, later = split.earlier, split.later
    words = (
        f"{len(later.stars):,} ratings from {split.first_day} to {split.last_day} by "
        f"{len(later):,} users who had rated before, predicted by models that trained on the "
        f"{len(split.training.stars):,} earlier ratings."
    )
    holdout, training = Holdout(earlier, later, earlier), within(on_progress, 0, 0.85)
    report, ensemble, placement = train_and_measure(
        words, catalogue, split.training, holdout, settings, training
    )
    found = evaluate_found(
        serve(ensemble, placement),
        ensemble,
        earlier.to(CPU),
        later.to(CPU),
        split.last_day.year,
        within(on_progress, 0.85, 1),
    )
    report.models.update(found.models)
    report.intervals.update(found.intervals)
    report.leaders.update(found.leaders)
    return report
