"""How long training takes to reach each peer's own quality, on the same data and threads.

    python -m benchmarks.peers.speed DATA_FOLDER [RACE ...] [--large RELEASE]

DATA_FOLDER holds ml-1m.zip and ncf-split.zip. RELEASE, for the race `large`, is ml-32m or a
stand-in for it. The two sides take turns, and reading the data is timed for neither. In
the races of ALS both solve one objective, on the likes alone.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import torch

from benchmarks.peers import trainers
from benchmarks.peers.formats import likes_of
from benchmarks.peers.race import Race, afresh
from benchmarks.protocols import LONG_HISTORIES, Release, hit_rate, leave_one_out
from engine.catalogue.catalogue import Catalogue
from engine.core.stars import HIGHEST, LIKED, LOWEST
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import hide_half
from engine.interactions.items import ItemMap
from engine.interactions.ratings import ItemStatistics
from engine.interactions.split import rows_of
from engine.metrics import metrics
from engine.models.model import FilmFactors, TrainingTask
from engine.models.registry import REGISTRY
from engine.models.settings import Settings
from engine.models.vocabulary import ItemVocabulary
from engine.sources.movielens.reader import read_release

# The best of a grid for new people on ml-1m, and the penalty that grows from it with the users.
ALS_PENALTY, LARGE_ALS_PENALTY = 30, 200
# The stars need only a rough idea of each film's audience, which the warm-up gives.
STARS_ONLY = {"factors": 32, "epochs": 0, "star_factors": 12}
# For a network that is to learn whole histories quickly.
FEW_EPOCHS = {"fewest_shown": 1000, "learning_rate": 0.02, "batch_size": 128}


class Columns:
    """The models' columns for some rows that are by catalogue position."""

    def __init__(self, catalogue: Catalogue, rows: CSRInteractions) -> None:
        counts = rows.column_totals(len(catalogue))
        vocabulary = ItemVocabulary.choose(catalogue, counts, len(rows), counts.nonzero()[:, 0])
        self.traits, self.of_film = vocabulary.traits, vocabulary.columns(catalogue)

    def __len__(self) -> int:
        return len(self.traits)

    def gather(self, rows: CSRInteractions) -> CSRInteractions:
        return rows.renumber(self.of_film)


def fit(name: str, rows: CSRInteractions, columns: Columns, changes: dict):
    torch.manual_seed(0)
    model = REGISTRY[name].build(len(columns), Settings().changed(name, **changes).models[name])
    start = FilmFactors.none(columns.traits)  # alone, a network has no MF to start from
    model.fit(TrainingTask(rows, columns.traits, lambda step: None, start))
    return model


