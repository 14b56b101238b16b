"""Run the product's models under the protocols of published figures.

    python -m benchmarks.published_tables DATA_FOLDER [PROTOCOL ...] [--seed N]

DATA_FOLDER holds ml-100k.zip, ml-1m.zip, ncf-split.zip and textbook-ratings.xlsx. Epochs and the
blend's weights are chosen on validation users within the training ratings, never on the test.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from benchmarks.protocols import (
    LONG_HISTORIES,
    Release,
    hit_rate,
    leave_another_out,
    leave_one_out,
    u1_test,
)
from engine.core.stars import HIGHEST
from engine.evaluation.hidden_ratings import evaluate_hidden_ratings
from engine.models.names import MODELS
from engine.models.settings import Settings
from engine.training.trainer import Trainer

Table = dict[str, dict[str, float]]


def on_hidden(release: Release, hidden: np.ndarray, settings: Settings, *figures: str) -> Table:
    rows = release.rows(~hidden), release.rows(hidden)
    report = evaluate_hidden_ratings(release.catalogue, *rows, settings)
    return {
        name: {figure: measured[figure] for figure in figures}
        for name, measured in report.models.items()
        if figures[0] in measured
    }


def textbook(data: Path, settings: Settings) -> Table:
    release = Release.read(data / "textbook-ratings.xlsx")
    hidden = np.random.default_rng(0).random(len(release)) >= 0.8
    return on_hidden(release, hidden, settings, "rmse")


def likes_100k(data: Path, settings: Settings) -> Table:
    release = Release.read(data / "ml-100k.zip")
    hidden = release.random_share(0.2, settings.seed)
    return on_hidden(release, hidden, settings, "auc", "average_precision", "accuracy")


def u1_100k(data: Path, settings: Settings) -> Table:
    release = Release.read(data / "ml-100k.zip")
    return on_hidden(release, u1_test(release, data / "ml-100k.zip"), settings, "rmse")


def stars_1m(data: Path, settings: Settings) -> Table:
    release = Release.read(data / "ml-1m.zip")
    return on_hidden(release, release.random_share(0.1, settings.seed), settings, "rmse")


def last_film_1m(data: Path, settings: Settings, rehearse: bool = False) -> Table:
    release = Release.read(data / "ml-1m.zip")
    hidden, candidates = leave_one_out(release, data / "ncf-split.zip")
    if rehearse:
        hidden, candidates = leave_another_out(release, hidden)
    # The protocol gives the models no stars: every rating is a positive.
    rows = release.rows(~hidden)
    rows = replace(rows, stars=torch.full_like(rows.stars, HIGHEST))
    trainer = Trainer(
        release.catalogue, rows, Settings.from_dict(LONG_HISTORIES | {"seed": settings.seed})
    )
    ensemble = trainer.train_all()
    trainer.refit(ensemble)
    placement, table = trainer.place(ensemble), {}
    for name in MODELS:
        batches = zip(map(placement.gather, rows.batches(512)), candidates.split(512), strict=True)
        scores = [
            placement.spread(ensemble.score(people, name)).affinity.gather(1, films.long())
            for people, films in batches
        ]
        table[name] = dict(
            zip(("hit_rate_at_10", "ndcg_at_10"), hit_rate(torch.cat(scores)), strict=True)
        )
    return table


def last_film_rehearsal(data: Path, settings: Settings) -> Table:
    return last_film_1m(data, settings, rehearse=True)


PROTOCOLS = {
    protocol.__name__.replace("_", "-"): protocol
    for protocol in (textbook, likes_100k, u1_100k, stars_1m, last_film_1m, last_film_rehearsal)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("protocols", nargs="*", help=f"of {', '.join(PROTOCOLS)}; all by default")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_intermixed_args()
    settings = Settings(args.seed)
    for protocol in args.protocols or PROTOCOLS:
        started = time.perf_counter()
        table = PROTOCOLS[protocol](args.data, settings)
        print(f"{protocol} ({time.perf_counter() - started:.0f} s)")
        for name, figures in table.items():
            cells = (f"{figure} {value:.4f}" for figure, value in figures.items())
            print(f"  {name:20}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main()
