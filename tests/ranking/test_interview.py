import pytest


def interview(recommender, answer, length=12):
    ratings, not_seen, asked = {}, set(), []
    for _ in range(length):
        film = recommender.next_question(ratings, not_seen=not_seen)
        asked.append(film)
        if (stars := answer(film)) is None:
            not_seen.add(film.movie_id)
        else:
            ratings[film.movie_id] = stars
    return asked


def test_questions_follow_the_answers(recommender):
    paths = [interview(recommender, lambda film, stars=stars: stars) for stars in (None, 1, 5)]
    assert len({path[0] for path in paths}) == 1
    assert len({tuple(path) for path in paths}) == 3
    assert all(film.rating_count >= 50 for path in paths for film in path)


def test_no_film_is_asked_twice_however_long_it_goes_on(recommender):
    assert len(set(interview(recommender, lambda film: None, 420))) == 420


@pytest.mark.parametrize("argument", ["skip", "seen", "hidden"])
def test_a_film_that_is_settled_is_not_asked(recommender, argument):
    first = recommender.next_question({})
    assert recommender.next_question({}, **{argument: {first.movie_id}}) != first


def leanings_of(group):
    return [film.movie_id for film in group.films]


def test_taste_groups_are_distinct_and_famous(recommender):
    groups = recommender.taste_groups()
    films = [film for group in groups for film in group.films]
    names = {"Horror", "Romance", "Documentary", "Classics", "Children's", "Comedy"}
    assert names <= {group.name for group in groups}
    assert len(set(films)) == 3 * len(groups)
    assert min(film.rating_count for film in films) >= 10
    lists = {tuple(recommender.recommend({}, leanings=leanings_of(group))) for group in groups}
    assert len(lists) == len(groups)


def test_a_leaning_fades_as_ratings_come(recommender):
    leanings = leanings_of(recommender.taste_groups()[0])
    others = [pick.movie_id for pick in recommender.recommend({}, n=60, hidden=leanings)]
    shifts = []
    for count in (0, 5, 25):
        ratings, films = dict.fromkeys(others[:count], 4), others[30:]
        plain, leaning = (
            recommender.scores(ratings, films, leanings=given) for given in ((), leanings)
        )
        shifts.append(sum(abs(a - b) for a, b in zip(plain, leaning, strict=True)))
    assert shifts[0] > 2 * shifts[1] > shifts[2] == 0


@pytest.mark.parametrize("name", ["Horror", "Documentary"])
def test_questions_follow_the_groups_picked(recommender, name):
    (group,) = (group for group in recommender.taste_groups() if group.name == name)
    asked = set()
    while len(asked) < 8:
        asked.add(recommender.next_question({}, leanings=leanings_of(group), skip=asked).movie_id)
    assert sum(name in recommender.catalogue.film(film).genres for film in asked) >= 4
