"""Our default training against each peer's best settings, as the time to that peer's quality.

    python -m benchmarks.peers.defaults RELEASE [--people 500] [--seed N]

RELEASE is ml-32m or a stand-in for it. Some users are kept out of training. Half of each one's
ratings are hidden, and ten or all of the rest are shown. A peer's settings are picked on those
users, and only the best is timed, both of which flatter it. movierec trains as `movierec train`
does, and is measured through `Recommender` each time that it has a new list to serve. Reading
the files is timed for neither.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse
from threadpoolctl import threadpool_limits

from benchmarks.peers.formats import WEIGHINGS, weighed
from benchmarks.peers.race import checked
from benchmarks.peers.trainers import implicit_als
from engine import Recommender, pipeline
from engine.core.home import Home
from engine.core.stars import LIKED
from engine.datasets.dataset import Dataset
from engine.datasets.store import DatasetStore
from engine.sources.movielens.reader import read_rating_rows, read_release
from engine.training.status import ready_models

SHOWN = {"10": 10, "all": np.inf}
SLACK = 0.01
"""How far short of the peer's best both sides may stop."""
# Factors, penalty and confidence: the best of wider grids on 16 million and on 1 million ratings.
ALS_SETTINGS = ((64, 300, 3), (64, 60, 3))
ALS_WEIGHINGS = {"likes": WEIGHINGS["likes"], "stars squared": lambda stars: (stars / LIKED) ** 2}
ALS_ITERATIONS = 8
EASE_FILMS, EASE_PENALTIES = 6000, (200, 1500, 6000)
USERS_AT_ONCE = 4000
DISCOUNTS = 1 / np.log2(np.arange(2, 12))

Trace = list[tuple[float, dict[str, float]]]
"""Seconds of training, and NDCG@10 by the ratings shown."""


