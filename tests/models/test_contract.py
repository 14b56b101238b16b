"""What every model promises, whatever its insides."""

import copy

import pytest
import torch

from engine.interactions.csr import CSRInteractions
from engine.interactions.holdout import hide_half, simulate_newcomers
from engine.interactions.split import UserSplit, rows_of
from engine.models.factorisation.als import solve_rows, solve_rows_cg
from engine.models.registry import REGISTRY
from engine.training import checkpoint
from engine.training.status import served_run


@pytest.fixture(scope="module")
def ensemble(trained_starter):
    return checkpoint.load(served_run(trained_starter).held_out, torch.device("cpu"))


@pytest.fixture(scope="module")
def strangers(trained_starter, ensemble):
    """Users whom the held-out models never saw."""
    rows = rows_of(trained_starter.read_ratings(), trained_starter.items)
    return ensemble.vocabulary.gather(
        trained_starter.catalogue, rows.select(UserSplit.draw(rows, 0).test)
    )


@pytest.fixture(params=REGISTRY)
def model(request, ensemble):
    return ensemble.models[request.param]


def row(columns, stars):
    offsets = torch.tensor([0, len(columns)])
    return CSRInteractions.of_ratings(
        offsets, torch.tensor(columns).int(), torch.tensor(stars).float()
    )


@pytest.mark.parametrize("person", [row([], []), row([3], [0.5]), row([0, 1, 2], [5, 5, 5])])
def test_every_column_gets_a_finite_score(model, ensemble, person):
    for grid in model.score(person):
        assert grid.shape == (1, len(ensemble.vocabulary))
        assert grid.isfinite().all()


def test_a_batch_scores_as_its_people_do_alone(model, ensemble, strangers):
    torch.manual_seed(0)
    people = simulate_newcomers(strangers, len(ensemble.vocabulary)).shown
    together = model.score(people)
    for place in (0, 17, len(people) - 1):
        alone = model.score(people.select(torch.tensor([place])))
        for one, many in zip(alone, together, strict=True):
            torch.testing.assert_close(one[0], many[place], atol=1e-3, rtol=1e-3)


def test_some_columns_score_as_they_do_among_all(model):
    person, which = row([4, 40, 400], [5, 1, 3.5]), torch.tensor([7, 3000, 70])
    for some, every in zip(model.score(person, which), model.score(person), strict=True):
        torch.testing.assert_close(some, every[:, which], atol=1e-4, rtol=1e-4)


def test_the_order_of_ratings_does_not_matter(model):
    first, second = row([4, 40, 400], [5, 1, 3.5]), row([400, 4, 40], [3.5, 5, 1])
    torch.testing.assert_close(model.score(first), model.score(second), atol=1e-4, rtol=1e-4)


def test_folding_in_changes_nothing_in_the_model(model, strangers):
    before = copy.deepcopy(model.state_dict())
    model.score(strangers)
    torch.testing.assert_close(model.state_dict(), before, atol=0, rtol=0)


def test_kinder_ratings_give_kinder_predictions(model):
    harsh, kind = (model.score(row(range(8), [stars] * 8)).stars.mean() for stars in (2, 5))
    assert kind > harsh + 1


def test_peoples_own_ratings_rank_their_hidden_films_above_other_peoples(model, strangers):
    holdout = hide_half(strangers)
    affinity = model.score(holdout.shown).affinity
    ranks = affinity.argsort(1, descending=True).argsort(1).float().log1p()
    hidden = holdout.hidden
    own, others = (
        ranks[people, hidden.columns].mean() for people in (hidden.owners, hidden.owners - 1)
    )
    assert own < others - 0.15


def test_similarity_is_a_cosine(model, ensemble):
    similarity = model.similarity(5)
    assert similarity.shape == (len(ensemble.vocabulary),)
    assert 0.2 < similarity.max() <= 1.001


def test_mf_solves_the_new_row_exactly(ensemble):
    factors, person = ensemble.mf.ranking, row([4, 40, 400], [5, 1, 4])
    vector = factors.fold_in(person)[0].double().requires_grad_()
    confidence, wanted = torch.ones(len(factors.films)), torch.zeros(len(factors.films))
    confidence[person.columns], wanted[person.columns] = 2, torch.tensor([1.15, 0.55, 1])
    errors = confidence * (factors.films.double() @ vector - wanted) ** 2
    (errors.sum() + factors.penalty * (1 + 70 / 3) * vector.square().sum()).backward()
    assert vector.abs().max() > 1e-3
    assert vector.grad.abs().max() < 1e-4


def test_a_training_pass_comes_close_to_the_exact_rows(ensemble, strangers):
    factors = ensemble.mf.ranking
    everything = row(range(len(factors.films)), [4] * len(factors.films))
    for people in (strangers, everything, row([], []), row([3000], [0.5])):
        penalties = factors.penalty.expand(len(people))
        exact = solve_rows(people, factors.films, factors.gram, penalties)
        gaps = (solve_rows_cg(people, factors.films, factors.penalty) - exact).norm(dim=1)
        assert (gaps <= 0.02 * exact.norm(dim=1)).all()


def test_fine_tuning_improves_on_ncfs_starting_vectors(ensemble, strangers):
    ncf, holdout = ensemble.models["ncf"], hide_half(strangers)
    hidden = holdout.hidden

    def errors(scores):
        stars = scores.stars[hidden.owners, hidden.columns] - hidden.stars
        ranking = -scores.affinity.log_softmax(1)[hidden.owners, hidden.columns]
        return torch.stack([stars.square().mean(), ranking.mean()])

    started = ncf.decode(ncf.starting_vectors(holdout.shown))
    assert (errors(ncf.score(holdout.shown)) < errors(started)).all()
