"""The report on hidden ratings of users that the models know. It trains models of its own."""

import torch

from engine.catalogue.catalogue import Catalogue
from engine.core.progress import OnProgress, ignore_progress
from engine.evaluation.held_out import measure
from engine.evaluation.report import EvaluationReport
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import Holdout
from engine.models.baselines import MeanBaselines
from engine.models.content.placement import Placement
from engine.models.ensemble import Ensemble
from engine.models.settings import Settings
from engine.training.stages import REFIT, REPORT, Stages
from engine.training.trainer import Trainer

_HIDDEN_SHARE = 0.2
_MOST_MEASURED_USERS = 10_000


def split_ratings(
    by_position: CSRInteractions, seed: int
) -> tuple[CSRInteractions, CSRInteractions]:
    """Training rows and hidden ones: a random fifth of the ratings of all users, or a sample's."""
    generator = torch.Generator().manual_seed(seed)
    measured = torch.randperm(len(by_position), generator=generator) < _MOST_MEASURED_USERS
    entries = measured.repeat_interleave(by_position.sizes.cpu()).nonzero().squeeze(1)
    count = max(1, round(_HIDDEN_SHARE * len(entries)))
    hidden = torch.zeros(len(by_position.columns), dtype=torch.bool)
    hidden[entries[torch.randperm(len(entries), generator=generator)[:count]]] = True
    hidden = hidden.to(by_position.device)
    return by_position.keep(~hidden), by_position.keep(hidden)


def evaluate_hidden_ratings(
    catalogue: Catalogue,
    training: CSRInteractions,
    hidden: CSRInteractions,
    settings: Settings,
    on_progress: OnProgress = ignore_progress,
) -> EvaluationReport:
    """Both rows hold the same users, by catalogue position, on the device to train on."""
    measured = hidden.sizes.nonzero().squeeze(1)
    shown = training.select(measured)
    split = (
        f"{len(hidden.stars):,} hidden ratings of {len(measured):,} users, predicted by models "
        f"that trained on the other {len(training.stars):,} ratings."
    )
    holdout = Holdout(shown, hidden.select(measured), shown)
    return train_and_measure(split, catalogue, training, holdout, settings, on_progress)[0]


def train_and_measure(
    split: str,
    catalogue: Catalogue,
    training: CSRInteractions,
    holdout: Holdout,
    settings: Settings,
    on_progress: OnProgress,
) -> tuple[EvaluationReport, Ensemble, Placement]:
    """The models learn from all of `training`, and are kept nowhere."""
    trainer, stages = Trainer(catalogue, training, settings), Stages(on_progress)
    ensemble = trainer.train_all(stages=stages)
    trainer.refit(ensemble, stages.begin(REFIT))
    stages.begin(REPORT)
    means, placement = MeanBaselines(training, len(catalogue)), trainer.place(ensemble)
    report = measure(split, ensemble, placement, trainer.history, means, holdout)
    return report, ensemble, placement
