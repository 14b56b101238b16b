"""The one training loop, for every model that learns by gradient steps."""

import copy
import math
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import simulate_newcomers
from engine.models.factorisation.least_squares import principal_components
from engine.models.hyperparameters import NetworkSettings
from engine.models.model import FilmFactors, Model, TrainingStep, TrainingTask
from engine.models.neural.encoder import HistoryEncoder
from engine.models.neural.objective import FilmSample, differentiate_loss

_LARGEST_GPU_BATCH = 4096
_RESUMED_STEPS, _RESUMED_RATE = 0.3, 0.5
_WARM_UP = 0.1
_CHECKS = 12
_WELL_KNOWN = 500
# At 0.5 the weakest direction of the audiences would count as much as the strongest.
_WHITENING = 0.4


@contextmanager
def _half_the_threads() -> Iterator[None]:
    """A step is hundreds of small operations, and each would wait for a core that is busy."""
    before = torch.get_num_threads()
    torch.set_num_threads(max(before // 2, 1))
    try:
        yield
    finally:
        torch.set_num_threads(before)


class Network(Model):
    most_steps = 800
    largest_cpu_batch = 384
    matmul_precision = "highest"
    """While training. With "medium", products run in half precision on hardware that has it."""

    def __init__(self, width: int, settings: NetworkSettings) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = HistoryEncoder(width, settings.hidden_size, settings.dropout)
        self._directions: Tensor | None = None

    @abstractmethod
    def reset(self, log_popularity: Tensor, start: FilmFactors) -> None:
        """Give the films' parameters their starting values."""

    @abstractmethod
    def film_vectors(self) -> Tensor:
        """What similar films are found by."""

    def similarity(self, column: int) -> Tensor:
        if self._directions is None:
            self._directions = _balanced_directions(self.film_vectors().detach())
        return self._directions @ self._directions[column]

    @_half_the_threads()
    def fit(self, task: TrainingTask) -> None:
        """Train, then go back to the epoch that validated best."""
        self._directions = None
        counts = task.rows.column_totals(len(task.traits))
        if not task.resume:
            start = _standardised(task.start, counts / counts.sum(), self.settings.hidden_size)
            self.encoder.reset(task.rows, start)
            self.reset(counts.log1p() - counts.log1p().mean(), start)
        best_loss, best_state = math.inf, None
        for step in self._train(task, FilmSample.chances(counts, self.settings.sampled_films)):
            self.eval()
            loss = task.check(step)
            if loss is not None and loss < best_loss:
                best_loss, best_state = loss, copy.deepcopy(self.state_dict())
        if best_state:
            self.load_state_dict(best_state)

    def _train(self, task: TrainingTask, chances: Tensor) -> Iterator[TrainingStep]:
        """Pauses now and then, with the mean loss since the last pause."""
        batch_size, steps = self._plan(task.rows)
        peak = self.settings.learning_rate
        if task.resume:
            steps, peak = math.ceil(steps * _RESUMED_STEPS), peak * _RESUMED_RATE
        optimiser = self._optimiser(len(task.rows))
        batches, losses = _shuffled_batches(task.rows, batch_size), []
        for step in range(1, steps + 1):
            self.train()
            for group in optimiser.param_groups:
                group["lr"] = peak * min(
                    step / steps / _WARM_UP, (steps + 1 - step) / steps / (1 - _WARM_UP)
                )
            holdout = simulate_newcomers(next(batches), len(chances), self.settings.fewest_shown)
            sample = FilmSample(chances)
            with _matmul_precision(self.matmul_precision):
                scores = self.decode(self.fold_in(holdout.shown), sample.columns)
                losses.append(differentiate_loss(scores, holdout, sample, self.star_weight))
                torch.autograd.backward(scores, [grid.detach() for grid in scores])
            optimiser.step()
            optimiser.zero_grad()
            if step * _CHECKS // steps > (step - 1) * _CHECKS // steps:
                epoch = step / (len(task.rows) // batch_size)
                yield TrainingStep(step / steps, epoch, float(torch.stack(losses).mean()))
                losses.clear()

    def _plan(self, rows: CSRInteractions) -> tuple[int, int]:
        """The batch size and the number of steps. Both grow with the users, up to a limit."""
        users = len(rows)
        largest = self.largest_cpu_batch if rows.device.type == "cpu" else _LARGEST_GPU_BATCH
        batch_size = min(users, self.settings.batch_size or min(largest, round(4 * users**0.5)))
        if self.settings.epochs:
            return batch_size, self.settings.epochs * (users // batch_size)
        return batch_size, min(self.most_steps, round(9 * users**0.625))

    def _optimiser(self, users: int) -> torch.optim.Optimizer:
        weights = [parameter for parameter in self.parameters() if parameter.ndim > 1]
        biases = [parameter for parameter in self.parameters() if parameter.ndim <= 1]
        groups: list[dict[str, Any]] = [{"params": weights}, {"params": biases, "weight_decay": 0}]
        decay = self.settings.weight_decay
        if decay is None:  # Few users are soon learned by heart.
            decay = min(max(250 / users, 0.1), 0.5)
        return torch.optim.AdamW(groups, weight_decay=decay, betas=(0.9, 0.98), fused=True)


def _standardised(start: FilmFactors, shares: Tensor, size: int) -> FilmFactors:
    """Main directions of about unit size, as many as half and a quarter of a state can hold.

    From these a network needs a fraction of the steps that it needs from noise.
    """

    def scaled(vectors: Tensor, count: int, whitening: float) -> Tensor:
        main = principal_components(vectors, shares)[:, :count]
        main = main / (shares @ main.square() + 1e-9) ** whitening
        return main * (shares @ main.square() + 1e-9).mean().rsqrt()

    return FilmFactors(
        scaled(normalize(start.audiences, dim=1), size // 2, _WHITENING),
        scaled(start.opinions, size // 4, 0),
    )


def _balanced_directions(vectors: Tensor) -> Tensor:
    """Unit vectors with the few strongest directions, mostly fame and era, turned down."""
    centred = vectors - vectors[:_WELL_KNOWN].mean(0)
    moments = centred[:_WELL_KNOWN].T @ centred[:_WELL_KNOWN]
    moments.diagonal().add_(2 * moments.diagonal().mean() + 1e-9)
    return normalize(centred @ torch.linalg.cholesky(moments).inverse().T, dim=1)


@contextmanager
def _matmul_precision(precision: str) -> Iterator[None]:
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision(precision)
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)


def _shuffled_batches(rows: CSRInteractions, size: int) -> Iterator[CSRInteractions]:
    while True:
        order = torch.randperm(len(rows), device=rows.device)
        yield from map(rows.select, order.tensor_split(len(rows) // size))
