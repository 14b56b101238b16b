"""Lists on the starter data, read as a film lover would."""

from collections import Counter
from itertools import pairwise
from statistics import fmean, median

import numpy as np
import pytest

from engine import Filters, MovierecError
from engine.models.names import MODELS
from engine.person import Person

CHILDREN = (1, 364, 588, 595, 34)  # Toy Story, The Lion King, Aladdin, Beauty and the Beast, Babe
HORROR = (1982, 1997, 1347, 1258, 1407)  # Halloween, The Exorcist, Elm Street, The Shining, Scream
MATRIX, STAR_WARS, TOY_STORY = 2571, 260, 1
MIXED = {MATRIX: 5.0, 296: 4.5, TOY_STORY: 2.0, 2959: 4.5, 1206: 4.0}
PEOPLE = [
    {},
    MIXED,
    dict.fromkeys(CHILDREN, 5),
    dict.fromkeys(HORROR, 1),
    {**dict.fromkeys(HORROR, 3), **dict.fromkeys(CHILDREN, 1)},
    {STAR_WARS: 4, 1196: 4},
]
every_model = pytest.mark.parametrize("model", MODELS)
every_person = pytest.mark.parametrize("ratings", PEOPLE)


def ids(films):
    return [film.movie_id for film in films]


def count(genre, films):
    return sum(genre in film.genres for film in films)


@every_model
def test_children_and_horror_get_plainly_different_fitting_lists(recommender, model):
    children, horror = (
        recommender.recommend(dict.fromkeys(films, 5), model=model) for films in (CHILDREN, HORROR)
    )
    assert count("Children", children) >= 6
    assert count("Horror", horror) >= 6
    assert len(set(ids(children)) & set(ids(horror))) <= 1


GENRES = (
    *("Action", "Animation", "Comedy", "Crime", "Documentary", "Fantasy", "Horror", "Musical"),
    *("Romance", "Sci-Fi", "Thriller", "War", "Western"),
)


def best_known(catalogue, genre, n):
    fame = catalogue.fame * catalogue.genre_flags[:, catalogue.genres.index(genre)]
    return catalogue.movie_ids[np.argsort(-fame)[:n]].tolist()


@pytest.mark.parametrize("genre", GENRES)
@pytest.mark.parametrize("others", [{}, {4973: 5.0, 1193: 4.5, 1704: 4.0}])
def test_low_ratings_push_any_genre_away_and_high_ones_draw_it(recommender, genre, others):
    films = best_known(recommender.catalogue, genre, 12)[6:]
    low, high = (
        count(genre, recommender.recommend(others | dict.fromkeys(films, stars), n=20))
        for stars in (1, 5)
    )
    assert low <= 1
    assert high >= 5


@every_model
def test_a_hated_genre_stays_out(recommender, model):
    assert count("Horror", recommender.recommend(dict.fromkeys(HORROR, 1), model=model)) <= 1


def test_one_bad_film_does_not_ban_its_genre(recommender):
    assert count("Horror", recommender.recommend({**dict.fromkeys(HORROR, 5), 2710: 0.5})) >= 5


def test_a_harsh_scale_is_read_as_a_scale(recommender):
    picks = recommender.recommend({**dict.fromkeys(HORROR, 3), **dict.fromkeys(CHILDREN, 1)})
    assert count("Horror", picks) >= 5
    assert count("Children", picks) == 0


@every_model
def test_with_no_ratings_the_films_are_well_known_and_well_loved(recommender, model):
    picks = recommender.recommend({}, model=model)
    assert min(pick.rating_count for pick in picks) >= 30
    assert fmean(pick.mean_stars for pick in picks) >= 4


@every_model
@every_person
def test_a_list_is_full_unrated_and_starts_a_longer_one(recommender, model, ratings):
    long = recommender.recommend(ratings, n=400, model=model)
    assert len(set(ids(long)) - set(ratings)) == 400
    assert median(pick.rating_count for pick in long[:20]) >= 10
    assert recommender.recommend(ratings, n=7, model=model) == long[:7]


def test_the_longest_list_holds_every_other_film_once(recommender):
    picks = recommender.recommend(MIXED, n=10**6)
    assert sorted(ids(picks)) == sorted({*recommender.catalogue.movie_ids.tolist()} - {*MIXED})


def test_discovery_holds_back_what_was_probably_seen(recommender):
    fitting, listed = (recommender.recommend(MIXED, 20, discover=each) for each in (False, True))
    held_back = ids(recommender.probably_seen(MIXED))
    assert len(held_back) == 5
    assert set(held_back) <= set(ids(fitting)) - set(ids(listed))
    assert fmean(p.rating_count for p in listed) < 0.8 * fmean(p.rating_count for p in fitting)
    for answer in ("not_seen", "watchlist"):
        told = {answer: {held_back[0]}}
        assert held_back[0] in ids(recommender.recommend(MIXED, 3, **told))
        assert held_back[0] not in ids(recommender.probably_seen(MIXED, **told))


def test_without_discovery_a_list_is_in_the_order_of_fit(recommender):
    scores = recommender.scores(MIXED, ids(recommender.recommend(MIXED, 50, discover=False)))
    assert scores == sorted(scores, reverse=True)


