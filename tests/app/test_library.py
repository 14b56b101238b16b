import pytest

from engine import Recommender
from engine.catalogue.key import FilmKey
from engine.library.entry import Entry, Marks

pytestmark = pytest.mark.usefixtures("regular")
MATRIX, ALIEN, FARGO, SHREK = 2571, 1214, 608, 4306


def titles(robot):
    return [entry.key.title for entry in robot.rows]


def keep_outsider(profile, title):
    with profile.ledger.changing():
        entry = Entry(profile.ledger.next_id(), FilmKey(title, 2031), Marks(stars=3.0), None)
        profile.ledger.write([entry])
    return entry


async def test_each_shelf_holds_its_own_films(open_app, regular):
    regular.mark(ALIEN, seen=True)
    regular.mark(FARGO, watchlist=True)
    regular.mark(SHREK, hidden=True)
    async with open_app() as robot:
        await robot.press("l")
        assert len(robot.rows) == 6
        for title in ("Alien", "Fargo", "Shrek"):
            await robot.press("right")
            assert titles(robot) == [title]
        await robot.press("h")
        assert "Press h on a film" in robot.text()


async def test_sorting_reversing_and_filtering(open_app, stored):
    async with open_app() as robot:
        await robot.press("l", "b")
        assert [entry.marks.stars for entry in robot.rows] == [5, 5, 4.5, 4, 3, 2]
        await robot.press("b")
        assert titles(robot)[:3] == ["Forrest Gump", "The Matrix", "Pulp Fiction"]
        await robot.press("B")
        assert titles(robot)[0] == "Toy Story"
        await robot.press("F", *"sci 1999", "enter", "1")
        assert titles(robot) == ["The Matrix"]
        assert stored(MATRIX).stars == 1
        await robot.press("escape")
        assert len(robot.rows) == 6


async def test_a_new_rating_moves_neither_the_row_nor_the_cursor(open_app, stored):
    async with open_app() as robot:
        await robot.press("l")
        await robot.press("j", "j")
        before, film = titles(robot), robot.film
        await robot.press("1")
        assert (titles(robot), robot.film) == (before, film)
        assert stored(film.movie_id).stars == 1


async def test_the_watchlist_is_ranked_for_me(open_app, regular):
    saved = [SHREK, FARGO, ALIEN, 1196, 2]
    for movie_id in saved:
        regular.mark(movie_id, watchlist=True)
    ranked = Recommender.open().recommend(**vars(regular.person()), among=saved)
    async with open_app() as robot:
        await robot.press("l", "right", "right")
        assert titles(robot) == [pick.title for pick in ranked]


async def test_a_film_outside_the_catalogue_is_listed_as_text_and_can_be_rated(open_app, regular):
    entry = keep_outsider(regular, "[b]千と千尋[/] \x1b[31m")
    async with open_app() as robot:
        await robot.press("l")
        await robot.press("end", "5")
        row = next(line for line in robot.lines() if "[b]千と千尋[/] �[31m" in line)
        assert "★★★★★" in row
        assert "This film was not found" in robot.text()
        assert "\x1b" not in robot.text()
        assert {strip.cell_length for strip in robot.app.screen._compositor.render_strips()} == {
            120
        }
    regular.refresh()
    assert regular.marks(entry).stars == 5


async def test_only_the_rows_in_view_are_drawn(open_app, regular, monkeypatch):
    with regular.ledger.changing():
        for movie_id in regular.dataset.catalogue.movie_ids[:7000].tolist():
            regular.rate(movie_id, 3.5)
    drawn = set()
    monkeypatch.setattr(
        "tui.screens.library.LibraryScreen._rated_on",
        lambda page, entry: drawn.add(entry.entry_id) or "",
    )
    async with open_app() as robot:
        await robot.press("l")
        await robot.press("end")
        assert len(robot.rows) == 7000
        assert robot.film.title[:12] in robot.text()
    assert 0 < len(drawn) < 100


async def test_taste_leads_with_the_widest_disagreement(open_app, regular):
    regular.rate(318, 0.5)
    async with open_app((80, 24)) as robot:
        await robot.press("t")
        assert robot.film.title == "The Shawshank Redemption"
        assert all(words in robot.text() for words in ("-4.0", "1990s", "Drama", "●", "○"))
