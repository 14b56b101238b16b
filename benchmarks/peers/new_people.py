"""The quality of lists for people whom no model has seen, beside implicit, EASE and LensKit.

    python -m benchmarks.peers.new_people RELEASE [--seed N]

A fifth of the users are kept out of training. Half of each one's ratings are hidden, and some of
the rest are shown. Each peer is tried on the likes alone and on every rating weighted by its
stars. In each column it gets the best form and settings, picked on the test users, which flatters
it.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor

from benchmarks.peers.formats import WEIGHINGS, as_matrix, likes_of
from benchmarks.peers.trainers import implicit_als
from benchmarks.protocols import Release
from engine.evaluation.predictions import Predictions, predict
from engine.evaluation.scoreboard import Scoreboard
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import hide_half
from engine.metrics import metrics
from engine.models.baselines import MeanBaselines
from engine.models.settings import Settings
from engine.training.trainer import Trainer

SHOWN = (3, 5, 10, 20, None)
FIGURE = "ndcg_at_10"
Scorer = Callable[[CSRInteractions], Tensor]


def peers(training: CSRInteractions, width: int, weigh: Callable) -> Iterator[tuple[str, Scorer]]:
    from lenskit.als import ImplicitMFScorer
    from lenskit.data import ItemList, RecQuery, from_interactions_df

    matrix = as_matrix(training, width, weigh)
    for factors, penalty, alpha in ((16, 10, 2), (64, 30, 2), (64, 60, 3), (64, 100, 4)):
        als = implicit_als(penalty, factors=factors, alpha=alpha)
        with threadpool_limits(1, "blas"):
            als.fit(matrix, show_progress=False)

        def by_als(shown: CSRInteractions, als=als) -> Tensor:
            users = als.recalculate_user(range(len(shown)), as_matrix(shown, width, weigh))
            return torch.from_numpy(users @ als.item_factors.T)

        yield "implicit ALS", by_als

    def linear(weights: Tensor) -> Scorer:
        weights = weights.contiguous()
        return lambda shown: shown.weighted_sum(weights, weigh(shown.stars).float())

    likes = as_matrix(training, width, WEIGHINGS["likes"])
    gram, to_likes = (torch.from_numpy((matrix.T @ each).toarray()) for each in (matrix, likes))
    lengths = gram.diagonal().clamp(min=1).sqrt()[:, None]
    counts = torch.from_numpy(likes.getnnz(0)).clamp(min=1)
    yield "item cosine", linear(to_likes / lengths / counts.sqrt())
    for penalty in (200, 1500):
        inverse = (gram + penalty * torch.eye(width)).inverse()
        yield "EASE", linear((-inverse / inverse.diagonal()).fill_diagonal_(0))

    entries = matrix.tocoo()
    frame = pd.DataFrame({"user_id": entries.row, "item_id": entries.col, "rating": entries.data})
    data, films = from_interactions_df(frame), ItemList(item_ids=range(width))
    known = torch.from_numpy(matrix.getnnz(0) > 0)
    for penalty, weight in ((30, 1), (60, 3)):
        scorer = ImplicitMFScorer(
            embedding_size=64, regularization=penalty, weight=weight, use_ratings=True
        )
        scorer.train(data)

        def by_lenskit(shown: CSRInteractions, scorer=scorer) -> Tensor:
            # LensKit refuses a film that it has not met.
            histories = as_matrix(shown.keep(known[shown.columns]), width, weigh)
            own = (ItemList(item_ids=row.indices, rating=row.data) for row in histories)
            return torch.stack(
                [scorer(RecQuery(user_items=items), films).scores("torch") for items in own]
            ).nan_to_num()

        yield "LensKit ImplicitMF", by_lenskit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    release = Release.read(args.release)
    training, test = release.split_users(args.seed)
    width, trainer = len(release.catalogue), Trainer(release.catalogue, training, Settings())
    ensemble = trainer.train_all()
    trainer.refit(ensemble)
    placement = trainer.place(ensemble)
    rivals = [peer for weigh in WEIGHINGS.values() for peer in peers(training, width, weigh)]
    means = MeanBaselines(training, width)
    tie_break = 1e-9 * likes_of(training).column_totals(width)

    table = defaultdict(dict)
    for count in SHOWN:
        holdout = hide_half(test, count, args.seed)
        outcomes = list(predict(ensemble, placement, means, holdout).items())
        ncf = ensemble.models["ncf"]
        tuned, ncf.settings = ncf.settings, replace(ncf.settings, fine_tuning_steps=0)
        outcomes.append(
            ("ncf, not fine-tuned", predict(ensemble, placement, means, holdout)["ncf"])
        )
        ncf.settings = tuned
        for name, scorer in rivals:
            affinity = scorer(holdout.shown) + tie_break
            lists = (
                find(affinity, holdout, 20) for find in (metrics.top_columns, metrics.top_stars)
            )
            outcomes.append((name, Predictions(None, *lists)))
        board = Scoreboard(holdout.hidden, width)
        for name, outcome in outcomes:
            report = board.report("", {name: outcome})
            if FIGURE in report.models[name]:
                low, high = report.intervals[name][FIGURE]
                cell = report.models[name][FIGURE], (high - low) / 2
                table[name][count] = max(cell, table[name].get(count, cell))

    print(f"{'NDCG@10, by ratings shown':26}", *(f"{count or 'all':>12}" for count in SHOWN))
    for name, cells in table.items():
        print(f"{name:26}", *(f"{value:.3f} ±{margin:.3f}" for value, margin in cells.values()))


if __name__ == "__main__":
    main()
