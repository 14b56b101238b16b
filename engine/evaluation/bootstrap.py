"""Intervals and winners, from resampling the users."""

from collections.abc import Mapping

import torch
from torch import Tensor

from engine.evaluation.figures import EVERY_FIGURE
from engine.evaluation.report import EvaluationReport

RESAMPLES = 400
# Resampling fewer users than this gives intervals that are far too narrow.
_FEWEST_TO_RESAMPLE = 10
_ENDS = (0.025, 0.975)


class Bootstrap:
    """One person's ratings are not independent, so whole users are resampled, not ratings."""

    def __init__(self, users: int, resamples: int = RESAMPLES) -> None:
        shape = (resamples if users >= _FEWEST_TO_RESAMPLE else 0, users)
        draws = torch.randint(users, shape, generator=torch.Generator().manual_seed(0))
        resampled = torch.zeros(shape).scatter_add_(1, draws, torch.ones(shape))
        self.weights = torch.cat([torch.ones(1, users), resampled])
        """Samples by users: how often each counts. The first sample is the users as they are."""

    def ratio(self, above: Tensor, below: Tensor) -> Tensor:
        """Of two sums over the users, in each sample."""
        return (self.weights @ above.float()) / (self.weights @ below.float())

    def mean(self, values: Tensor) -> Tensor:
        """In each sample, over the users whose value is not NaN."""
        return self.ratio(values.nan_to_num(), ~values.isnan())

    def report(self, split: str, samples: Mapping[str, Mapping[str, Tensor]]) -> EvaluationReport:
        """`samples` is by name and figure. A figure that these users do not define is left out."""
        report = EvaluationReport.empty(split)
        contests: dict[str, dict[str, Tensor]] = {}
        for name, figures in samples.items():
            defined = {figure: values for figure, values in figures.items() if values[0].isfinite()}
            report.models[name] = {figure: float(values[0]) for figure, values in defined.items()}
            report.intervals[name] = {f: _interval(v) for f, v in defined.items() if len(v) > 1}
            for figure in report.intervals[name]:
                if EVERY_FIGURE[figure].is_contest:
                    contests.setdefault(figure, {})[name] = defined[figure]
        report.leaders.update({figure: _leaders(figure, of) for figure, of in contests.items()})
        return report


def _interval(samples: Tensor) -> list[float]:
    return list(samples.nanquantile(torch.tensor(_ENDS)).tolist())


def _leaders(figure: str, samples: Mapping[str, Tensor]) -> list[str]:
    """Gaps are taken within each resample, since a user who is hard is hard for every model."""
    sign = -1 if EVERY_FIGURE[figure].lower_is_better else 1
    order = sorted(samples, key=lambda name: -sign * float(samples[name][0]))
    best = samples[order[0]]
    return [name for name in order if _interval(sign * (best - samples[name]))[0] <= 0]