class Trial:
    """The split. Its columns are the rated films, the most rated first."""

    def __init__(self, release: Path, people: int, seed: int) -> None:
        lines, rng = read_rating_rows(release), np.random.default_rng(seed)
        users, rows = np.unique(lines.user_ids, return_inverse=True)
        films, columns, counts = np.unique(lines.movie_ids, return_inverse=True, return_counts=True)
        order = (-counts).argsort(kind="stable")
        self.movie_ids = films[order]
        matrix = scipy.sparse.csr_matrix((lines.stars, (rows, order.argsort()[columns])))
        is_test = rng.permutation(len(users)) < min(people, len(users) // 5)
        self.training, stars = matrix[~is_test], matrix[is_test].toarray()
        places = (rng.random(stars.shape) + (stars == 0)).argsort(1).argsort(1)
        places -= (stars > 0).sum(1, keepdims=True) // 2
        self.liked = (stars >= LIKED) & (places < 0)
        self.is_open = (stars > 0) & (places >= 0)
        self.shown = {name: stars * (self.is_open & (places < n)) for name, n in SHOWN.items()}

    def ndcg(self, top: np.ndarray) -> float:
        likes = self.liked.sum(1)
        ideal = DISCOUNTS.cumsum()[likes.clip(1, 10) - 1]
        return float((np.take_along_axis(self.liked, top, 1) @ DISCOUNTS / ideal)[likes > 0].mean())

    def measure(self, score: Callable[[scipy.sparse.csr_matrix], np.ndarray]) -> dict[str, float]:
        """`score` may cover only the first columns."""
        figures = {}
        for name, shown in self.shown.items():
            scores = score(scipy.sparse.csr_matrix(shown))
            scores[self.is_open[:, : scores.shape[1]]] = -np.inf
            figures[name] = self.ndcg((-scores).argsort(1, kind="stable")[:, :10])
        return figures


def als(trial: Trial) -> Iterator[tuple[str, Trace]]:
    def run(weigh: Callable, factors: int, penalty: float, alpha: float) -> Trace:
        model = implicit_als(penalty, factors=factors, alpha=alpha, iterations=ALS_ITERATIONS)
        weights = weighed(trial.training, weigh)

        def score(shown: scipy.sparse.csr_matrix) -> np.ndarray:
            model._YtY = None  # cached from the factors of an earlier iteration
            users = model.recalculate_user(np.arange(shown.shape[0]), weighed(shown, weigh))
            return users @ model.item_factors.T

        def train(check: Callable[[], None]) -> None:
            with threadpool_limits(1, "blas"):
                model.fit(weights, show_progress=False, callback=lambda *_: check())

        return list(checked(train, lambda: trial.measure(score)))

    for form, weigh in ALS_WEIGHINGS.items():
        for factors, penalty, alpha in ALS_SETTINGS:
            yield f"{form}, penalty {penalty}", run(weigh, factors, penalty, alpha)


def ease(trial: Trial) -> Iterator[tuple[str, Trace]]:
    """From either form of the ratings to the likes."""
    ratings = trial.training[:, :EASE_FILMS]
    width = ratings.shape[1]
    for form, weigh in WEIGHINGS.items():
        started = time.perf_counter()
        gram, to_likes = np.zeros((2, width, width), np.float32)
        for start in range(0, ratings.shape[0], USERS_AT_ONCE):
            stars = ratings[start : start + USERS_AT_ONCE].toarray()
            block = weigh(stars).astype(np.float32)
            gram += block.T @ block
            if form != "likes":
                to_likes += block.T @ (stars >= LIKED).astype(np.float32)
        counting = time.perf_counter() - started
        for penalty in EASE_PENALTIES:
            started = time.perf_counter()
            inverse = np.linalg.inv(gram + penalty * np.eye(width, dtype=np.float32))
            free = np.eye(width, dtype=np.float32) if form == "likes" else inverse @ to_likes
            weights = free - inverse * (free.diagonal() / inverse.diagonal())
            seconds = counting + time.perf_counter() - started

            def score(shown, weigh=weigh, weights=weights) -> np.ndarray:
                return weighed(shown[:, :width], weigh) @ weights

            yield f"{form}, penalty {penalty}", [(seconds, trial.measure(score))]


def movierec(trial: Trial, release: Path) -> Trace:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        store = DatasetStore(Home(Path(scratch, "home")))
        dataset = store.add(write_training(trial, release, Path(scratch, "release")), "trial")

        def train(check: Callable[[], None]) -> None:
            served = set()

            def follow(progress: object) -> None:
                if (ready := ready_models(dataset)) and ready not in served:
                    served.add(ready)
                    check()

            pipeline.train(dataset, device="cpu", on_progress=follow)
            check()

        return list(checked(train, lambda: measure_served(trial, dataset)))


def measure_served(trial: Trial, dataset: Dataset) -> dict[str, float]:
    recommender = Recommender.open(dataset, train=False)
    columns = pd.Index(trial.movie_ids)

    def top_ten(stars: np.ndarray, is_open: np.ndarray) -> np.ndarray:
        ratings = dict(zip(columns[stars > 0].tolist(), stars[stars > 0].tolist(), strict=True))
        among = columns[~is_open].tolist()
        picks = recommender.recommend(ratings, 10, among=among, discover=False)
        return columns.get_indexer([pick.movie_id for pick in picks])

    return {
        name: trial.ndcg(np.array([*map(top_ten, shown, trial.is_open)]))
        for name, shown in trial.shown.items()
    }


def write_training(trial: Trial, release: Path, folder: Path) -> Path:
    folder.mkdir()
    entries, catalogue = trial.training.tocoo(), read_release(release)[0]
    ratings = {"userId": entries.row + 1, "movieId": trial.movie_ids[entries.col]}
    ratings |= {"rating": entries.data, "timestamp": 0}
    pd.DataFrame(ratings).to_csv(folder / "ratings.csv", index=False)
    films = map(catalogue.film_at, range(len(catalogue)))
    listed = [(film.movie_id, film.label, "|".join(film.genres)) for film in films]
    pd.DataFrame(listed, columns=["movieId", "title", "genres"]).to_csv(
        folder / "movies.csv", index=False
    )
    return folder


def verdict(peer: str, runs: dict[str, Trace], ours: Trace, shown: str) -> str:
    best, settings = max((ndcg[shown], name) for name, run in runs.items() for _, ndcg in run)
    bar = best * (1 - SLACK)

    def time_to_bar(trace: Trace) -> float:
        return next((seconds for seconds, ndcg in trace if ndcg[shown] >= bar), np.inf)

    theirs, mine = min(map(time_to_bar, runs.values())), time_to_bar(ours)
    outcome = f"{mine:.1f} s: {theirs / mine:.1f} times as fast" if mine < np.inf else "never"
    return (
        f"{peer}, {shown} shown: NDCG@10 {bar:.4f} (its best is {best:.4f}, with {settings}). "
        f"Peer {theirs:.1f} s, movierec {outcome}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("--people", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    trial = Trial(args.release, args.people, args.seed)
    ours = movierec(trial, args.release)
    for seconds, ndcg in ours:
        figures = ", ".join(f"{value:.4f} with {name} shown" for name, value in ndcg.items())
        print(f"movierec after {seconds:.1f} s: NDCG@10 {figures}", flush=True)
    for peer, settings in (("implicit ALS", als), ("EASE", ease)):
        runs = dict(settings(trial))
        for shown in SHOWN:
            print(verdict(peer, runs, ours, shown), flush=True)


if __name__ == "__main__":
    main()
