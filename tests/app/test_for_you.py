import asyncio
from statistics import median

import pytest

from engine import Filters, Recommender
from engine.core.errors import WorkerError

pytestmark = pytest.mark.usefixtures("regular")


def ids(films):
    return [film.movie_id for film in films]


async def test_the_list_is_the_engines_own_with_reasons(open_app, regular):
    async with open_app((200, 50)) as robot:
        person, recommender = vars(regular.person()), Recommender.open()
        assert ids(robot.rows[:20]) == ids(recommender.recommend(**person, n=20))
        (why,) = recommender.why(movie_ids=ids(robot.rows[:1]), **person)
        first_row = next(line for line in robot.lines() if "▌" in line)
        assert f"{robot.film.stars:.1f}★" in first_row
        assert why in first_row


@pytest.mark.parametrize("key", "5sh")
async def test_a_film_leaves_the_list_and_the_cursor_stays_put(open_app, key):
    async with open_app() as robot:
        await robot.press(*"jjj")
        film = robot.film
        await robot.press(key)
        assert film.movie_id not in ids(robot.rows)
        assert robot.app.focused.cursor == 3
        await robot.press("u")
        assert robot.film == film


async def test_half_a_star_goes_to_the_film_just_rated_though_it_has_left(open_app, stored):
    async with open_app() as robot:
        film = robot.film
        await robot.press("4")
        await robot.press("+")
        assert stored(film.movie_id).stars == 4.5
        await robot.press("j", "+")
        assert stored(film.movie_id).stars == 4.5
        assert "Rate it first" in robot.text()


async def test_a_row_of_ratings_ends_on_the_list_for_all_of_them(open_app, regular):
    async with open_app() as robot:
        for stars in "5151":
            await robot.press(stars)
        regular.refresh()
        assert len(regular.person().ratings) == 10
        assert ids(robot.rows[:10]) == ids(Recommender.open().recommend(**vars(regular.person())))


async def test_it_scrolls_on_past_the_first_page(open_app):
    async with open_app() as robot:
        first_page = ids(robot.rows)
        await robot.press("end")
        await robot.press("end")
        assert len(set(ids(robot.rows))) > 2 * len(first_page)
        assert ids(robot.rows)[: len(first_page)] == first_page
        assert robot.film.title[:15] in robot.text()


async def test_filters_apply_stay_in_sight_and_are_remembered(open_app):
    async with open_app((80, 24)) as robot:
        await robot.press("g", " ", "j", " ", " ", "enter", "y", *"1990s", "enter")
    async with open_app((80, 24)) as robot:
        assert "Action, no Adventure" in robot.text()
        assert "1990-1999" in robot.text()
        for pick in robot.rows:
            assert "Action" in pick.genres
            assert "Adventure" not in pick.genres
            assert 1990 <= pick.year <= 1999
        await robot.press("y", *"1994", "enter")
        assert {pick.year for pick in robot.rows} == {1994}
        await robot.press("x")
        assert robot.app.page.filters == Filters()


async def test_bad_years_are_explained_and_an_empty_list_says_what_to_do(open_app):
    async with open_app() as robot:
        await robot.press("y", *"1999-1990", "enter")
        assert "no span of years" in robot.text()
        await robot.press("escape", "y", *"1800", "enter")
        assert "x to clear" in robot.text()


async def test_the_dial_and_sorting_by_stars(open_app):
    async with open_app() as robot:
        usual = median(pick.rating_count for pick in robot.rows)
        await robot.press(*"[[[[[[")
        assert robot.app.page.filters.popularity == -1
        assert median(pick.rating_count for pick in robot.rows) < usual
        await robot.press("x", "b")
        stars = [pick.stars for pick in robot.rows]
        assert stars == sorted(stars, reverse=True)


async def test_a_rating_from_another_process_is_noticed(open_app, regular):
    async with open_app() as robot:
        film = robot.film
        regular.rate(film.movie_id, 1)
        await robot.until(lambda: film.movie_id not in ids(robot.rows))
        assert robot.session.person.ratings[film.movie_id] == 1


async def test_a_failure_of_the_models_says_what_to_do_and_can_be_retried(open_app, monkeypatch):
    async def fail(function):
        raise WorkerError("A background process stopped.")

    async with open_app() as robot:
        with monkeypatch.context() as patch:
            patch.setattr(robot.session.models._child, "call", fail)
            await robot.press("5")
        assert "A background process stopped." in robot.text()
        assert "Press R to try again" in robot.text()
        await robot.press("R")
        assert robot.rows


async def test_the_mouse_picks_rows_tabs_and_keys(open_app, stored):
    async with open_app() as robot:
        await robot.pilot.click("ForYouList", offset=(10, 7))
        assert robot.app.focused.cursor == 2
        await robot.pilot.click("KeyBar", offset=(robot.lines()[-1].index("Watchlist"), 0))
        await robot.settle()
        assert stored(robot.film.movie_id).watchlist
        await robot.pilot.click("TabBar", offset=(robot.lines()[0].index("Library"), 0))
        await robot.settle()
        assert robot.page == "library"


async def test_a_slow_answer_shows_that_the_app_is_working(open_app, monkeypatch):
    async with open_app() as robot:
        may_answer, ask = asyncio.Event(), robot.session.models.ask

        async def slowly(*arguments, **options):
            await may_answer.wait()
            return await ask(*arguments, **options)

        monkeypatch.setattr(robot.session.models, "ask", slowly)
        assert "Working…" not in robot.text()
        robot.send("4")
        await robot.until(lambda: "Working…" in robot.text())
        may_answer.set()
        await robot.settle()
        assert "Working…" not in robot.text()


async def test_films_probably_seen_have_a_row_where_one_key_answers(open_app, regular, stored):
    expected = Recommender.open().probably_seen(regular.person())
    async with open_app((80, 24)) as robot:
        assert "Seen these?" in robot.text()
        assert not set(ids(expected)) & set(ids(robot.rows))
        await robot.press("tab")
        assert ids(robot.rows) == ids(expected)
        asked = []
        for answer in "4ns":
            asked.append(robot.film.movie_id)
            await robot.press(answer)
        rated, not_seen, seen = map(stored, asked)
        assert (rated.stars, not_seen.not_seen, seen.seen) == (4, True, True)
        assert not set(asked) & set(ids(robot.rows))
