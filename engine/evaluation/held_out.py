"""The report on users that the models never saw."""

from collections import defaultdict

from engine.evaluation.baselines import MeanBaselines
from engine.evaluation.outcomes import predict
from engine.evaluation.report import Report, Series
from engine.evaluation.scoreboard import Scoreboard
from engine.models.ensemble import Ensemble, members_of
from engine.models.names import MODELS
from engine.models.rows import Rows
from engine.models.situations import Situation, hide_half
from engine.training.history import History
from engine.training.trainer import OnStep, Trainer

_COLD_START = (1, 3, 10, 30)


def evaluate_held_out(trainer: Trainer, ensemble: Ensemble, on_step: OnStep) -> Report:
    test, training = map(trainer.by_position.select, (trainer.split.test, trainer.split.training))
    split = (
        f"{len(test):,} held-out users, each with half of their ratings shown to models that "
        f"trained on {len(training):,} other users."
    )
    means = MeanBaselines(training, len(trainer.catalogue))
    situations = [hide_half(test, count) for count in (*_COLD_START, None)]
    return make_report(split, ensemble, trainer.history, means, situations, on_step)


def make_report(
    split: str,
    ensemble: Ensemble,
    history: History,
    means: MeanBaselines,
    situations: list[Situation],
    on_step: OnStep,
) -> Report:
    """The situations show more and more ratings and hide the same. The last is the main one."""
    hidden: Rows = situations[-1].hidden
    film_count = len(ensemble.columns.of_film)
    quick, cold_start = Scoreboard(hidden, film_count, resamples=0), defaultdict[str, Series](dict)
    for done, situation in enumerate(situations, 1):
        outcomes = predict(ensemble, means, situation)
        for name, outcome in outcomes.items():
            figures = quick.measure(outcome)[0] | {
                "shown": float(situation.shown.sizes.float().mean())
            }
            for figure in ("shown", "ndcg_at_10", "rmse"):
                cold_start[name].setdefault(figure, []).append(figures.get(figure))
        on_step(done / (len(situations) + 1))

    board = Scoreboard(hidden, film_count)
    measured = {name: board.measure(outcome) for name, outcome in outcomes.items()}
    guesses = {
        name: outcome.guesses for name, outcome in outcomes.items() if outcome.guesses is not None
    }
    for name in MODELS:
        measured[name][0]["training_seconds"] = sum(
            history.seconds.get(m, 0) for m in members_of(name)
        )
    return Report(
        split,
        models={name: figures for name, (figures, _) in measured.items()},
        intervals={name: intervals for name, (_, intervals) in measured.items()},
        devices={name: history.devices.get(members_of(name)[-1], "") for name in MODELS},
        precision_recall={name: board.precision_recall(stars) for name, stars in guesses.items()},
        score_distributions={name: board.distribution(guesses[name]) for name in MODELS},
        cold_start=dict(cold_start),
        auc_by_ratings={
            name: board.auc_by_ratings(stars, situations[-1].shown.sizes)
            for name, stars in guesses.items()
        },
    )
