"""The report on users that the models never saw."""

from dataclasses import replace

from engine.evaluation import curves
from engine.evaluation.predictions import predict
from engine.evaluation.report import Curve, EvaluationReport
from engine.evaluation.scoreboard import Scoreboard
from engine.interactions.holdout import Holdout, hide_half
from engine.models.baselines import MeanBaselines
from engine.models.content.placement import Placement
from engine.models.ensemble import Ensemble, members_of
from engine.models.names import MODELS
from engine.training.history import TrainingHistory
from engine.training.stages import OnStep
from engine.training.trainer import Trainer

_COLD_START, _COLD_START_USERS = (1, 3, 10, 30), 300


def evaluate_held_out(
    trainer: Trainer, ensemble: Ensemble, placement: Placement, on_step: OnStep
) -> EvaluationReport:
    test, training = map(trainer.by_position.select, (trainer.split.test, trainer.split.training))
    split = (
        f"{len(test):,} held-out users, each with half of their ratings shown to models that "
        f"trained on {len(training):,} other users."
    )
    films = len(trainer.catalogue)
    means, few = MeanBaselines(training, films), next(test.batches(_COLD_START_USERS))
    # These all hide the same ratings, and show more and more of the others.
    whole = hide_half(few)
    starts = [hide_half(few, most) for most in _COLD_START if most < whole.shown.sizes.max()]
    quick = Scoreboard(whole.hidden, films, resamples=0)
    reports: list[EvaluationReport] = []
    for holdout in (*starts, whole):
        reports.append(quick.report(split, predict(ensemble, placement, means, holdout)))
        on_step(len(reports) / (len(starts) + 4))
    report = measure(split, ensemble, placement, trainer.history, means, hide_half(test))
    return replace(report, cold_start=_cold_start([*starts, whole], reports))


def measure(
    split: str,
    ensemble: Ensemble,
    placement: Placement,
    history: TrainingHistory,
    means: MeanBaselines,
    holdout: Holdout,
) -> EvaluationReport:
    """Every model and baseline in one holdout, whose rows are by catalogue position."""
    outcomes = predict(ensemble, placement, means, holdout)
    report = Scoreboard(holdout.hidden, len(placement.places)).report(split, outcomes)
    stars = holdout.hidden.stars.cpu()
    shown = holdout.shown.sizes[holdout.hidden.owners].cpu()
    for name, outcome in outcomes.items():
        if outcome.guesses is not None:
            report.precision_recall[name] = curves.precision_recall(outcome.guesses, stars)
            report.score_distributions[name] = curves.distribution(outcome.guesses, stars)
            report.auc_by_ratings[name] = curves.auc_by_ratings(outcome.guesses, stars, shown)
    for name in MODELS:
        members = [member for member in members_of(name) if member in history.seconds]
        if members:
            report.models[name]["training_seconds"] = sum(history.seconds[m] for m in members)
            report.devices[name] = "+".join(dict.fromkeys(history.devices[m] for m in members))
    return report


def _cold_start(holdouts: list[Holdout], reports: list[EvaluationReport]) -> dict[str, Curve]:
    shown = [float(holdout.shown.sizes.float().mean()) for holdout in holdouts]
    return {
        name: {"shown": shown}
        | {
            figure: [report.models[name][figure] for report in reports]
            for figure in ("ndcg_at_10", "rmse")
            if figure in figures
        }
        for name, figures in reports[-1].models.items()
    }
