"""Lists on the starter data, read as a film lover would."""

from collections import Counter
from statistics import fmean, median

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


@every_model
def test_a_hated_genre_stays_out(recommender, model):
    assert count("Horror", recommender.recommend(dict.fromkeys(HORROR, 1), model=model)) <= 1


def test_a_harsh_scale_is_read_as_a_scale(recommender):
    picks = recommender.recommend({**dict.fromkeys(HORROR, 3), **dict.fromkeys(CHILDREN, 1)})
    assert count("Horror", picks) >= 5
    assert count("Children", picks) == 0


@every_model
def test_with_no_ratings_the_films_are_well_known_and_well_loved(recommender, model):
    picks = recommender.recommend({}, model=model)
    assert min(pick.rating_count for pick in picks) >= 100
    assert fmean(pick.mean_stars for pick in picks) >= 4


@every_model
@every_person
def test_a_list_is_full_unrated_trusted_and_starts_a_longer_one(recommender, model, ratings):
    long = recommender.recommend(ratings, n=400, model=model)
    assert len(set(ids(long)) - set(ratings)) == 400
    assert min(pick.rating_count for pick in long) >= 10
    assert recommender.recommend(ratings, n=7, model=model) == long[:7]


def test_even_the_longest_list_holds_no_film_of_one_or_two_ratings(recommender):
    picks = recommender.recommend(MIXED, n=10**6)
    assert len(picks) > 4000
    assert min(pick.rating_count for pick in picks) == 3


@pytest.mark.parametrize("ratings", [*PEOPLE[3:], MIXED, dict.fromkeys(CHILDREN, 4.5)])
def test_the_blend_leads_with_a_film_at_or_above_the_persons_mean(recommender, ratings):
    assert recommender.recommend(ratings)[0].stars >= fmean(ratings.values())


def test_for_someone_who_gives_only_fives_it_leads_with_one_of_the_best_predicted(recommender):
    ratings = dict.fromkeys(CHILDREN, 5)
    best = recommender.recommend(ratings, by_stars=True)[0].stars
    assert recommender.recommend(ratings)[0].stars >= best - 0.15


def test_a_list_can_be_sorted_by_stars(recommender):
    stars = [pick.stars for pick in recommender.recommend(MIXED, n=30, by_stars=True)]
    assert stars == sorted(stars, reverse=True)
    assert fmean(stars[:10]) > fmean(pick.stars for pick in recommender.recommend(MIXED))


@every_model
def test_one_series_does_not_fill_the_list(recommender, model):
    potter = dict.fromkeys((4896, 5816, 8368), 5)
    starts = Counter(pick.title[:12] for pick in recommender.recommend(potter, model=model))
    assert max(starts.values()) <= 2


def test_a_sequel_leads_only_for_someone_who_began_the_series(recommender):
    empire, jedi, tremors = 1196, 1210, 2367
    among = (empire, jedi, tremors)
    assert recommender.recommend({MATRIX: 3}, model="mf", among=among)[0].movie_id == tremors
    assert recommender.recommend({STAR_WARS: 3}, model="mf", among=among)[0].movie_id == empire


def test_filters_leave_the_list_full(recommender):
    filters = Filters(("children's", "sci fi"), ("Comedy",), first_year=1980, last_year=1999)
    picks = recommender.recommend(MIXED, n=40, filters=filters)
    assert len(picks) == 40
    for pick in picks:
        assert {"Children", "Sci-Fi"} & set(pick.genres)
        assert "Comedy" not in pick.genres
        assert 1980 <= pick.year <= 1999


@pytest.mark.parametrize("by_stars", [False, True])
def test_the_dial_runs_from_trusted_gems_to_crowd_favourites(recommender, by_stars):
    gems, usual, famous = (
        [
            pick.rating_count
            for pick in recommender.recommend(
                MIXED, filters=Filters(popularity=dial), by_stars=by_stars
            )
        ]
        for dial in (-1, 0, 1)
    )
    assert 3 * median(gems) < median(usual) <= median(famous)
    assert min(gems) >= 10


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
