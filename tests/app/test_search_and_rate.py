import pytest
from textual import events

MATRIX, ALIEN, FACE_OFF, REC = 2571, 1214, 1573, 57274


async def test_rate_rerate_in_halves_and_unrate(open_app, stored):
    async with open_app() as robot:
        await robot.rate("matrix", 4)
        assert stored(MATRIX).stars == 4
        assert "Rated ★★★★ The Matrix (1999)" in robot.text()
        for keys, stars in (("+", 4.5), ("++", 5), ("2-", 1.5), ("---", 0.5), ("0", None)):
            await robot.press(*keys)
            assert stored(MATRIX).stars == stars


async def test_undo_and_redo_step_through_every_kind_of_change(open_app, stored):
    async with open_app() as robot:
        await robot.press("/", *"matrix", "enter")
        states = [stored(MATRIX)]
        for key in "ws3+h0":
            await robot.press(key)
            states.append(stored(MATRIX))
        assert len(set(states)) == len(states)
        for state in states[-2::-1]:
            await robot.press("u")
            assert stored(MATRIX) == state
        await robot.press("u")
        assert "Nothing to undo" in robot.text()
        for state in states[1:]:
            await robot.press("U")
            assert stored(MATRIX) == state


@pytest.mark.parametrize(
    "way_there", [*"fcltvrmdp?/", "fg", "fy", "fo", "lF", "pa", ["f", "enter"], ["ctrl+p"]], ids=str
)
async def test_slash_searches_from_anywhere_and_keeps_a_burst_of_typing(
    open_app, regular, stored, way_there
):
    async with open_app() as robot:
        await robot.press(*way_there)
        await robot.press("/", *"alien", "enter", "3")
        assert stored(ALIEN).stars == 3


async def test_digits_slashes_and_pastes_are_text_in_the_search_box(open_app, stored):
    async with open_app() as robot:
        await robot.press("/", *"2001: a space")
        assert not robot.session.person.ratings
        assert "2001: A Space Odyssey" in robot.text()
        await robot.press("enter")
        await robot.rate("face/off", 2)
        assert stored(FACE_OFF).stars == 2
        robot.send("/")
        robot.app.post_message(events.Paste("the matrix\n"))
        await robot.press("enter", "5")
        assert stored(MATRIX).stars == 5


async def test_a_miss_names_the_last_year_and_leads_to_an_update(open_app):
    async with open_app((80, 24)) as robot:
        await robot.press("/", *"zzqqxx [/]")
        assert "zzqqxx [/]" in robot.text()
        assert "ends in 2016" in robot.text()
        await robot.press("enter", "5", "ctrl+u")
        assert not robot.session.person.ratings
        assert "every film up to today" in robot.text()


async def test_a_title_that_looks_like_markup_is_shown_as_it_is(open_app):
    async with open_app() as robot:
        await robot.rate("[rec] 2007", 5)
        assert robot.film.movie_id == REC
        assert "Rated ★★★★★ [REC] (2007)" in robot.text()
        for key in ("l", "enter", "o"):
            await robot.press(key)
            assert "[REC] (2007)" in robot.text()


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_details_hold_everything_about_a_film(open_app, regular, size):
    async with open_app(size) as robot:
        await robot.press("/", *"se7en", "enter", "enter")
        film = robot.film
        for fact in (
            "Seven (1995)",
            "Se7en",
            "Mystery, Thriller",
            f"{film.mean_stars:.1f}★ from {film.rating_count} ratings",
            "★ Matrix factorisation",
            "★ Autoencoder",
            "★ NCF",
            "likely",
            "Why",
            "█",
            film.tags[0],
        ):
            assert fact in robot.text()


async def test_similar_films_can_be_walked_and_walked_back(open_app):
    async with open_app() as robot:
        await robot.press("/", *"toy story", "enter", "enter")
        start = robot.film
        await robot.press("j", "j")
        neighbour = robot.film
        await robot.press("enter")
        assert robot.rows[0] == neighbour != start
        await robot.press("escape")
        assert (robot.rows[0], robot.film) == (start, neighbour)
        by_blend = robot.rows
        await robot.press("b")
        assert robot.rows != by_blend
        await robot.press("escape")
        assert (robot.page, robot.film) == ("search", start)


async def test_the_similar_panel_follows_the_highlight_and_takes_the_same_keys(open_app, stored):
    async with open_app() as robot:
        await robot.press("/", *"toy story", "enter")
        await robot.press("tab")
        neighbour = robot.film
        await robot.press("4")
        assert neighbour.movie_id != 1
        assert stored(neighbour.movie_id).stars == 4


async def test_a_film_opens_on_the_web_only_when_asked(open_app, monkeypatch):
    opened = []
    monkeypatch.setattr("tui.app.MovierecApp.open_url", lambda app, url: opened.append(url))
    async with open_app() as robot:
        await robot.press("/", *"matrix", "enter", "o")
        assert not opened
        await robot.press("i", "o", "t", "o", "l")
    assert sorted(opened) == [
        "https://letterboxd.com/imdb/tt0133093/",
        "https://www.imdb.com/title/tt0133093/",
        "https://www.themoviedb.org/movie/603",
    ]