def test_a_list_can_be_sorted_by_stars(recommender):
    stars = [pick.stars for pick in recommender.recommend(MIXED, n=30, by_stars=True)]
    assert stars == sorted(stars, reverse=True)
    assert fmean(stars[:10]) > fmean(pick.stars for pick in recommender.recommend(MIXED))


@every_model
def test_one_series_does_not_fill_the_list(recommender, model):
    potter = dict.fromkeys((4896, 5816, 8368), 5)
    starts = Counter(pick.title[:12] for pick in recommender.recommend(potter, model=model))
    assert max(starts.values()) <= 2


@every_model
@pytest.mark.parametrize("parts", [(5418, 8665, 54286), (1, 3114, 78499), (858, 1221, 2023)])
def test_no_later_part_comes_before_an_unseen_earlier_one(recommender, model, parts):
    ratings = {6: 5, 96079: 5, 79132: 5, 59369: 4.5, 59315: 5}
    listed = ids(recommender.recommend(ratings, n=5000, model=model))
    assert [film for film in listed if film in parts] == list(parts)


def test_a_sequel_is_listed_once_its_first_part_is_seen_or_out_of_reach(recommender):
    assert 3114 in ids(recommender.recommend(dict.fromkeys(CHILDREN, 5), n=30))
    filters = Filters(("Animation",), first_year=1999, last_year=1999)
    assert 3114 in ids(recommender.recommend({2355: 5}, n=5, filters=filters))


def test_filters_leave_the_list_full(recommender):
    filters = Filters(("children's", "sci fi"), ("Comedy",), first_year=1980, last_year=1999)
    picks = recommender.recommend(MIXED, n=40, filters=filters)
    assert len(picks) == 40
    for pick in picks:
        assert {"Children", "Sci-Fi"} & set(pick.genres)
        assert "Comedy" not in pick.genres
        assert 1980 <= pick.year <= 1999


@pytest.mark.parametrize("ratings", [MIXED, dict.fromkeys(CHILDREN, 5)])
def test_the_dial_moves_evenly_from_gems_to_crowd_favourites(recommender, ratings):
    def fame(dial):
        picks = recommender.recommend(ratings, n=20, filters=Filters(popularity=dial))
        return fmean(np.log1p(pick.rating_count) for pick in picks)

    fames = [fame(dial) for dial in np.linspace(-1, 1, 9)]
    steps = [later - earlier for earlier, later in pairwise(fames)]
    assert min(steps) > 0
    assert max(steps) < sum(steps) / 3
    assert fames[-1] - fames[0] > np.log(8)


def test_the_dial_also_turns_a_list_that_is_sorted_by_stars(recommender):
    gems, famous = (
        recommender.recommend(MIXED, filters=Filters(popularity=dial), by_stars=True)
        for dial in (-1, 1)
    )
    assert 2 * median(p.rating_count for p in gems) < median(p.rating_count for p in famous)


def test_seen_films_count_and_are_never_listed(recommender):
    picks = recommender.recommend({}, n=30, seen=set(CHILDREN))
    assert not set(CHILDREN) & set(ids(picks))
    assert count("Children", picks) > count("Children", recommender.recommend({}, n=30))


def test_hidden_films_go_without_changing_the_rest(recommender):
    before = ids(recommender.recommend(MIXED))
    after = ids(recommender.recommend(MIXED, hidden={before[4]}))
    assert after[:4] == before[:4]
    assert before[4] not in after


def test_not_seen_films_count_and_can_still_be_listed(recommender):
    assert 318 in ids(recommender.recommend(MIXED, n=30, not_seen={318}))
    assert recommender.scores(MIXED, [1196], not_seen={STAR_WARS}) < recommender.scores(
        MIXED, [1196]
    )


def test_a_list_for_two_spares_the_less_keen(recommender):
    fan = Person(dict.fromkeys(HORROR, 5))
    hater = Person({**dict.fromkeys(HORROR, 1), **dict.fromkeys(CHILDREN, 4.5)}, seen={318})
    rows = recommender.recommend_together([fan, hater])
    shared = [row[0] for row in rows]
    assert len(rows) == 10
    assert count("Horror", shared) == 0
    assert not {318, *CHILDREN} & set(ids(shared))
    fans_own = recommender.predict(hater.ratings, ids(recommender.recommend(fan.ratings)))
    assert fmean(row[1].stars for row in rows) > fmean(fans_own)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ratings": {MATRIX: 7}}, "7 is not a rating"),
        ({"ratings": {MATRIX: float("nan")}}, "nan is not a rating"),
        ({"ratings": {MATRIX: "5"}}, "'5' is not a rating"),
        ({"ratings": {-5: 4}}, "-5"),
        ({"ratings": {}, "model": "svd"}, "'svd' is not a model"),
        ({"ratings": {}, "n": -1}, "-1 films"),
        ({"ratings": {}, "filters": Filters(genres=("Cheese",))}, "no genre 'Cheese'"),
    ],
)
def test_bad_input_gets_a_clear_error(recommender, arguments, message):
    with pytest.raises(MovierecError, match=message):
        recommender.recommend(**arguments)


@pytest.mark.parametrize("slip", [{"genres": "Horror"}, {"first_year": "1990"}])
def test_filters_of_the_wrong_kind_are_named(slip):
    with pytest.raises(MovierecError, match="such as"):
        Filters(**slip)
