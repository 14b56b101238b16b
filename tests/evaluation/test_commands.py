import pytest

from engine import Recommender, pipeline
from engine.evaluation import hidden_ratings
from engine.evaluation.figures import FIGURES
from engine.evaluation.matrix import ratings_of_user
from engine.models.names import BASELINES, MODELS, label_of
from engine.models.settings import Settings
from engine.training.options import LIMITS, OWN_SCALE, as_toml, change, current_settings
from engine.training.status import served_run
from tests.cli.conftest import Shell
from tests.evaluation.conftest import QUICK, install, write_release


def served(dataset):
    return served_run(dataset).served.read_bytes()


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.delattr(pipeline, "train")


@pytest.mark.usefixtures("no_training")
def test_evaluate_gives_every_figure_from_the_saved_report(run):
    report = run.json("evaluate")
    assert "held-out users" in report["split"]
    assert set(report["models"]) == {*MODELS, *BASELINES}
    for model in MODELS:
        assert set(report["models"][model]) == {*FIGURES, "training_seconds"}
    assert "rmse" not in report["models"]["popularity"]
    assert report["models"]["global_mean"]["auc"] == 0.5
    assert "global_mean" not in report["leaders"]["rmse"]


def test_the_table_holds_the_same_figures_at_the_chosen_length(run):
    report, lines = run.json("evaluate"), run("evaluate", "-k", 5).stdout.splitlines()
    assert f"stars are {report['models']['blend']['mae']:.2f} off" in lines[0]
    assert report["split"] in lines
    for name, figures in report["models"].items():
        own = " ".join(line for line in lines if line.startswith(label_of(name)))
        for figure in figures.keys() & {"rmse", "auc", "ndcg_at_5", "recall_at_5"}:
            assert f"{figures[figure]:.3f}±" in own
        assert ("s on cpu" in own) == (name in MODELS)


@pytest.mark.parametrize("damage", ["", '{"split": "cut', "[]", "{}"])
def test_a_damaged_report_is_made_again_without_training(run, dataset, damage):
    before, weights = run.json("evaluate"), served(dataset)
    served_run(dataset).report.write_text(damage)
    assert "report was damaged" in run("evaluate").stderr
    assert run.json("evaluate") == before
    assert served(dataset) == weights


def test_a_random_split_says_that_it_trains_and_then_is_cached(run, dataset, monkeypatch):
    on_users, weights = run.json("evaluate"), served(dataset)
    first = run("evaluate", "--split", "ratings")
    assert "trains every model again" in first.stderr.splitlines()[0]
    assert "hidden ratings of" in first.stdout
    assert (run.json("evaluate"), served(dataset)) == (on_users, weights)
    with monkeypatch.context() as patch:
        patch.delattr(hidden_ratings, "evaluate_hidden_ratings")
        again = run("evaluate", "--split", "ratings")
    assert (again.stdout, again.stderr) == (first.stdout, "")
    run("train", "--seed", 1)
    assert "trains every model again" in run("evaluate", "--split", "ratings").stderr


def test_the_smallest_data_set_is_measured_without_claiming_a_winner(home, tmp_path):
    install(home, write_release(tmp_path / "tiny", users=6, films=14))
    for arguments in (["evaluate"], ["evaluate", "--split", "ratings"], ["tune", "--epochs", "1"]):
        *tables, _ = Shell()(*arguments).stdout.splitlines()
        assert "RMSE" in " ".join(tables)
        assert not {"✓", "≈", "±"} & set("".join(tables))


def test_train_uses_and_remembers_the_flags(run, dataset):
    run("train", "--hidden-size", "ncf=12", "--hidden-size", 6, "--mlp-layers", "5x3")
    settings = current_settings(dataset)
    assert (settings.models["autoencoder"].hidden_size, settings.models["ncf"].hidden_size) == (
        6,
        12,
    )
    assert (settings.models["mf"], settings.models["ncf"].mlp_layers) == (
        QUICK.models["mf"],
        (5, 3),
    )
    assert Recommender.open(dataset)._ensemble.models["ncf"].mlp_films.shape[1] == 5
    said = run("train").stderr
    assert "already trained" in said
    assert "ncf.hidden_size=12" in said


