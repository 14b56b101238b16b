"""These run wherever there is a CUDA or MPS device, and skip elsewhere."""

import pytest

from engine import Recommender
from engine.core.home import Home
from engine.datasets.store import DatasetStore
from engine.evaluation.report import read_report
from engine.models.devices import choose_device
from engine.models.names import MODELS
from engine.pipeline import train

GPU = choose_device().type
RATINGS = {2571: 5.0, 4973: 4.5, 1: 2.0}
pytestmark = pytest.mark.skipif(GPU == "cpu", reason="needs a CUDA or MPS device")


@pytest.fixture(scope="module")
def trained_on_gpu(tmp_path_factory):
    dataset = DatasetStore(Home(tmp_path_factory.mktemp("gpu"))).active()
    train(dataset, device=GPU)
    return dataset


@pytest.mark.parametrize("model", MODELS)
def test_quality_agrees_with_the_cpus(trained_on_gpu, trained_starter, model):
    gpu, cpu = read_report(trained_on_gpu), read_report(trained_starter)
    assert gpu.devices[model] == GPU
    assert gpu.models[model]["rmse"] == pytest.approx(cpu.models[model]["rmse"], abs=0.015)
    assert gpu.models[model]["ndcg_at_10"] == pytest.approx(
        cpu.models[model]["ndcg_at_10"], abs=0.04
    )


@pytest.mark.parametrize("trained", ["trained_on_gpu", "trained_starter"])
def test_models_from_either_device_answer_alike_on_both(request, trained):
    gpu, cpu = (
        Recommender.open(request.getfixturevalue(trained), device=name) for name in (GPU, "cpu")
    )
    films = [pick.movie_id for pick in gpu.recommend(RATINGS)]
    for model in MODELS:
        assert gpu.predict(RATINGS, films, model) == pytest.approx(
            cpu.predict(RATINGS, films, model), abs=0.01
        )
    assert gpu.similar(1)[0] == cpu.similar(1)[0]
    assert gpu.next_question(RATINGS) == cpu.next_question(RATINGS)
    assert all(gpu.explain(RATINGS, films))
    assert len(gpu.taste_groups()) >= 6
