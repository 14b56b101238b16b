import pytest

HEAT, TOY_STORY, ALIEN, FARGO = 6, 1, 1214, 608


def ids(films):
    return [film["movie_id"] for film in films]


@pytest.fixture
def trained(trained_home, run):
    run("rate", "--id", 2571, 5)
    return run


def test_a_wish_narrows_the_list_and_is_echoed(trained):
    picks = trained.json("recommend", "90s", "thrillers, not horror")
    assert len(picks) == 10
    for pick in picks:
        assert 1990 <= pick["year"] <= 1999
        assert {"Thriller", "Horror"} & {*pick["genres"]} == {"Thriller"}
    assert (
        "Wish: 1990s · Thriller · no Horror" in trained("recommend", "90s thriller -horror").stderr
    )


def test_similar_films_and_the_library_take_a_wish(trained):
    films = trained.json("similar", "--id", ALIEN, "--wish", "comedy after 1990")
    assert len(films) == 10
    assert all("Comedy" in film["genres"] and film["year"] > 1990 for film in films)
    assert "emptied the list" in trained("similar", "--id", ALIEN, "--wish", "1890").stderr
    trained("rate", "--id", TOY_STORY, 4)
    assert ids(trained.json("ratings", "--wish", "like Finding Nemo")) == [TOY_STORY, 2571]


def test_python_takes_the_same_wishes(recommender):
    picks = recommender.recommend({2571: 5.0}, wish="like Heat but newer, no comedy")
    assert all(pick.year > 1995 and "Comedy" not in pick.genres for pick in picks)
    assert picks != recommender.recommend({2571: 5.0}, wish="after 1995, no comedy")
    saved = recommender.recommend({}, wish="on my watchlist", watchlist={HEAT, ALIEN})
    assert {pick.movie_id for pick in saved} == {HEAT, ALIEN}
    assert not any(
        "Horror" in p.genres for p in recommender.recommend({ALIEN: 5}, wish="not scary")
    )


def test_what_is_left_out_is_said(trained):
    said = trained("recommend", "korean thriller with penguins").stderr
    assert "Not understood: “penguins”" in said
    assert "cannot tell: Korean" in said
    assert "movierec update" in said
    assert "“penguins”" in trained.failure("recommend", "penguins")
    assert "without “Documentary”" in trained("recommend", "documentary film-noir 1945").stderr


def test_a_saved_wish_is_asked_for_by_name(run):
    run("watchlist", "add", "--id", HEAT)
    run("watchlist", "add", "--id", ALIEN)
    run("wish", "save", "Friday night", "thriller or horror")
    assert run.json("wish", "list") == [{"name": "Friday night", "wish": "thriller or horror"}]
    assert ids(run.json("watchlist", "--wish", "friday night, 70s")) == [ALIEN]
    assert "“blorp”" in run.failure("wish", "save", "other", "blorp")
    run("wish", "remove", "FRIDAY night")
    assert "No wish is saved" in run.failure("wish", "remove", "Friday night")


def test_the_library_takes_wishes_and_filters(run):
    for movie_id in (HEAT, TOY_STORY, ALIEN):
        run("rate", "--id", movie_id, 4)
    run("rate", "Not Listed 1995", 4, "--new")
    assert set(ids(run.json("ratings", "--years", "1995"))) == {HEAT, TOY_STORY}
    by_mood = ids(run.json("ratings", "--wish", "scary"))
    assert (by_mood[0], by_mood[-1], len(by_mood)) == (ALIEN, None, 4)
    assert "“Western” emptied the list" in run("ratings", "--wish", "western").stderr


def test_a_childs_limit_is_on_in_every_command_that_recommends(trained):
    assert "0 to 17" in trained.failure("profile", "add", "Kim", "--age", "40")
    assert "cartoons" in trained("profile", "add", "Kim", "--age", "7").stderr
    trained("--profile", "Kim", "rate", "--id", FARGO, 5)
    compared = trained.json("--profile", "Kim", "compare")
    lists = [
        trained.json("--profile", "Kim", "recommend"),
        trained.json("--profile", "Kim", "recommend", "for a 17 year old"),
        trained.json("recommend", "--with", "Kim"),
        trained.json("--profile", "Kim", "similar", "--id", FARGO),
        *compared.values(),
    ]
    for films in lists:
        assert films
        assert all({"Children", "Animation"} <= {*film["genres"]} for film in films)
    trained("profile", "age", "Kim", "--adult")
    assert any("Children" not in f["genres"] for f in trained.json("--profile", "Kim", "recommend"))
