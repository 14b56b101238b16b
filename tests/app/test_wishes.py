import pytest

from engine.library.wishes import saved_wishes

pytestmark = pytest.mark.usefixtures("regular")
MATRIX, TOY_STORY, LAMBS = 2571, 1, 593


def chips(robot):
    return [chip.label for chip in robot.app.page.bar.chips]


def are_cartoons(films):
    return films and all({"Children", "Animation"} <= {*film.genres} for film in films)


async def test_the_list_follows_a_wish_whose_chips_can_be_removed(open_app):
    async with open_app((80, 24)) as robot:
        usual = robot.rows
        await robot.press(";", *"80s hor")
        assert "Tab: horror" in robot.text()
        assert "Not understood" not in robot.text()
        await robot.press("tab", *" [b]lorp", "enter")
        assert chips(robot) == ["1980s", "Horror", "b]lorp?"]
        assert "Not understood: “b]lorp”" in robot.text()
        assert all("Horror" in pick.genres and pick.year // 10 == 198 for pick in robot.rows)

        await robot.press("shift+tab", "right", "delete", "delete", "enter")
        assert chips(robot) == ["1980s"]
        assert any("Horror" not in pick.genres for pick in robot.rows)
        await robot.pilot.click("FilterBar", offset=(6, 0))
        await robot.settle()
        assert robot.rows == usual


async def test_an_empty_list_says_what_emptied_it(open_app):
    async with open_app() as robot:
        await robot.press(";", *"last year", "enter")
        assert "this catalogue ends in 2016" in " ".join(robot.text().split())
        await robot.press("x")
        assert robot.rows


async def test_a_wish_is_saved_and_asked_for_again(open_app, regular):
    async with open_app() as robot:
        await robot.press(";", *"90s comedy", "ctrl+s", "a", *"cheer", "enter", "escape", "x")
        regular.refresh()
        assert saved_wishes(regular.preferences()) == {"cheer": "90s comedy"}
        await robot.press(";", "tab", "enter")
        assert chips(robot) == ["1990s", "Comedy"]
        await robot.press("x", ":", "enter")
        assert chips(robot) == ["1990s", "Comedy"]


async def test_the_library_has_a_wish_of_its_own(open_app):
    async with open_app() as robot:
        await robot.press(";", *"western", "enter", "l")
        assert len(robot.rows) == 6
        await robot.press(";", *"scary 90s", "enter")
        assert robot.rows[0].movie_id == LAMBS
        assert len(robot.rows) == 5
        await robot.press(";", *" western", "enter")
        assert "“Western” emptied the list" in robot.text()


async def test_similar_films_and_a_shelf_follow_a_wish(open_app):
    async with open_app() as robot:
        await robot.press("enter", ";", *"70s", "enter")
        assert {film.year // 10 for film in robot.rows[1:]} == {197}
        await robot.press("x", ";", *"1890", "enter")
        assert "“1890” emptied the list" in robot.text()
        await robot.press("l", ";", *"like Finding Nemo", "enter")
        assert robot.rows[0].movie_id == TOY_STORY


async def test_a_childs_limit_cannot_be_cleared(open_app, workspace):
    async with open_app() as robot:
        await robot.press("p", "c", *"old", "enter")
        assert "0 to 17" in robot.text()
        await robot.press("ctrl+u", "7", "enter", "escape", "x")
        assert are_cartoons(robot.rows)
        assert "For age 7: only children's cartoons" in robot.text()
        assert are_cartoons(robot.app.page.query_one("SimilarList").rows)
        await robot.press("/", *"alien", "enter", "enter")
        assert are_cartoons(robot.rows[1:])
        await robot.press("c")
        assert are_cartoons(robot.rows)
        await robot.press("r")
        assert are_cartoons([film for group in robot.rows for film in group.films])
        await robot.press("right")
        assert are_cartoons([robot.film])
        await robot.press("l")
        assert MATRIX in {entry.movie_id for entry in robot.rows}


async def test_a_child_without_ratings_limits_movie_night_but_has_no_say(open_app, workspace):
    workspace.library.add_profile("Kim")
    workspace.open_profile("Kim").set_preference("age", 5)
    async with open_app() as robot:
        await robot.press("v", ";", *"90s", "enter")
        assert are_cartoons(robot.rows)
        assert {pick.year // 10 for pick in robot.rows} == {199}
        assert "age 5 · has rated nothing yet" in robot.text()
        assert "Kim" not in next(line for line in robot.lines() if "Title" in line)


async def test_favourites_wait_for_the_facts(open_app):
    async with open_app() as robot:
        await robot.press("t", "right")
        assert "From the 6 of your 6 ratings" in robot.text()
        assert "This comes with an update" in robot.text()
