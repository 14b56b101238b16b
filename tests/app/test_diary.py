from datetime import date, timedelta

import pytest

from engine.transfer import browsing

TODAY = date.today()


@pytest.fixture
def diarist(regular):
    regular.log(6, date(2020, 5, 1), 4, "[bold]Rain[/] all night\nwith Zoë")
    regular.log(32, date(2020, 5, 9))
    regular.log(6, date(2020, 7, 4), 5)
    return regular


async def test_one_key_logs_and_the_next_keys_stay_with_that_film(regular, open_app, stored):
    async with open_app() as robot:
        first = robot.film.movie_id
        await robot.press("L")
        await robot.press("4")
        assert [(it.day, it.stars) for it in stored(first).viewings] == [(TODAY, 4)]
        assert len(robot.session.person.ratings) == len(regular.person().ratings) == 7
        await robot.press("u", "u")
        assert not stored(first).listed

        await robot.press("/", *"heat 1995", "enter", "L")
        await robot.press("n", *"Great / loud", "enter")
        await robot.press("L")
        assert [(it.day, it.note) for it in stored(6).viewings] == [(TODAY, "Great / loud")]
        assert f"Watched {TODAY}" in robot.text()


async def test_a_date_in_words_and_a_mistake_that_loses_nothing(regular, open_app, stored):
    async with open_app() as robot:
        await robot.press("/", *"heat 1995", "enter", "n", *"Tense", "tab")
        await robot.press(*"someday", "enter")
        assert "is not a day" in robot.text()
        await robot.press(*["backspace"] * 7, *"yesterday", "tab", *"4,5", "enter")
    assert [it[:4] for it in stored(6).viewings] == [(TODAY - timedelta(1), 4.5, "Tense", False)]


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_the_page_lists_by_month_and_searches_notes(diarist, open_app, size):
    async with open_app(size) as robot:
        await robot.press("D")
        assert (robot.text().count("Jul 2020"), robot.text().count("May 2020")) == (1, 1)
        await robot.press("right")
        assert "2 in May 2020" in robot.text()
        await robot.press("F", *"zoe rain", "enter")
        assert [line.viewing.day for line in robot.rows] == [date(2020, 5, 1)]
        assert "[bold]Rain[/] all night" in robot.text()
        await robot.press("escape")
        assert len(robot.rows) == 3


async def test_viewings_are_edited_removed_and_brought_back(diarist, open_app, stored):
    before = stored(6)
    async with open_app() as robot:
        await robot.press("D")
        await robot.press("end", "2")
        await robot.press("+")
        await robot.press("e", *" too", "enter")
        early = stored(6).viewings[0]
        assert (early.stars, early.note.splitlines()[1]) == (2.5, "with Zoë too")
        assert stored(6).stars == 5
        await robot.press("home", "x")
        assert (stored(6).stars, len(robot.rows)) == (2.5, 2)
        await robot.press(*"uuuu")
        assert stored(6) == before


async def test_the_year_in_review_is_shown_and_saved(diarist, open_app, tmp_path, monkeypatch):
    monkeypatch.setattr(browsing, "start_folder", lambda: tmp_path)
    for movie_id in range(2, 6):
        diarist.log(movie_id, date(2020, 1, movie_id), 3)
        diarist.log(movie_id + 13, date(2019, 1, movie_id), 4)
    diarist.log(10, date(2019, 2, 2), 2)
    async with open_app() as robot:
        await robot.press("D")
        await robot.press("Y")
        assert "2020 in review" in robot.text()
        assert "6 films  7 viewings  1 rewatch" in robot.text()
        await robot.press("pagedown", "pagedown")
        assert "From your 5 earlier ratings" in robot.text()
        await robot.press("S", "enter")
        await robot.press("right")
        assert "All time in review" in robot.text()
    assert "Our guesses" in (tmp_path / "movierec-me-2020.html").read_text("utf-8")