@pytest.mark.parametrize("end", ["low", "high"])
def test_the_models_train_at_the_ends_of_the_stated_limits(run, end):
    too_much = ("epochs", "star_epochs", "learning_rate")  # too slow, or NCF diverges
    flags = [
        f"--{name.replace('_', '-')}={getattr(limit, end):f}"
        for name, limit in LIMITS.items()
        if end == "low" or name not in too_much
    ]
    run("train", *flags, "--weight-decay", f"mf={getattr(OWN_SCALE['mf', 'weight_decay'], end)}")
    assert all(0 < run.json("evaluate")["models"][model]["rmse"] < 4.5 for model in MODELS)
    assert len(run.json("recommend")) == 10


def test_a_config_file_and_the_defaults_forget_the_last_settings(
    run, dataset, tmp_path, monkeypatch
):
    asked = []
    monkeypatch.setattr(pipeline, "train", lambda *_, settings, **__: asked.append(settings))
    (tmp_path / "a.toml").write_text("seed = 4\n[ncf]\nepochs = 9")
    run("train", "--config", tmp_path / "a.toml", "--seed", 5)
    run("train", "--defaults")
    assert asked == [Settings.from_dict({"seed": 5, "ncf": {"epochs": 9}}), Settings()]
    assert run("train", "--show-settings").stdout.strip() == as_toml(QUICK)
    assert len(asked) == 2


@pytest.mark.usefixtures("no_training")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train --epochs 0", "from 1 to 1000"),
        ("train --dropout mf=0.1", "mf has no setting"),
        ("train --config missing.toml", "Cannot read missing.toml"),
        ("tune --hidden-size 32,lots", "cannot be 'lots'"),
        ("tune --model mf --dropout 0.1", "mf has no setting"),
        ("tune --epochs 1,2,3,4,5,6 --hidden-size 4,5,6,7,8,9", "36 combinations"),
        ("evaluate -k 7", "'7' is not one of"),
        ("recommend --as-user 999", "ids from 1 to 120"),
        ("recommend --as-user 1 --with me", "leave out --as-user"),
    ],
)
def test_bad_input_is_refused_before_any_training(run, arguments, cause):
    assert cause in run.failure(*arguments.split())


@pytest.mark.parametrize("model", ["mf", "autoencoder", "ncf"])
def test_tune_compares_on_validation_users_and_changes_nothing(run, dataset, model):
    weights = served(dataset)
    found = run.json("tune", "--model", model, "--epochs", "1,4", "--by", "rmse")
    errors = {name: figures["rmse"] for name, figures in found["candidates"].items()}
    assert list(errors) == ["epochs=1", "epochs=4", "epochs=2"]
    assert errors["epochs=1"] != errors["epochs=4"]
    assert (found["best"], found["current"]) == (min(errors, key=errors.get), "epochs=2")
    assert "validation users" in found["split"]
    assert served(dataset) == weights


def test_tune_can_keep_the_best(run, dataset):
    result = run("tune", "--epochs", "1,30", "--keep")
    assert "epochs=2 (current)" in result.stdout
    assert "epochs=30 has the best NDCG" in result.stderr
    assert current_settings(dataset) == change(QUICK, "epochs", 30, "autoencoder")


def test_recommend_as_a_user_of_the_data_set(run, dataset, tmp_path):
    written = (write_release(tmp_path / "same") / "ratings.csv").read_text().splitlines()
    rows = (line.split(",") for line in written if line.startswith("7,"))
    ratings = {int(film): float(stars) for _, film, stars, _ in rows}
    assert ratings_of_user(dataset, 7) == ratings
    picks = Recommender.open(dataset).recommend(ratings, 3)
    listed = run.json("recommend", "--as-user", 7, "-n", 3)
    assert [film["movie_id"] for film in listed] == [pick.movie_id for pick in picks]
    liked, recommended = run("recommend", "--as-user", 7, "-n", 3).stdout.split("Recommended")
    shown = [ratings[int(line.split()[0])] for line in liked.strip().splitlines()[2:]]
    assert shown == sorted(ratings.values(), reverse=True)[:3]
    assert all(pick.label in recommended for pick in picks)
    assert run.json("ratings") == []
