import pytest
import torch

from engine.interactions.csr import CSRInteractions, offsets_of
from engine.interactions.holdout import hide_half, simulate_newcomers
from engine.models.factorisation.least_squares import blocks_of
from engine.models.model import Scores
from engine.models.neural.objective import FilmSample, differentiate_loss

WIDTH = 60


@pytest.fixture(params=range(3))
def grid(request):
    torch.manual_seed(request.param)
    grid = torch.randint(1, 11, (40, WIDTH)) / 2 * (torch.rand(40, WIDTH) < torch.rand(40, 1))
    grid[3], grid[:, 5] = 0, 0
    return grid


def sparse(grid):
    return CSRInteractions.of_ratings(
        offsets_of((grid > 0).sum(1)), grid.nonzero()[:, 1].int(), grid[grid > 0]
    )


def dense(rows, width=WIDTH):
    return rows.dense(rows.stars, width)


def test_rows_behave_as_their_dense_matrix(grid):
    rows, chosen, table = sparse(grid), torch.tensor([9, 3, 9, 0]), torch.randn(WIDTH, 4)
    assert dense(rows.select(chosen)).equal(grid[chosen])
    assert dense(rows.keep(rows.stars > 3)).equal(grid * (grid > 3))
    assert dense(rows.keep(rows.stars > 3).join(rows.keep(rows.stars <= 3))).equal(grid)
    assert dense(rows.transpose(WIDTH), len(grid)).equal(grid.T)
    assert dense(rows, 10).equal(grid[:, :10])
    torch.testing.assert_close(rows.weighted_sum(table, rows.stars), grid @ table)


def test_blocks_hold_every_entry_once(grid):
    rebuilt = torch.zeros_like(grid)
    for block in blocks_of(sparse(grid)):
        rebuilt.index_put_((block.rows[:, None], block.columns), block.stars, accumulate=True)
    assert rebuilt.equal(grid)


def test_hiding_half_keeps_shown_and_hidden_apart(grid):
    few, most = hide_half(sparse(grid), 3), hide_half(sparse(grid))
    assert (dense(most.shown) + dense(most.hidden)).equal(grid)
    assert most.hidden.sizes.equal((grid > 0).sum(1) // 2)
    assert few.shown.sizes.equal(most.shown.sizes.clamp(max=3))
    assert dense(few.hidden).equal(dense(most.hidden))


def test_a_simulated_newcomer_is_never_shown_a_hidden_rating(grid):
    holdout = simulate_newcomers(sparse(grid), WIDTH)
    watched = holdout.shown.dense(holdout.shown.watched, WIDTH)
    assert watched.any()
    assert not (watched * dense(holdout.hidden)).any()
    assert (dense(holdout.excluded) + dense(holdout.hidden)).equal(grid)


def test_a_film_sample_is_unbiased_and_of_the_size_asked():
    torch.manual_seed(0)
    chances, totals = FilmSample.chances(1e4 / torch.arange(1, 201), 50), torch.zeros(200)
    for _ in range(2000):
        sample = FilmSample(chances)
        assert abs(len(sample.weights) - 50) <= 1
        totals[sample.columns] += sample.weights / 2000
    assert (totals - 1).abs().max() < 0.2


def test_the_loss_leaves_its_own_derivative_in_the_scores():
    torch.manual_seed(0)
    columns = torch.stack([torch.randperm(40)[:12] for _ in range(6)]).flatten()
    rows = CSRInteractions.of_ratings(torch.arange(7) * 12, columns, torch.randint(1, 6, (72,)) / 1)
    holdout, sample = hide_half(rows), FilmSample(FilmSample.chances(torch.arange(40.0), 30))
    grids, direction = torch.randn(2, 2, 6, len(sample.weights))

    def loss_at(step):
        return differentiate_loss(Scores(*(grids + step * direction)), holdout, sample, 0.4)

    slope = (loss_at(0.01) - loss_at(-0.01)) / 0.02
    differentiate_loss(Scores(*grids), holdout, sample, 0.4)
    assert float((grids * direction).sum()) == pytest.approx(float(slope), abs=1e-3)
