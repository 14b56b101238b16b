"""Films that nobody has rated, in a made-up world where taste follows language and director."""

from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

from engine import Recommender, pipeline
from engine.catalogue.catalogue import Catalogue
from engine.core.home import Home
from engine.datasets.store import DatasetStore
from engine.models.names import MODELS
from engine.models.settings import Settings
from engine.training.status import served_run

LANGUAGES = ("English", "English", "Korean", "French", "Hindi", "Japanese")
GENRES = ("Comedy", "Horror", "Romance", "Crime", "Western")
RATED, FILMS, DIRECTORS = 720, 900, 60
SERIES = {3: "Tides", 723: "Tides", 843: "Tides"}
every_model = pytest.mark.parametrize("model", MODELS)
FOREIGN = pytest.mark.parametrize("language", LANGUAGES[2:])


def language_of(film):
    return LANGUAGES[film % len(LANGUAGES)]


def quality_of(film):
    return (film * 37 % 101) / 100


def with_facts(film):
    number = film.movie_id
    return replace(
        film,
        year=film.year if number <= RATED else 2024 + number // 6 % 3,
        votes=int(3000 * np.exp(3 * quality_of(number))),
        imdb_rating=5.5 + 2.5 * quality_of(number),
        imdb_id=min(number, FILMS - 1),  # the last film is a second entry of the one before
        languages=(language_of(number),),
        directors=(f"Director {number % DIRECTORS}",),
        series=(SERIES[number],) if number in SERIES else (),
    )


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """Trained before its facts and its new films came, as on a first run."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("world")
    films = np.arange(1, RATED + 1)
    titles = [f"{f},Title{f} ({1980 + f * 7 % 41}),{GENRES[f // 60 % 5]}" for f in films]
    lines = ["userId,movieId,rating"]
    for user in range(1, 501):
        is_own = np.array([language_of(film) == language_of(user) for film in films])
        chances = np.where(is_own, 0.25, 0.03) * (0.3 + quality_of(films))
        stars = 2 + 1.5 * quality_of(films) + is_own + rng.normal(0, 0.4, RATED)
        seen = np.flatnonzero(rng.random(RATED) < chances)
        lines += [f"{user},{films[at]},{np.clip(round(2 * stars[at]) / 2, 0.5, 5)}" for at in seen]
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *titles]))
    (folder / "ratings.csv").write_text("\n".join(lines))
    dataset = DatasetStore(Home(tmp_path_factory.mktemp("home"))).add(folder, "world")
    small = {"hidden_size": 32, "epochs": 40}
    settings = Settings.from_dict({"mf": {"factors": 12}, "autoencoder": small, "ncf": small})
    pipeline.train(dataset, device="cpu", settings=settings)
    old = [dataset.catalogue.film(film) for film in films.tolist()]
    unrated = {"rating_count": 0, "mean_stars": None}
    new = [
        replace(old[film - RATED - 1], movie_id=film, title=f"Title{film}", **unrated)
        for film in range(RATED + 1, FILMS + 1)
    ]
    return dataset.with_catalogue(Catalogue.from_films(map(with_facts, old + new)), "facts")


@pytest.fixture(scope="module")
def recommender(world):
    return Recommender.open(world, train=False)


def films_in(language, new=False):
    films = range(RATED + 1, FILMS + 1) if new else range(1, RATED + 1)
    return [film for film in films if language_of(film) == language]


def share_in(language, films):
    return fmean(film.languages == (language,) for film in films)


def test_new_facts_are_placed_once_and_train_nothing(world, monkeypatch):
    saved = served_run(world).served
    trained_at = saved.stat().st_mtime_ns
    pipeline.place_films(world)
    monkeypatch.delattr("engine.models.content.placement.Placement.of")
    assert Recommender.open(world).predict({}, [FILMS])
    assert saved.stat().st_mtime_ns == trained_at


def test_a_damaged_placement_is_made_again(world, recommender):
    (kept,) = served_run(world).folder.glob(f"refitted-placed-{world.catalogue.version}*")
    kept.write_bytes(kept.read_bytes()[:100])
    assert Recommender.open(world).predict({}, [FILMS]) == recommender.predict({}, [FILMS])


@every_model
@FOREIGN
def test_unrated_films_are_ranked_by_taste(recommender, model, language):
    ratings, new = dict.fromkeys(films_in(language)[:15], 4.5), range(RATED + 1, FILMS + 1)
    picks = recommender.recommend(ratings, model=model, among=new, discover=False)
    assert share_in(language, picks) >= 0.7


@FOREIGN
def test_someone_who_rated_only_unrated_films_gets_a_fitting_list(recommender, language):
    ratings = dict.fromkeys(films_in(language, new=True)[:6], 5.0)
    for discover in (True, False):
        assert share_in(language, recommender.recommend(ratings, discover=discover)) >= 0.7


def test_unrated_films_get_stars_by_their_facts_and_a_wider_range(recommender):
    ratings = dict.fromkeys(films_in("French")[:10], 4.0)
    new = recommender.estimate(ratings, films_in("Korean", new=True))
    old = recommender.estimate(ratings, films_in("Korean"))
    assert (
        np.corrcoef([[pick.stars, quality_of(pick.movie_id)] for pick in new], rowvar=False)[0, 1]
        > 0.7
    )
    assert all(pick.rough for pick in new)
    assert fmean(pick.stars - pick.low for pick in new) > fmean(
        pick.stars - pick.low for pick in old
    )


def test_liking_a_director_raises_their_unrated_films_above_others_of_the_language(recommender):
    def lead_of_director_2(liked_director):
        ratings = dict.fromkeys(range(liked_director, RATED, 2 * DIRECTORS), 5)
        own, other = (range(RATED + director, FILMS, DIRECTORS) for director in (2, 8))
        return fmean(recommender.scores(ratings, own)) - fmean(recommender.scores(ratings, other))

    assert lead_of_director_2(2) > lead_of_director_2(14) + 0.2


def test_a_list_holds_new_films_and_is_not_given_over_to_them(recommender):
    picks = recommender.recommend({}, n=40)
    assert 8 <= sum(pick.year >= 2025 for pick in picks) <= 20


@FOREIGN
def test_low_ratings_push_a_language_away(recommender, language):
    assert (
        share_in(language, recommender.recommend(dict.fromkeys(films_in(language)[:5], 1), 20)) == 0
    )


@pytest.mark.parametrize("director", range(2, DIRECTORS, 11))
def test_low_ratings_push_a_director_away_and_leave_the_language(recommender, director):
    own = list(range(director, FILMS, DIRECTORS))
    liked = [film for film in films_in(language_of(director)) if film not in own][:8]
    picks = recommender.recommend(dict.fromkeys(liked, 4.5) | dict.fromkeys(own[:4], 1), n=40)
    assert not {pick.movie_id for pick in picks} & set(own)
    assert share_in(language_of(director), picks[:10]) >= 0.6


def test_an_unrated_film_has_similar_films_of_its_director_and_language(recommender):
    film = recommender.catalogue.film(films_in("Hindi", new=True)[3])
    similar = recommender.similar(film.movie_id)
    assert share_in("Hindi", similar) >= 0.8
    assert similar[0].directors == film.directors


def test_a_film_that_is_listed_twice_counts_as_one(recommender):
    def listed(ratings):
        return {FILMS - 1, FILMS} & {
            pick.movie_id for pick in recommender.recommend(ratings, FILMS)
        }

    assert len(listed({})) == 1
    assert listed({FILMS: 4}) == listed({FILMS - 1: 4}) == set()


def test_a_series_comes_from_the_facts(recommender):
    listed = [pick.movie_id for pick in recommender.recommend({}, n=FILMS)]
    by_year = sorted(SERIES, key=lambda film: recommender.catalogue.film(film).year)
    assert [film for film in listed if film in SERIES] == by_year


def test_a_reason_says_what_the_films_share(recommender):
    rated, other = 2, 2 + 12 * DIRECTORS
    ratings = dict.fromkeys(films_in("Korean")[:5], 4) | {rated: 5}
    assert recommender.why(ratings, [other]) == ["Like Title2 5★: Director 2"]


def test_a_new_film_that_no_rating_raised_is_called_new(recommender):
    best = max(range(RATED + 1, FILMS + 1), key=quality_of)
    assert recommender.why({}, [best]) == ["New, well rated"]


def test_some_questions_are_about_new_films_and_world_cinema_is_a_group(recommender):
    asked = set()
    while len(asked) < 12:
        asked.add(recommender.next_question({}, not_seen=asked).movie_id)
    assert 1 <= sum(film > RATED for film in asked) <= 3
    assert "World cinema" in [group.name for group in recommender.taste_groups()]
