"""No slip of the keyboard changes a mark, and a title that is typed anywhere is searched for."""

import pytest
from textual import events
from textual._xterm_parser import XTermParser

from tui.pages import TABS
from tui.widgets.search_box import SearchBox

pytestmark = pytest.mark.usefixtures("regular")
ALIEN, HEAT = 1214, 6
TITLES = (
    *("the 400", "12 angry men", "1917", "300", "2001", "21", "3-iron", "50/50", "5x2", "k2"),
    *("22 jump street", "up", "us", "her", "shrek", "whiplash", "juno", "quiz show", "inception"),
    *("oldboy", "x-men", "batman", "Fargo", "Up", "dr no", "y tu mama", "[rec]", "f1"),
    *("брат", "千と千尋"),
)


def everything(profile):
    profile.refresh()
    preferences = {name: value for name, value in profile.preferences().items() if value}
    return [(entry.label, entry.marks) for entry in profile.entries()], preferences


def searched(robot):
    return robot.page == "search" and robot.app.page.query_one(SearchBox).value


@pytest.mark.parametrize(
    ("page", "pace"), [("f", 0), ("l", 0.12), ("t", 0.3), ("c", 0.05), ("r", 0.2), ("d", 0.1)]
)
async def test_a_title_typed_on_a_page_is_searched_for_and_changes_nothing(
    open_app, regular, page, pace
):
    async with open_app((80, 24)) as robot:
        await robot.rate("alien", 4)
        before = everything(regular)
        for title in TITLES if page in "fl" else TITLES[:3]:
            await robot.press(page)
            await robot.type(title, pace)
            assert searched(robot) == title
            assert everything(regular) == before, title
            await robot.press("escape")
            assert robot.page == next(name for name, tab in TABS.items() if tab.key == page)
        await robot.press("f", "u")
        assert "Undone: Alien" in robot.text(), "the undo history is as it was"


@pytest.mark.parametrize("title", ["the 400", "12 angry men", "1917", "heat"])
async def test_a_slow_typist_gets_search_too(open_app, regular, title):
    before = everything(regular)
    async with open_app() as robot:
        await robot.press("l")
        await robot.type(title, 0.5)
        assert searched(robot) == title
    assert everything(regular) == before


async def test_a_pasted_title_is_searched_for(open_app):
    async with open_app() as robot:
        robot.app.post_message(events.Paste("12 angry men\n"))
        await robot.settle()
        assert searched(robot) == "12 angry men"


@pytest.mark.parametrize(
    ("keys", "page"), [("4+", "search"), ("4+c", "compare"), ("4=m", "models")]
)
async def test_a_scripts_burst_after_a_search_is_keys(open_app, stored, keys, page):
    async with open_app() as robot:
        await robot.type(["/", *"heat", "enter", "2", "/", *"alien", "enter", *keys], 0)
        assert (stored(HEAT).stars, stored(ALIEN).stars, robot.page) == (2, 4.5, page)


async def test_the_next_title_leaves_the_rating_before_it_alone(open_app, stored):
    async with open_app() as robot:
        await robot.type([*"alien", "enter", "4", *"heat", "enter", "2"], 0.1)
        assert (stored(ALIEN).stars, stored(HEAT).stars) == (4, 2)
        await robot.type("5", 0)
        await robot.type("alien", 0.1, after=0.5)
        assert (searched(robot), stored(HEAT).stars) == ("alien", 5)


@pytest.mark.parametrize("title", ["55", "11:14", "3:10 to yuma", "9½ weeks", "2:22"])
async def test_a_title_of_digits_and_signs_is_searched_for(open_app, regular, title):
    before = everything(regular)
    async with open_app() as robot:
        await robot.press("l")
        await robot.type(title, 0.12)
        assert searched(robot) == title
    assert everything(regular) == before


@pytest.mark.parametrize("pace", [0.03, 0.083])
async def test_a_held_digit_rates_one_film(open_app, regular, pace):
    async with open_app() as robot:
        film, before = robot.film, regular.person().ratings
        await robot.type("5", 0)
        await robot.type("5" * 20, pace, after=0.5)
        regular.refresh()
        assert regular.person().ratings == {**before, film.movie_id: 5}


async def test_a_key_pressed_before_a_film_appeared_does_not_act_on_it(open_app, regular):
    async with open_app() as robot:
        late = events.Key("3", "3")
        await robot.press("5", "shift+f9")
        robot.app.post_message(late)
        await robot.settle()
        regular.refresh()
        assert 3 not in (regular.person().ratings.get(pick.movie_id) for pick in robot.rows)
        assert len(regular.person().ratings) == 7
        assert "only just appeared" in robot.text()


async def test_the_highlight_moves_once_after_a_rating(open_app):
    async with open_app() as robot:
        highlighted = [robot.film.movie_id]
        robot.send("1")
        await robot.until(
            lambda: highlighted.append(robot.film.movie_id) or highlighted[-1] != highlighted[0]
        )
        await robot.settle()
        assert robot.film.movie_id == highlighted[-1]


async def test_q_alone_quits(open_app):
    async with open_app() as robot:
        robot.send("q")
        await robot.until(lambda: robot.app.return_code == 0)


async def test_the_keypad_shift_and_a_russian_layout(open_app, stored):
    async def send(sequence):
        robot.send(*XTermParser().feed(sequence))
        await robot.settle()

    async with open_app() as robot:
        film = robot.film
        await send("3\x1b[57441;2u\x1b[61;2;43u\x1b[57413;129;43u\x1b[57413;129;43u")
        assert stored(film.movie_id).stars == 4.5
        await send("\x1b[57412;129;45u")
        assert stored(film.movie_id).stars == 4
        await send("\x1b[1076;;1076u")
        assert robot.page == "library"
        await send("\x1b[57410;129;47u\x1b[1076;;1076u")
        assert searched(robot) == "д"
        await send("\x1b[1081;5u")
        await robot.until(lambda: robot.app.return_code == 0)


@pytest.mark.parametrize("page", "fc")
async def test_a_film_just_logged_stays_highlighted_for_its_stars(open_app, stored, page):
    async with open_app() as robot:
        await robot.press(page)
        film = robot.film
        await robot.press("L")
        assert robot.film == film
        await robot.press("4")
        assert stored(film.movie_id).stars == 4
        assert film not in robot.rows
