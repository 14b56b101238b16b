"""Each figure against scikit-learn, or against a case worked out on paper."""

import math

import numpy as np
import pytest
import torch
from sklearn import metrics as reference

from engine.evaluation import curves
from engine.evaluation.predictions import Predictions
from engine.evaluation.scoreboard import Scoreboard
from engine.interactions.csr import CSRInteractions, offsets_of
from engine.interactions.holdout import Holdout
from engine.metrics import metrics
from engine.models.baselines import MeanBaselines


def rows(*people):
    """Each person is a dict of stars by column."""
    return CSRInteractions.of_ratings(
        offsets_of(torch.tensor([len(person) for person in people])),
        torch.tensor([column for person in people for column in person], dtype=torch.int64),
        torch.tensor([float(stars) for person in people for stars in person.values()]),
    )


def crowd(users=40, each=25, seed=0):
    stars = np.random.default_rng(seed).integers(1, 11, (users, each)) / 2
    return rows(*(dict(enumerate(row)) for row in stars))


def noisy(hidden, spread, seed=0):
    noise = torch.randn(len(hidden.stars), generator=torch.Generator().manual_seed(seed))
    return hidden.stars + spread * noise


def measure(hidden, film_count=100, **outcomes):
    return Scoreboard(hidden, film_count).report("", outcomes)


def listing(hidden, listed):
    return Predictions(None, listed, hidden.dense(hidden.stars, 100).gather(1, listed))


@pytest.mark.parametrize("decimals", [0, 1, 5], ids=["many ties", "some ties", "no ties"])
def test_figures_of_stars_match_scikit_learn(decimals):
    hidden = crowd()
    guesses = noisy(hidden, 1.5).round(decimals=decimals)
    figures = measure(hidden, model=Predictions(guesses)).models["model"]
    stars, liked = hidden.stars.numpy(), hidden.stars.numpy() >= 4
    expected = {
        "rmse": reference.root_mean_squared_error(stars, guesses),
        "mae": reference.mean_absolute_error(stars, guesses),
        "auc": reference.roc_auc_score(liked, guesses),
        "average_precision": reference.average_precision_score(liked, guesses),
        "accuracy": reference.accuracy_score(liked, guesses >= 3.75),
    }
    assert figures == pytest.approx(expected, abs=1e-5)


def test_accuracy_rounds_to_whole_stars_where_the_data_has_no_halves():
    report = measure(
        rows({0: 4, 1: 3, 2: 5, 3: 1}), model=Predictions(torch.tensor([3.6, 3.4, 3, 1]))
    )
    assert report.models["model"]["accuracy"] == 0.75


def test_a_resample_counts_as_scikit_learns_weights_do():
    hidden = crowd()
    guesses, liked = noisy(hidden, 1).round(decimals=1), hidden.stars >= 4
    weights = torch.randint(4, (2, len(guesses)), generator=torch.Generator().manual_seed(0))
    sweep = metrics.Ranked(guesses, hidden.stars).sweep(weights.float())
    for auc, precision, own in zip(sweep.auc(), sweep.average_precision(), weights, strict=True):
        weighted = {"y_true": liked, "y_score": guesses, "sample_weight": own}
        assert auc == pytest.approx(reference.roc_auc_score(**weighted), abs=1e-5)
        assert precision == pytest.approx(reference.average_precision_score(**weighted), abs=1e-5)


@pytest.mark.parametrize("k", [5, 10, 20])
def test_ndcg_matches_scikit_learn(k):
    hidden = crowd()
    affinity = torch.rand(len(hidden), 100, generator=torch.Generator().manual_seed(0))
    report = measure(hidden, model=listing(hidden, affinity.topk(20).indices))
    expected = reference.ndcg_score(hidden.dense(hidden.stars, 100) >= 4, affinity, k=k)
    assert report.models["model"][f"ndcg_at_{k}"] == pytest.approx(expected, abs=1e-6)


