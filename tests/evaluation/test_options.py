from dataclasses import replace

import pytest

from engine.core.errors import InputError
from engine.models.settings import Settings
from engine.training.candidates import USUAL_GRIDS, candidates, model_for
from engine.training.options import DEFAULTS, LIMITS, as_toml, change, departures, read_config


@pytest.fixture
def config(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "settings.toml").write_text(text, encoding)
        return read_config(tmp_path / "settings.toml")

    return read


def test_every_setting_has_limits_that_hold_its_default(config):
    assert set(LIMITS) == {name for own in DEFAULTS.values() for name in own}
    assert config(as_toml(Settings())) == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_file_gives_each_model_its_own(config, encoding):
    text = "epochs = 3\nseed = 7\n[NCF]\nepochs = 5\nmlp-layers = [12, 6]\nlearning_rate = '1e-3'"
    settings = config(text, encoding)
    assert departures(settings) == [
        "seed=7",
        "mf.epochs=3",
        "autoencoder.epochs=3",
        "ncf.learning_rate=0.001",
        "ncf.epochs=5",
        "ncf.mlp_layers=12x6",
    ]
    assert config(as_toml(settings)) == settings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no settings"),
        ("[ncf", "Cannot use settings.toml"),
        ("[svd]\nfactors = 8", "'svd' is not a model"),
        ("[autoencoder]\nfactors = 8", "autoencoder has no setting 'factors'"),
        ("[ncf]\nseed = 8", "ncf has no setting 'seed'"),
        ("epoch = 8", "no setting 'epoch'"),
        ("epochs = true", "whole number from 1 to 1000"),
        ("epochs = 2.5", "whole number"),
        ("epochs = [1, 2]", "whole number"),
        ("factors = 100000", "from 2 to 256"),
        ("dropout = 1", "from 0 to 0.9"),
        ("dropout = nan", "from 0 to 0.9"),
        ("learning_rate = 0", "from 0.00001 to 0.1"),
        ("seed = inf", "whole number"),
        ("mlp_layers = []", "1 to 4 widths"),
        ("mlp_layers = [8, 0]", "from 1 to 128"),
    ],
)
def test_a_bad_config_file_is_refused_with_its_cause(config, text, cause):
    with pytest.raises(InputError, match=cause):
        config(text)


@pytest.mark.parametrize("typed", ["24x12", "24,12", "24, 12", "[24, 12]", "24X12"])
def test_layers_as_people_type_them(typed):
    assert change(Settings(), "mlp_layers", typed).models["ncf"].mlp_layers == (24, 12)


def test_the_networks_weight_decay_does_not_reach_the_ridge_penalty():
    settings = change(Settings(), "weight_decay", "0.03")
    assert (settings.models["mf"], settings.models["ncf"].weight_decay) == (
        Settings().models["mf"],
        0.03,
    )
    assert change(settings, "weight_decay", "20", "mf").models["mf"].weight_decay == 20
    assert change(settings, "weight_decay", "auto") == Settings()


def test_candidates_are_every_combination_and_the_current_settings_once():
    current = replace(change(Settings(), "hidden_size", 8), seed=3)
    tried = candidates(current, "ncf", {"hidden_size": ["4", "8.0"], "epochs": ["1", "auto"]})
    assert len(tried) == 4
    assert tried["hidden_size=8 epochs=auto"] == current
    assert all(
        each.changed("ncf", hidden_size=8, epochs=None) == current for each in tried.values()
    )
    assert list(candidates(current, "ncf", {"epochs": ["1"]})) == ["epochs=1", "epochs=auto"]


def test_the_settings_to_tune_choose_the_model():
    assert [model_for(grid) for grid in ({}, {"mlp_layers": []}, {"star_factors": []})] == list(
        USUAL_GRIDS
    )
    with pytest.raises(InputError, match="one model at a time"):
        model_for({"star_factors": [], "dropout": []})
