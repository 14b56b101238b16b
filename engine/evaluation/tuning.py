"""Comparing settings of one model on the validation users. The test users take no part."""

import copy
from collections.abc import Mapping

from engine.catalogue.catalogue import Catalogue
from engine.core.progress import OnProgress, Progress, ignore_progress
from engine.evaluation.predictions import predict
from engine.evaluation.report import EvaluationReport
from engine.evaluation.scoreboard import Scoreboard
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import hide_half
from engine.models.baselines import MeanBaselines
from engine.models.content.placement import Placement
from engine.models.ensemble import Ensemble
from engine.models.settings import Settings
from engine.training.history import TrainingHistory
from engine.training.trainer import Trainer


def compare_settings(
    catalogue: Catalogue,
    by_position: CSRInteractions,
    model: str,
    candidates: Mapping[str, Settings],
    on_progress: OnProgress = ignore_progress,
) -> EvaluationReport:
    """A report by the names of the candidates, which must share a seed and so a split."""
    on_progress(Progress("Reading the ratings", 0))
    trainer = Trainer(catalogue, by_position, next(iter(candidates.values())))
    training, validation = map(
        by_position.select, (trainer.split.training, trainer.split.validation)
    )
    means, holdout = MeanBaselines(training, len(catalogue)), hide_half(validation)
    outcomes, seconds = {}, {}
    shared: tuple[Ensemble, Placement] | None = None
    for place, (name, settings) in enumerate(candidates.items()):

        def on_step(done: float, name: str = name, place: int = place) -> None:
            on_progress(Progress(f"Training {model} with {name}", (place + done) / len(candidates)))

        trainer.settings, trainer.history = settings, TrainingHistory()
        # The other models start from MF, and films are placed by it, so their candidates share one.
        if model == "mf" or not shared:
            mf = trainer.add("mf", None, on_step if model == "mf" else lambda done: None)
            shared = mf, trainer.place(mf)
        ensemble, placement = copy.deepcopy(shared[0]), shared[1]
        if model != "mf":
            trainer.add(model, ensemble, on_step)
        outcomes[name] = predict(ensemble, placement, means, holdout)[model]
        seconds[name] = trainer.history.seconds[model]
    split = (
        f"{len(validation):,} validation users, each with half of their ratings shown to models "
        f"that trained on {len(training):,} other users."
    )
    report = Scoreboard(holdout.hidden, len(catalogue)).report(split, outcomes)
    for name, figures in report.models.items():
        figures["training_seconds"] = seconds[name]
    return report
