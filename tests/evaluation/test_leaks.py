"""What is measured must have no effect on what is learned, to the last bit."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from engine import Recommender, pipeline
from engine.evaluation import held_out, hidden_ratings
from engine.evaluation.new_films import predict_new_films
from engine.evaluation.predictions import predict
from engine.evaluation.report import read_report
from engine.evaluation.tuning import compare_settings
from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import Holdout, hide_half
from engine.interactions.split import UserSplit, rows_of
from engine.models.baselines import MeanBaselines
from engine.models.content.placement import Placement
from engine.models.names import MODELS
from engine.reports import later_ratings
from engine.training import checkpoint
from engine.training.candidates import candidates
from engine.training.status import served_run
from tests.evaluation.conftest import QUICK


@pytest.fixture
def rows(camps):
    return rows_of(camps.read_ratings(), camps.items)


def tampered(rows, users=None):
    """These users' ratings, or everyone's, moved to other films and turned upside down."""
    theirs = torch.isin(rows.owners, torch.arange(len(rows)) if users is None else users)
    return CSRInteractions.of_ratings(
        rows.offsets,
        torch.where(theirs, (rows.columns + 1) % 80, rows.columns),
        torch.where(theirs, 5.5 - rows.stars, rows.stars),
    )


def learned(ensemble):
    parts = [ensemble.vocabulary, ensemble.clusters, *ensemble.stackers.values()]
    weights = [model.state_dict() for model in ensemble.models.values()]
    tensors = [tensor for own in (*map(vars, parts), *weights) for tensor in own.values()]
    return sorted(tensor.numpy().tobytes() for tensor in tensors)


@pytest.fixture
def measured(monkeypatch):
    """What had been learned, each time that a report was made."""
    seen, measure = [], held_out.measure

    def watch(split, ensemble, placement, history, means, holdout):
        tables = [*vars(means).values(), placement.places]
        seen.append(learned(ensemble) + [table.numpy().tobytes() for table in tables])
        return measure(split, ensemble, placement, history, means, holdout)

    for module in (held_out, hidden_ratings):
        monkeypatch.setattr(module, "measure", watch)
    return seen


def test_held_out_users_teach_the_measured_models_nothing(dataset, rows, measured, monkeypatch):
    split, errors = UserSplit.draw(rows, QUICK.seed), []
    for given in (rows, tampered(rows, split.test), tampered(rows, split.training[:1])):
        monkeypatch.setattr(pipeline, "rows_of", lambda ratings, items, given=given: given)
        pipeline.train(dataset, device="cpu", force=True)
        errors.append(read_report(dataset).models["blend"]["rmse"])
    as_it_is, test_users_changed, one_training_user_changed = measured
    assert test_users_changed == as_it_is
    assert one_training_user_changed != as_it_is
    assert errors[1] != errors[0]


def test_hidden_ratings_teach_the_measured_models_nothing(camps, rows, measured):
    training, hidden = hidden_ratings.split_ratings(rows, 0)
    test_user = UserSplit.draw(training, QUICK.seed).test[:1]
    reports = [
        hidden_ratings.evaluate_hidden_ratings(camps.catalogue, *parts, QUICK)
        for parts in (
            (training, hidden),
            (training, tampered(hidden)),
            (tampered(training, test_user), hidden),
        )
    ]
    as_it_is, hidden_changed, one_users_training_changed = measured
    assert hidden_changed == as_it_is
    assert one_users_training_changed != as_it_is
    assert reports[0].models["mf"]["rmse"] < reports[0].models["global_mean"]["rmse"]
    assert reports[1].models["mf"]["rmse"] != reports[0].models["mf"]["rmse"]


def test_tuning_never_looks_at_the_test_users(camps, rows):
    tried = candidates(QUICK, "autoencoder", {"hidden_size": ["4"]})
    split = UserSplit.draw(rows, QUICK.seed)
    as_it_is, test_changed, validation_changed = (
        compare_settings(camps.catalogue, given, "autoencoder", tried).intervals
        for given in (rows, tampered(rows, split.test), tampered(rows, split.validation))
    )
    assert test_changed == as_it_is != validation_changed


def cells(rows):
    return list(zip(rows.owners.tolist(), rows.columns.tolist(), rows.stars.tolist(), strict=True))


def test_both_splits_put_each_rating_on_one_side(rows):
    half, (training, hidden) = hide_half(rows), hidden_ratings.split_ratings(rows, 0)
    assert sorted(cells(half.shown) + cells(half.hidden)) == cells(rows)
    assert sorted(cells(training) + cells(hidden)) == cells(rows)
    assert len(hidden.stars) == round(len(rows.stars) / 5)
    assert cells(hidden_ratings.split_ratings(rows, 1)[1]) != cells(hidden)


def test_a_large_data_set_hides_ratings_of_a_sample_of_users(rows, monkeypatch):
    monkeypatch.setattr(hidden_ratings, "_MOST_MEASURED_USERS", 10)
    training, hidden = hidden_ratings.split_ratings(rows, 0)
    assert 0 < (hidden.sizes > 0).sum() <= 10
    assert sorted(cells(training) + cells(hidden)) == cells(rows)


def test_what_is_measured_is_what_a_person_is_told_from_the_shown_ratings_alone(camps, rows):
    ensemble = checkpoint.load(served_run(camps).held_out, torch.device("cpu"))
    placement = Placement.of(camps.catalogue, ensemble)
    half, means = hide_half(rows.select(torch.arange(3))), MeanBaselines(rows, 80)
    outcomes = predict(ensemble, placement, means, half)
    other = predict(
        ensemble, placement, means, Holdout(half.shown, tampered(half.hidden), half.excluded)
    )
    recommender, ids = Recommender(camps, ensemble, placement), camps.catalogue.movie_ids.tolist()
    shown = {ids[film]: stars for user, film, stars in cells(half.shown) if user == 0}
    asked = [ids[film] for user, film, _ in cells(half.hidden) if user == 0]
    for model in MODELS:
        told = recommender.predict(shown, asked, model)
        assert outcomes[model].guesses[: len(asked)].tolist() == pytest.approx(told, abs=1e-4)
        assert torch.equal(outcomes[model].listed, other[model].listed)


def test_later_ratings_teach_the_measured_models_and_their_lists_nothing(decades, measured):
    ratings, lists = decades.read_ratings(with_days=True), []
    cut = later_ratings.TimeSplit.of(ratings, decades.items, 0).first_day
    is_later = ratings.days >= np.datetime64(cut).astype(int)

    class Watched(Recommender):
        def recommend(self, ratings, *arguments, **options):
            picks = super().recommend(ratings, *arguments, **options)
            lists[-1].append((ratings, [pick.movie_id for pick in picks]))
            return picks

    def found(flipped):
        given = replace(ratings, stars=np.where(flipped, 5.5 - ratings.stars, ratings.stars))
        split = later_ratings.TimeSplit.of(given, decades.items, 0)
        lists.append([])
        serve = partial(Watched, decades)
        return later_ratings.evaluate_later_ratings(decades.catalogue, split, QUICK, serve).models

    as_it_is, later_changed, _ = map(found, (False, is_later, ~is_later))
    assert measured[0] == measured[1] != measured[2]
    assert lists[0] == lists[1] != lists[2]
    assert later_changed["blend"]["rmse"] > as_it_is["blend"]["rmse"]


def test_a_new_film_is_judged_without_its_own_or_the_hidden_ratings(decades):
    catalogue, rows = decades.catalogue, rows_of(decades.read_ratings(), decades.items)
    ensemble = checkpoint.load(served_run(decades).held_out, torch.device("cpu"))
    is_new, people = torch.from_numpy(catalogue.years) >= 2009, rows.select(torch.arange(20))
    shown, hidden = (people.keep(side[people.columns]) for side in (~is_new, is_new))
    as_it_is = predict_new_films(catalogue, ensemble, 2009, is_new, shown, hidden)
    vocabulary = ensemble.vocabulary
    new = is_new[vocabulary.positions(catalogue)]
    vocabulary.tallies[1:, new] = 0  # nobody liked them, and all gave no stars
    flipped = replace(hidden, stars=5.5 - hidden.stars)
    changed = predict_new_films(catalogue, ensemble, 2009, is_new, shown, flipped)
    for name, predictions in as_it_is.items():
        assert torch.equal(predictions.guesses, changed[name].guesses)
        assert torch.equal(predictions.listed, changed[name].listed)
    vocabulary.tallies[1:, ~new] = 0
    older_changed = predict_new_films(catalogue, ensemble, 2009, is_new, shown, hidden)
    assert not torch.equal(as_it_is["blend"].guesses, older_changed["blend"].guesses)
