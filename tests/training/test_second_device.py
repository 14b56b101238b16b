"""What can be checked of the GPU path without a GPU."""

import pytest
import torch

from engine import Recommender
from engine.evaluation.held_out import evaluate_held_out
from engine.evaluation.hidden_ratings import evaluate_hidden_ratings, split_ratings
from engine.evaluation.tuning import compare_settings
from engine.interactions.split import rows_of
from engine.models.names import MODELS
from engine.person import Person
from engine.training import checkpoint
from engine.training.trainer import Trainer
from tests.training.second_device import second_device

RATINGS = {1: 5.0, 2: 1.0, 7: 4.0}


def test_the_stand_in_refuses_what_a_gpu_would():
    with second_device() as device:
        here, there = torch.ones(2), torch.ones(2, device=device)
        assert (there + here.to(device)).tolist() == [2, 2]
        for fault in (lambda: here + there, lambda: here[there.long()], there.numpy, there.double):
            with pytest.raises((RuntimeError, TypeError)):
                fault()


def test_models_train_and_answer_on_another_device(make_dataset, quick, tmp_path, monkeypatch):
    dataset, saved = make_dataset(films=90), tmp_path / "models.safetensors"
    monkeypatch.setattr("engine.models.factorisation.passes._WARM_UP_ENTRIES", 500)
    settings = quick.changed("ncf", sampled_films=64)
    with second_device() as device:
        trainer = Trainer(
            dataset.catalogue, rows_of(dataset.read_ratings(), dataset.items).to(device), settings
        )
        ensemble = trainer.train_all()
        report = evaluate_held_out(trainer, ensemble, trainer.place(ensemble), lambda done: None)
        assert report.devices["ncf"] == device.type
        trainer.refit(ensemble)
        checkpoint.save(ensemble, saved)
        there = Recommender(dataset, ensemble, trainer.place(ensemble))
        answers = ask_everything(there)
    loaded = checkpoint.load(saved, torch.device("cpu"))
    here = Recommender(dataset, loaded, checkpoint.placement_for(saved, loaded, dataset.catalogue))
    assert answers == ask_everything(here)


def test_other_splits_and_tuning_run_on_another_device(make_dataset, quick):
    dataset = make_dataset()
    with second_device() as device:
        rows = rows_of(dataset.read_ratings(), dataset.items).to(device)
        split = evaluate_hidden_ratings(dataset.catalogue, *split_ratings(rows, 0), quick)
        tuned = compare_settings(dataset.catalogue, rows, "ncf", {"quick": quick})
    assert 0 < split.models["blend"]["rmse"] < 2
    assert 0 < tuned.models["quick"]["rmse"] < 2


def ask_everything(recommender):
    picks = [recommender.recommend(RATINGS, model=model, not_seen={3}) for model in MODELS]
    shared = recommender.recommend_together([Person(RATINGS), Person(seen={4})])
    return (
        [[pick.movie_id for pick in each] for each in (*picks, *shared)],
        recommender.explain(RATINGS, [10, 11]),
        recommender.explain(dict.fromkeys(range(20, 60), 4), [10]),
        recommender.similar(1),
        recommender.next_question(RATINGS),
        recommender.taste_groups(),
    )
