"""What the recommender says of one film: its stars, its reasons and its likes."""

import numpy as np
import pytest
import torch

from engine import Recommender
from engine.interactions.split import UserSplit, rows_of
from engine.models.content.placement import Placement
from engine.models.names import MODELS
from engine.training import checkpoint
from engine.training.status import served_run

MIXED = {2571: 5.0, 296: 4.5, 1: 2.0, 2959: 4.5, 1206: 4.0}
every_model = pytest.mark.parametrize("model", MODELS)


def rare_films(catalogue, genre):
    flags = catalogue.genre_flags[:, catalogue.genres.index(genre)]
    return catalogue.movie_ids[flags & np.isclose(catalogue.fame, np.log1p(1))].tolist()


@every_model
def test_every_film_has_stars_within_its_range(recommender, model):
    everything = recommender.catalogue.movie_ids.tolist()
    picks = recommender.estimate(MIXED, everything, model=model)
    assert [pick.stars for pick in picks] == recommender.predict(MIXED, everything, model=model)
    assert all(0.5 <= pick.low <= pick.stars <= pick.high <= 5 for pick in picks)
    assert all(
        pick.rough == (pick.rating_count < 3) for pick in picks if not 3 <= pick.rating_count < 10
    )


def test_the_range_holds_about_four_in_five_ratings_of_strangers(trained_starter):
    ensemble = checkpoint.load(served_run(trained_starter).held_out, torch.device("cpu"))
    recommender, rows = (
        Recommender(trained_starter, ensemble, Placement.of(trained_starter.catalogue, ensemble)),
        rows_of(trained_starter.read_ratings(), trained_starter.items),
    )
    inside, rng = [], np.random.default_rng(0)
    for user in rows.select(UserSplit.draw(rows, 0).test).batches(1):
        films = trained_starter.catalogue.movie_ids[user.columns.numpy()].tolist()
        pairs = [(films[i], user.stars[i].item()) for i in rng.permutation(len(films))]
        hidden = dict(pairs[10:110])
        picks = recommender.estimate(dict(pairs[:10]), hidden)
        inside += [pick.low <= hidden[pick.movie_id] <= pick.high for pick in picks]
    assert 0.76 <= np.mean(inside) <= 0.84


def test_ratings_of_rare_films_count(recommender):
    picks = recommender.recommend(dict.fromkeys(rare_films(recommender.catalogue, "Horror")[:6], 5))
    assert sum("Horror" in pick.genres for pick in picks) >= 4


@every_model
@pytest.mark.parametrize("history", [5, 150, 600])
def test_removing_a_named_rating_lowers_the_films_score(recommender, model, history):
    known = recommender.catalogue.movie_ids[
        np.argsort(-recommender.catalogue.fame)[:2400:4][:history]
    ]
    ratings = MIXED if history == 5 else {film: 2 + film % 4 for film in known.tolist()}
    films = [pick.movie_id for pick in recommender.recommend(ratings, model=model)]
    explained = recommender.explain(ratings, films, model=model)
    assert any(explained) or model != "blend"
    for film, reasons in zip(films, explained, strict=True):
        assert len(reasons) <= 3
        for reason in reasons:
            assert reason.stars == ratings[reason.film.movie_id]
            assert reason.shared
            without = {key: stars for key, stars in ratings.items() if key != reason.film.movie_id}
            assert recommender.scores(without, [film], model) < recommender.scores(
                ratings, [film], model
            )


def test_a_sequel_is_put_down_to_its_first_part(recommender):
    ((reason, *_),) = recommender.explain({**MIXED, 260: 5}, [1196])
    assert reason.film.title.startswith("Star Wars")


def test_without_ratings_there_are_no_reasons(recommender):
    assert recommender.explain({}, [1, 2]) == [(), ()]
    assert recommender.why({}, [318]) == ["Widely loved"]


def test_a_film_that_is_nothing_like_the_rated_ones_is_not_put_down_to_them(recommender):
    amelie, chainsaw, evil_dead = 4973, 2459, 4105
    assert recommender.explain({chainsaw: 5, evil_dead: 5}, [amelie]) == [()]


def test_a_disliked_film_is_never_a_reason(recommender):
    assert recommender.explain({260: 1, 1210: 1.5}, [1196]) == [()]


@pytest.mark.parametrize("model", [*MODELS, "cosine"])
def test_toy_storys_similar_films_read_like_toy_story(recommender, model):
    films = recommender.similar(1, model=model)
    assert "Toy Story 2" in [film.title for film in films]
    assert sum("Children" in film.genres for film in films) >= 6
    assert all(film.movie_id != 1 for film in films)


@pytest.mark.parametrize("genre", ["Western", "Documentary", "Horror"])
def test_a_rare_films_similar_films_are_known_and_of_its_kind(recommender, genre):
    films = recommender.similar(rare_films(recommender.catalogue, genre)[0], n=5)
    assert sum(genre in film.genres for film in films) >= 4
    assert np.median([film.rating_count for film in films]) >= 8


def test_reasons_do_not_depend_on_what_was_asked_before(trained_starter, recommender):
    films = [pick.movie_id for pick in recommender.recommend(MIXED)]
    one_by_one = [recommender.explain(MIXED, [film])[0] for film in films]
    assert one_by_one == Recommender.open(trained_starter).explain(MIXED, films)


def test_ratings_changed_in_place_are_read_again(recommender):
    ratings = {1: 5.0}
    kind = recommender.predict(ratings, [3114])
    ratings[1] = 1.0
    assert recommender.predict(ratings, [3114]) < kind
