"""Fitting the models on one split of one matrix. It keeps nothing on disk."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

import torch

from engine.catalogue.catalogue import Catalogue
from engine.core.errors import DivergedError
from engine.interactions.csr import CSRInteractions
from engine.interactions.split import UserSplit
from engine.models.content.placement import Placement
from engine.models.ensemble import Ensemble, members_of
from engine.models.model import FilmFactors, Model, TrainingStep, TrainingTask
from engine.models.names import MODELS
from engine.models.registry import REGISTRY
from engine.models.settings import Settings
from engine.models.user_clusters import UserClusters
from engine.models.vocabulary import ItemVocabulary
from engine.training.checkpoint import moved
from engine.training.history import EpochRecord, TrainingHistory
from engine.training.stages import OnStep, Stages
from engine.training.validation import Validation


def _unheard(news: object) -> None:
    pass


def _fit(name: str, model: Model, task: TrainingTask) -> None:
    model.fit(task)
    if not all(grid.isfinite().all() for grid in model.score(next(task.rows.batches(32)))):
        raise DivergedError(
            f"Training {name} diverged, so it was not kept. "
            "Lower its learning rate, or raise its weight decay."
        )


class Trainer:
    def __init__(
        self,
        catalogue: Catalogue,
        by_position: CSRInteractions,
        settings: Settings,
        history: TrainingHistory | None = None,
    ) -> None:
        """Trains on the device that holds `by_position`."""
        self.catalogue = catalogue
        self.by_position = by_position
        self.settings = settings
        self.history = history or TrainingHistory()
        self.split = UserSplit.draw(by_position, settings.seed)

    def train_all(
        self,
        ensemble: Ensemble | None = None,
        stages: Stages | None = None,
        on_added: Callable[[Ensemble], None] = _unheard,
    ) -> Ensemble:
        """Fit the models that `ensemble` lacks."""
        for name in REGISTRY:
            if not ensemble or name not in ensemble.models:
                ensemble = self.add(name, ensemble, stages.begin(name) if stages else _unheard)
                on_added(ensemble)
        assert ensemble
        return ensemble

    def add(self, name: str, ensemble: Ensemble | None, on_step: OnStep = _unheard) -> Ensemble:
        """Fit the next model on the training users, and calibrate the lists that it completes."""
        vocabulary, training, validation = self._held_out
        curve = self.history.curves[name] = []

        def check(step: TrainingStep) -> float | None:
            if step.loss is not None:
                loss, rmse, ndcg = validation.measure(model)
                loss = rmse**2 if model.minimises_squared_error else loss
                curve.append(EpochRecord(step.epoch, step.loss, loss, rmse, ndcg))
            on_step(step.done)
            return None if step.loss is None else curve[-1].validation_loss

        with self._working_on(name):
            model = REGISTRY[name].build(len(vocabulary), self.settings.models[name])
            start = ensemble.mf.factors if ensemble else FilmFactors.none(vocabulary.traits)
            task = TrainingTask(training, vocabulary.traits, check, start)
            _fit(name, model.to(training.device), task)
            ensemble = ensemble or self._start()
            ensemble.models[name] = model
            for listed in MODELS.keys() - ensemble.stackers.keys():
                if ensemble.models.keys() >= set(members_of(listed)):
                    members = [ensemble.models[member] for member in members_of(listed)]
                    ensemble.stackers[listed] = validation.stack(members)
        return ensemble

    def refit(self, ensemble: Ensemble, on_step: OnStep = _unheard) -> None:
        """Go on training with the held-out users too, since on small data every user counts."""
        vocabulary = ensemble.vocabulary = ensemble.vocabulary.tally(
            self.catalogue, self.by_position
        )
        everyone = vocabulary.gather(self.catalogue, self.by_position)
        for place, (name, model) in enumerate(ensemble.models.items()):

            def check(step: TrainingStep, place: int = place) -> None:
                on_step((place + step.done) / len(ensemble.models))

            with self._working_on(name):
                task = TrainingTask(everyone, vocabulary.traits, check, ensemble.mf.factors, True)
                _fit(name, model, task)
        ensemble.clusters = UserClusters.learn(everyone, len(vocabulary))

    def place(self, ensemble: Ensemble) -> Placement:
        return moved(Placement.of(self.catalogue, ensemble), self.by_position.device)

    @cached_property
    def _held_out(self) -> tuple[ItemVocabulary, CSRInteractions, Validation]:
        training, validation = map(
            self.by_position.select, (self.split.training, self.split.validation)
        )
        # The test users have no say even in which films get a column.
        counts = sum(rows.column_totals(len(self.catalogue)) for rows in (training, validation))
        counts = torch.as_tensor(counts).cpu()
        rated = self.by_position.column_totals(len(counts)).nonzero().squeeze(1).cpu()
        vocabulary = ItemVocabulary.choose(self.catalogue, counts, len(training), rated)
        vocabulary = moved(vocabulary, training.device).tally(self.catalogue, training)
        training = vocabulary.gather(self.catalogue, training)
        with self._seeded():
            checks = Validation(vocabulary.gather(self.catalogue, validation), vocabulary)
        self.history.baseline_rmse = checks.baseline_rmse(training)
        return vocabulary, training, checks

    def _start(self) -> Ensemble:
        vocabulary, training, _ = self._held_out
        return Ensemble(self.settings, vocabulary, UserClusters.learn(training, len(vocabulary)))

    @contextmanager
    def _working_on(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        # Tiny numbers arise as weights decay, and are many times slower to compute with.
        torch.set_flush_denormal(True)
        try:
            with self._seeded():
                yield
        finally:
            torch.set_flush_denormal(False)
        self.history.seconds[name] = (
            self.history.seconds.get(name, 0) + time.perf_counter() - started
        )
        self.history.devices[name] = self.by_position.device.type

    @contextmanager
    def _seeded(self) -> Iterator[None]:
        """Each piece of work draws the same numbers whatever ran before, in any process."""
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.settings.seed)
            yield
