import pytest

from engine import updating
from engine.catalogue.key import FilmKey
from engine.core.home import Home
from tests.sources.mirror import YEAR

GLASS_TIDE = 120_000_001


@pytest.fixture
def updated(models_nearby, mirror):
    updating.update(Home.locate(), ratings=False)


def kept(workspace):
    workspace.profile.refresh()
    return {entry.label: entry.marks for entry in workspace.profile.entries()}


async def test_a_miss_says_where_the_catalogue_ends_and_keeps_the_film(open_app, workspace):
    async with open_app((80, 24)) as robot:
        await robot.press("/", *"Oppenheimer 2023")
        assert "ends in 2016" in robot.text()
        assert "+ Add Oppenheimer" in robot.text()
        await robot.press("enter", "5")
        assert kept(workspace)["Oppenheimer (2023)"].stars == 5
        await robot.press("/", *"oppenh", "enter", "4")
        assert "your own entry" in robot.text()
        assert {label: marks.stars for label, marks in kept(workspace).items()} == {
            "Oppenheimer (2023)": 4
        }
        await robot.press("o")
        assert "imdb.com/find" in robot.text()


async def test_a_film_is_not_kept_until_it_has_a_year(open_app, workspace):
    async with open_app() as robot:
        await robot.press("/", *"Oppenheimer", "enter", "5", "enter", "enter")
        assert "needs its year" in robot.text()
        assert not kept(workspace)
        await robot.press("end", *" 2023", "enter", "w")
        assert kept(workspace)["Oppenheimer (2023)"].watchlist


async def test_a_film_that_is_there_is_not_offered_again(open_app):
    async with open_app() as robot:
        await robot.press("/", *"heat 1995", "enter")
        assert not any(isinstance(row, FilmKey) for row in robot.rows)


async def test_a_series_is_said_to_be_one(updated, open_app):
    async with open_app() as robot:
        await robot.press("/", *"lanterns")
        assert "Lanterns (2019) is a series" in robot.text()


async def test_enter_on_a_person_lists_their_films(updated, open_app, stored):
    async with open_app() as robot:
        await robot.finish_jobs()
        await robot.press("/", *"director o", "enter", "5")
        assert "director, writer" in robot.text()
        assert not robot.session.person.ratings
        await robot.press("enter")
        assert robot.page == "filmography"
        assert [film.label for film in robot.rows][:1] == [f"Glass Tide ({YEAR})"]
        assert "★" in next(line for line in robot.lines() if "▌" in line)[:76]
        await robot.press("4")
        assert stored(GLASS_TIDE).stars == 4
        assert "you have seen 1, at 4.0★" in robot.text()
        await robot.press("enter", "escape", "escape")
        assert robot.page == "search"


async def test_a_name_in_the_details_opens_by_enter_or_a_click(updated, open_app):
    async with open_app() as robot:
        await robot.press("/", *"glass tide", "enter", "space", "tab", "tab", "enter")
        assert robot.page == "filmography"
        assert 'Minor, "Actor"' in robot.lines()[1]
        row, line = next(
            (n, line)
            for n, line in enumerate(robot.lines())
            if "Director Ö" in line and "By" in line
        )
        await robot.pilot.click(offset=(line.rindex("Director Ö"), row))
        await robot.settle()
        assert "Director Ö" in robot.lines()[1]
        await robot.press("escape")
        assert robot.page == "search"
