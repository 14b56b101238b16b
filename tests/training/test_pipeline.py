import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import torch

from engine import MovierecError, Recommender
from engine.datasets.store import DatasetStore
from engine.models.names import MODELS
from engine.pipeline import train
from engine.training import status
from engine.training.options import DEFAULTS
from engine.training.status import is_trained, ready_models, served_run

RATINGS = {1: 5, 2: 1}


def stages_of(dataset, **options):
    heard = []
    train(dataset, device="cpu", on_progress=heard.append, **options)
    fractions = [progress.fraction for progress in heard]
    assert fractions == sorted(fractions)
    return " | ".join(dict.fromkeys(f"{progress.stage} {progress.notice}" for progress in heard))


def interrupt(dataset, stage, **options):
    def listen(progress):
        if stage in progress.stage:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(dataset, device="cpu", on_progress=listen, **options)


def stars(dataset):
    return Recommender.open(dataset, train=False).predict(RATINGS, range(3, 20))


def test_the_first_model_serves_while_the_others_train(make_dataset, quick):
    dataset = make_dataset()
    with pytest.raises(MovierecError, match="No model is trained"):
        Recommender.open(dataset, train=False)
    interrupt(dataset, "autoencoder", settings=quick)
    assert ready_models(dataset) == ("blend", "mf")
    recommender = Recommender.open(dataset, train=False)
    assert len(recommender.recommend(RATINGS)) == len(recommender.similar(1)) == 10
    assert recommender.next_question(RATINGS).movie_id not in RATINGS
    with pytest.raises(MovierecError, match="still to be trained"):
        recommender.recommend(RATINGS, model="ncf")


def test_an_interrupted_training_goes_on_to_the_very_same_models(make_dataset, quick):
    dataset = make_dataset()
    interrupt(dataset, "NCF", settings=quick)
    stages = stages_of(dataset)
    assert "NCF" in stages
    assert "autoencoder" not in stages
    resumed = stars(dataset)
    assert "autoencoder" in stages_of(dataset, force=True)
    assert stars(dataset) == resumed
    assert stages_of(dataset) == ""


def test_old_models_serve_until_new_settings_have_finished(make_dataset, quick):
    dataset, other = make_dataset(), replace(quick, seed=1)
    train(dataset, settings=quick)
    before = stars(dataset)
    interrupt(dataset, "Measuring", settings=other)
    assert stars(dataset) == before
    train(dataset, settings=other)
    assert stars(dataset) != before
    assert len(status.runs_of(dataset)) == 1


def test_settings_that_diverge_leave_the_old_models(make_dataset, quick):
    dataset = make_dataset()
    train(dataset, settings=quick)
    before = stars(dataset)
    with pytest.raises(MovierecError, match="diverged"):
        train(dataset, settings=quick.changed("ncf", learning_rate=1e30, epochs=3))
    assert stars(dataset) == before


def test_new_data_or_a_new_format_needs_training_again(make_dataset, quick, home, monkeypatch):
    dataset = make_dataset()
    train(dataset, settings=quick)
    assert is_trained(dataset)
    with monkeypatch.context() as patch:
        patch.setattr(status, "MODEL_FORMAT", status.MODEL_FORMAT + 1)
        assert not is_trained(dataset)
    dataset.summary = replace(dataset.summary, fingerprint="other")
    assert not is_trained(dataset)
    assert is_trained(DatasetStore(home).open("small"))


@pytest.mark.parametrize("part", ["held_out", "refitted"])
def test_a_truncated_model_is_rebuilt_with_a_message(make_dataset, quick, part):
    dataset = make_dataset()
    train(dataset, settings=quick)
    before, path = stars(dataset), getattr(served_run(dataset), part)
    path.write_bytes(path.read_bytes()[:-100])
    assert "damaged" in stages_of(dataset)
    assert stars(dataset) == before


def test_two_trainings_at_once_train_once(make_dataset, quick):
    dataset = make_dataset()
    with ThreadPoolExecutor(2) as pool:
        stages = list(pool.map(lambda _: stages_of(dataset, settings=quick), range(2)))
    assert sum("autoencoder" in heard for heard in stages) == 1


@pytest.mark.parametrize(
    "shape",
    [
        {"stars": 5},
        {"stars": 1},
        {"users": 6, "films": 3, "share": 1},
        {"users": 30, "films": 400, "share": 0.01},
    ],
)
def test_odd_data_still_gives_finite_stars(make_dataset, quick, shape):
    dataset = make_dataset(**shape)
    train(dataset, settings=quick.changed("mf", **DEFAULTS["mf"]))
    recommender = Recommender.open(dataset)
    for model in MODELS:
        assert all(map(math.isfinite, recommender.predict({1: 4}, [2, 3], model)))
        assert all(map(math.isfinite, recommender.scores({1: 4}, [2, 3], model)))
    assert recommender.next_question({1: 4}).movie_id != 1
    assert len(recommender.taste_groups()) <= 8


def test_too_few_users_is_a_clear_error(make_dataset):
    with pytest.raises(MovierecError, match="at least 5 users"):
        train(make_dataset(users=3))


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a computer without CUDA")
def test_an_absent_device_is_a_clear_error(make_dataset):
    with pytest.raises(MovierecError, match="no cuda device"):
        train(make_dataset(), device="cuda")


def test_a_data_set_can_be_removed_while_it_trains(make_dataset, quick, home):
    dataset = make_dataset()

    def remove(progress):
        if ready_models(dataset):
            DatasetStore(home).remove(dataset.name)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(dataset, device="cpu", settings=quick, on_progress=remove)
    assert not dataset.folder.exists()
