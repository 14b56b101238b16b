"""Each peer's training as a `Run`, with settings that suit it."""

from collections.abc import Callable
from functools import partial

import torch
from threadpoolctl import threadpool_limits
from torch import Tensor

from benchmarks.peers.formats import as_cornac, as_frame, as_matrix
from benchmarks.peers.race import Run, afresh, checked
from engine.interactions.csr import CSRInteractions
from engine.models.factorisation.als import ImplicitALS, solve_rows
from engine.models.factorisation.passes import Passes

FACTORS, CONFIDENCE = 64, 2
Measure = Callable[[Tensor], float]


def implicit_als(penalty: float, **options):
    from implicit.als import AlternatingLeastSquares

    # implicit runs its own threads, and asks that the BLAS under it keep to one.
    with threadpool_limits(1, "blas"):
        defaults = {"factors": FACTORS, "alpha": CONFIDENCE, "random_state": 0, "use_gpu": False}
        return AlternatingLeastSquares(regularization=penalty, **defaults | options)


def solve_users(likes: CSRInteractions, films: Tensor, penalty: float) -> Tensor:
    return solve_rows(likes, films, films.T @ films, torch.full((len(likes),), float(penalty)))


def als_loss(likes: CSRInteractions, films: Tensor, penalty: float) -> float:
    """The objective that both sides minimise, a like, with each user solved exactly."""
    users = solve_users(likes, films, penalty)
    explained = (users * likes.weighted_sum(films)).double().sum()
    total = CONFIDENCE * (len(likes.columns) - explained) + penalty * films.double().square().sum()
    return float(total / len(likes.columns))


def als_sides(likes: CSRInteractions, width: int, penalty: float, measure: Measure):
    """Both are measured by their films' factors, for the same objective."""
    sparse = as_matrix(likes, width)

    def theirs() -> Run:
        als = implicit_als(penalty, iterations=12)

        def train(check: Callable[[], None]) -> None:
            with threadpool_limits(1, "blas"):
                als.fit(sparse, show_progress=False, callback=lambda *_: check())

        return checked(train, lambda: measure(torch.from_numpy(als.item_factors)))

    def fit(effort: tuple[int, int]) -> Tensor:
        torch.manual_seed(0)
        factors = ImplicitALS(width, FACTORS)
        factors.reset()
        passes = Passes(likes, width)
        for step, count in zip((factors.warm_up, factors.improve), effort, strict=True):
            for matrix in passes(count):
                step(matrix, penalty)
        return factors.films

    efforts = [(3, 0), (5, 0), (8, 0), (16, 0), (24, 0), (8, 1), (16, 1), (16, 2), (16, 4)]
    return theirs, partial(afresh, fit, measure, efforts)


def svd(training: CSRInteractions, hidden: CSRInteractions, measure: Measure) -> Run:
    from surprise import SVD, Dataset, Reader

    data = Dataset.load_from_df(as_frame(training), Reader()).build_full_trainset()
    pairs = list(zip(hidden.owners.tolist(), hidden.columns.tolist(), strict=True))
    return afresh(
        lambda epochs: SVD(n_factors=50, n_epochs=epochs, random_state=0).fit(data),
        lambda model: measure(torch.tensor([model.predict(*pair).est for pair in pairs])),
        (10, 15, 20, 25),
    )


def biased_mf(training: CSRInteractions, hidden: CSRInteractions, measure: Measure) -> Run:
    from lenskit.als import BiasedMFScorer
    from lenskit.data import ItemList, from_interactions_df
    from lenskit.training import TrainingOptions

    data = from_interactions_df(as_frame(training).drop_duplicates(["user_id", "item_id"]))

    def fit(epochs: int):
        scorer = BiasedMFScorer(embedding_size=50, epochs=epochs, regularization=0.06)
        scorer.train(data, TrainingOptions(rng=0))
        return scorer

    def guesses(scorer) -> Tensor:
        films = hidden.columns.long().split(hidden.sizes.tolist())
        lists = (
            scorer(user, ItemList(item_ids=own.numpy()))
            for user, own in enumerate(films)
            if len(own)
        )
        return torch.cat([items.scores("torch") for items in lists]).nan_to_num(
            training.stars.mean()
        )

    return afresh(fit, lambda scorer: measure(guesses(scorer)), (2, 3, 4, 6, 8, 10))


def vaecf(training: CSRInteractions, shown: CSRInteractions, width: int, measure: Measure) -> Run:
    """Chosen from a search over its sizes, learning rate and beta."""
    from cornac.models import VAECF

    data, rows = as_cornac(training, width), shown.dense(shown.watched, width).clamp(max=1)
    model = VAECF(k=64, autoencoder_structure=[200], n_epochs=30, learning_rate=0.002, beta=0.3)
    batches = data.user_iter

    def train(check: Callable[[], None]) -> None:
        # It has no callback, but goes through the users once in each epoch.
        def epoch(*arguments: object, **options: object):
            yield from batches(*arguments, **options)
            check()

        data.user_iter = epoch
        torch.manual_seed(0)
        model.fit(data)

    @torch.no_grad()
    def quality() -> float:
        return measure(model.vae.decode(model.vae.encode(rows)[0]))

    return checked(train, quality)


def neumf(rows: CSRInteractions, width: int, candidates: Tensor, measure: Measure) -> Run:
    """The best of a search over its sizes, learning rate and batch, run until it levels off."""
    from cornac.models import NeuMF

    data = as_cornac(rows, width)
    users = torch.arange(len(candidates)).repeat_interleave(candidates.shape[1])
    options = {"batch_size": 2048, "lr": 0.002, "backend": "pytorch", "verbose": False, "seed": 0}
    model = NeuMF(num_factors=32, layers=(128, 64, 32), num_epochs=10, early_stopping={}, **options)

    def train(check: Callable[[], None]) -> None:
        model.early_stop = lambda *_, **__: check()
        model.fit(data)

    @torch.no_grad()
    def quality() -> float:
        return measure(model.model(users, candidates.flatten()).view_as(candidates))

    return checked(train, quality)