class Races:
    def __init__(self, data: Path, large: Path | None) -> None:
        self._data, self._large = data, large

    def ranking(self) -> Iterator[Race]:
        columns, training, shown, ndcg = self._new_people
        likes, shown = likes_of(training), likes_of(shown)

        def measure(films: torch.Tensor) -> float:
            return ndcg(trainers.solve_users(shown, films, ALS_PENALTY) @ films.T)

        sides = trainers.als_sides(likes, len(columns), ALS_PENALTY, measure)
        yield Race("MF's ranking, implicit ALS, ml-1m", "NDCG@10", *sides, slack=0.01, rounds=5)

    def large(self) -> Iterator[Race]:
        if self._large:
            catalogue, ratings = read_release(self._large)
            rows = rows_of(ratings, ItemMap(ItemStatistics.of(ratings), catalogue.movie_ids))
            columns = Columns(catalogue, rows)
            likes = likes_of(columns.gather(rows))
            measure = partial(trainers.als_loss, likes, penalty=LARGE_ALS_PENALTY)
            sides = trainers.als_sides(likes, len(columns), LARGE_ALS_PENALTY, measure)
            name = f"MF's ranking, implicit ALS, {self._large.name}"
            yield Race(name, "loss", *sides, slack=0.002, lower_is_better=True)

    def stars(self) -> Iterator[Race]:
        release = self._release
        chosen = release.random_share(0.1, seed=0)
        columns = Columns(release.catalogue, release.rows(~chosen))
        training, hidden = (columns.gather(release.rows(lines)) for lines in (~chosen, chosen))

        def rmse(guesses: torch.Tensor) -> float:
            return metrics.rmse(guesses.clamp(LOWEST, HIGHEST), hidden.stars)

        ours = partial(
            afresh,
            lambda epochs: fit("mf", training, columns, STARS_ONLY | {"star_epochs": epochs}),
            lambda model: rmse(model.score(training).stars[hidden.owners, hidden.columns]),
            (1, 2, 3, 5, 8, 15),
        )
        for name, peer in (
            ("Surprise SVD", trainers.svd),
            ("LensKit BiasedMF", trainers.biased_mf),
        ):
            theirs = partial(peer, training, hidden, rmse)
            yield Race(
                f"MF's stars, {name}, ml-1m", "RMSE", theirs, ours, 0.002, lower_is_better=True
            )

    def autoencoder(self) -> Iterator[Race]:
        columns, training, shown, ndcg = self._new_people

        def measure(model) -> float:
            affinity, stars = model.score(shown)
            return ndcg(affinity + stars / 2)

        def train(epochs: int):
            return fit("autoencoder", training, columns, FEW_EPOCHS | {"epochs": epochs})

        ours = partial(afresh, train, measure, (2, 3, 4, 5, 7, 10, 14, 20, 28, 40))
        # VAECF takes no weights, so every rating counts alike in its second form.
        forms = ((likes_of(training), likes_of(shown)), (training, shown))
        runs = [partial(trainers.vaecf, *form, len(columns), ndcg) for form in forms]
        theirs = max(runs, key=lambda run: max(quality for _, quality in run()))
        yield Race("Autoencoder, Cornac VAECF, ml-1m", "NDCG@10", theirs, ours, 0.01)

    def ncf(self) -> Iterator[Race]:
        release = self._release
        hidden, candidates = leave_one_out(release, self._data / "ncf-split.zip")
        rows = release.rows(~hidden)
        columns = Columns(release.catalogue, rows)
        rows = columns.gather(replace(rows, stars=torch.full_like(rows.stars, HIGHEST)))
        candidates = columns.of_film[candidates].long()
        own = candidates >= 0

        def hits(scores: torch.Tensor) -> float:
            return hit_rate(scores.where(own, -torch.inf))[0]

        ours = partial(
            afresh,
            lambda epochs: fit(
                "ncf", rows, columns, LONG_HISTORIES["ncf"] | FEW_EPOCHS | {"epochs": epochs}
            ),
            lambda model: hits(model.score(rows).affinity.gather(1, candidates * own)),
            (2, 3, 4, 5, 7, 10, 14, 20, 28, 40, 60),
        )
        theirs = partial(trainers.neumf, rows, len(columns), candidates * own, hits)
        yield Race("NCF, Cornac NeuMF, ml-1m", "HR@10", theirs, ours, 0.01, rounds=1)

    @cached_property
    def _release(self) -> Release:
        return Release.read(self._data / "ml-1m.zip")

    @cached_property
    def _new_people(self):
        """A fifth of the users are kept out of training, and show half of their ratings."""
        training, test = self._release.split_users(seed=0)
        columns = Columns(self._release.catalogue, training)
        holdout = hide_half(columns.gather(test))
        likes = holdout.hidden.total((holdout.hidden.stars >= LIKED).float())

        def ndcg(affinity: torch.Tensor) -> float:
            top = metrics.top_stars(affinity, holdout, 10)
            return float(metrics.ndcg(top, likes).nanmean())

        return columns, columns.gather(training), holdout.shown, ndcg


def main() -> None:
    names = [name for name in vars(Races) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("races", nargs="*", help=f"of {', '.join(names)}; all by default")
    parser.add_argument("--large", type=Path)
    args = parser.parse_intermixed_args()
    torch.set_flush_denormal(True)
    # Making the first optimiser imports a part of torch, which neither side should pay for.
    torch.optim.SGD([torch.zeros(1)])
    races = Races(args.data, args.large)
    for name in args.races or names:
        for race in getattr(races, name)():
            print(race.report(), flush=True)


if __name__ == "__main__":
    main()