def test_figures_of_lists_on_paper():
    hidden = rows({0: 5, 1: 2, 2: 4, 9: 4.5}, {0: 3, 8: 4}, {1: 1})
    listed = torch.tensor([[0, 1, 2, 3, 4], [0, 1, 2, 3, 5], [0, 1, 2, 3, 4]])
    figures = measure(hidden, 20, model=listing(hidden, listed)).models["model"]
    # The first finds two of three likes, the second none of one, and the third has none to find.
    expected = {
        "ndcg_at_5": (1 + 1 / 2) / (1 + 1 / math.log2(3) + 1 / 2) / 2,
        "precision_at_5": 2 / 5 / 2,
        "recall_at_5": 2 / 3 / 2,
        "hit_rate_at_5": 1 / 2,
        "disliked_at_5": 2 / 5,
        "coverage_at_5": 6 / 20,
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_a_list_leaves_out_what_the_person_showed():
    shown = rows({0: 5, 2: 1})
    top = metrics.top_columns(torch.tensor([[9.0, 1, 8, 2]]), Holdout(shown, rows({}), shown), 2)
    assert top.tolist() == [[3, 1]]


def test_baselines_on_paper():
    means = MeanBaselines(rows({0: 5, 1: 3}, {0: 4}), 3)
    guesses = means.stars(rows({1: 2}, {}), rows({0: 1, 2: 1}, {1: 1}))
    assert guesses["global_mean"].tolist() == [4, 4, 4]
    assert guesses["user_and_film_means"].tolist() == [(2 + 4.5) / 2, (2 + 4) / 2, (4 + 3) / 2]


def test_the_curve_lies_on_scikit_learns():
    hidden = crowd()
    guesses = noisy(hidden, 1.5)
    curve = curves.precision_recall(guesses, hidden.stars)
    precision, recall, _ = reference.precision_recall_curve(hidden.stars >= 4, guesses)
    assert curve["recall"][-1] == 1
    for across, up in zip(curve["recall"], curve["precision"], strict=True):
        assert np.hypot(recall - across, precision - up).min() < 1e-6


def test_distributions_on_paper():
    found = curves.distribution(torch.tensor([0.5, 3.05, 3.05, 5]), torch.tensor([1.0, 3.5, 4, 5]))
    bins = {
        side: {
            stars: share for stars, share in zip(found["stars"], found[side], strict=True) if share
        }
        for side in ("liked", "disliked")
    }
    assert bins == {"liked": {3.0625: 0.5, 4.9375: 0.5}, "disliked": {0.5625: 0.5, 3.0625: 0.5}}


def test_auc_by_ratings_keeps_the_groups_apart_and_drops_empty_ones():
    hidden = crowd()
    guesses, shown = noisy(hidden, 2), torch.tensor([10, 11, 50, 101])[hidden.owners % 4]
    groups = {"1-10": shown == 10, "11-50": (shown == 11) | (shown == 50), "over 100": shown == 101}
    expected = {
        group: reference.roc_auc_score(hidden.stars[mask] >= 4, guesses[mask])
        for group, mask in groups.items()
    }
    assert curves.auc_by_ratings(guesses, hidden.stars, shown) == pytest.approx(expected)


def test_a_figure_that_is_undefined_is_absent():
    hidden = rows({0: 2}, {1: 3})
    outcome = listing(hidden, torch.tensor([[5], [6]]))
    report = measure(hidden, lists=outcome, stars=Predictions(hidden.stars))
    assert set(report.models["stars"]) == {"rmse", "mae", "accuracy"}
    assert {name.partition("_at_")[0] for name in report.models["lists"]} == {"coverage"}


def test_the_interval_is_as_wide_as_the_spread_between_users_not_ratings():
    hidden = crowd(users=200)
    # All of a user's errors are the same, so there are 200 observations, not 5,000.
    errors = torch.rand(200, generator=torch.Generator().manual_seed(0))
    report = measure(hidden, model=Predictions(hidden.stars + errors[hidden.owners]))
    low, high = report.intervals["model"]["mae"]
    assert low < report.models["model"]["mae"] < high
    assert (high - low) / 2 == pytest.approx(1.96 * float(errors.std()) / 200**0.5, rel=0.15)


def test_intervals_hold_the_truth_and_noise_seldom_wins():
    covered = wins = 0
    for seed in range(100):
        hidden = crowd(60, 5, seed)
        twins = {name: Predictions(noisy(hidden, 1, 2 * seed + at)) for at, name in enumerate("ab")}
        report = measure(hidden, **twins)
        low, high = report.intervals["a"]["rmse"]
        covered += low <= 1 <= high
        wins += len(report.leaders["rmse"]) == 1
    assert 88 <= covered < 100
    assert wins <= 12


def test_a_small_steady_lead_wins_although_the_intervals_overlap():
    hidden = crowd()
    errors = noisy(hidden, 1) - hidden.stars
    report = measure(
        hidden,
        worse=Predictions(hidden.stars + 1.01 * errors),
        better=Predictions(hidden.stars + errors),
    )
    assert report.intervals["better"]["rmse"][1] > report.intervals["worse"]["rmse"][0]
    assert report.leaders["rmse"] == ["better"]
    assert report.best("rmse") == "better"


def test_a_handful_of_users_gives_no_interval_and_no_winner():
    hidden = crowd(users=3)
    report = measure(
        hidden, good=Predictions(noisy(hidden, 0.1)), bad=Predictions(noisy(hidden, 2))
    )
    assert report.intervals == {"good": {}, "bad": {}}
    assert report.leaders == {}
