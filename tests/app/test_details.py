"""What the screen says of a film is plain and whole."""

from dataclasses import replace

import pytest

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.key import FilmKey
from engine.service.preferences import WIKIPEDIA_CONSENT
from tests.sources.mirror import WIKIPEDIA, Answer

pytestmark = pytest.mark.usefixtures("regular")
FARGO, FELLOWSHIP = 608, "The Lord of the Rings: The Fellowship of the Ring"
FACTS = {
    "minutes": 98,
    "directors": ("Joel Daniel Coen of Minnesota",),
    "writers": ("A Writer",),
    "cast": ("Frances McDormand", "[/]Steve Buscemi"),
    "languages": ("English",),
    "imdb_rating": 8.1,
    "votes": 1234,
    "article": "Glass Tide",
}


@pytest.fixture
def with_facts(workspace):
    dataset = workspace.dataset
    films = map(dataset.catalogue.film_at, range(len(dataset.catalogue)))
    told = [replace(film, **FACTS) if film.movie_id == FARGO else film for film in films]
    dataset.with_catalogue(Catalogue.from_films(told), dataset.basis)


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=str)
async def test_the_facts_are_in_the_pane_and_space_shows_them_all(open_app, with_facts, size):
    async with open_app(size) as robot:
        await robot.press("/", *"fargo", "enter")
        assert all(fact in robot.text() for fact in ("98 min", "Joel Daniel Coen", "8.1"))
        await robot.press(" ")
        seen = robot.text()
        await robot.press("end")
        await robot.until(lambda: "CC0" in robot.text())
        for fact in ("[/]Steve Buscemi", "A Writer", "1,234 votes", "courtesy of IMDb", "★ NCF"):
            assert fact in seen + robot.text()


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=str)
async def test_wikipedia_is_asked_only_once_it_is_turned_on(open_app, with_facts, mirror, size):
    async with open_app(size) as robot:
        await robot.press("/", *"fargo", "enter")
        assert "^w gets its story" in robot.text()
        assert not mirror.requests
        await robot.press("ctrl+w")
        assert "a film about [/]" in robot.text()
        assert "CC BY-SA" in robot.text()
        await robot.press(" ")
        assert "https://en.wikipedia.org/wiki/Glass_Tide" in robot.text()
    async with open_app(size) as robot:
        await robot.press("/", *"fargo", "enter")
        assert "a film about [/]" in robot.text()
    assert len(mirror.requests) == 1


async def test_a_story_still_waiting_is_not_fetched_once_they_are_off(open_app, with_facts, mirror):
    async with open_app() as robot:
        session = robot.app.session
        (film,) = session.workspace.search.find("fargo", 1)
        await session.set_preference(WIKIPEDIA_CONSENT, False)
        assert await session.leads.lead_of(film, []) is None
        assert not mirror.requests
        await session.set_preference(WIKIPEDIA_CONSENT, True)
        assert await session.leads.lead_of(film, [])


async def test_a_failure_of_wikipedia_stays_in_the_pane(open_app, with_facts, mirror):
    mirror.fail(WIKIPEDIA, Answer(503))
    async with open_app() as robot:
        await robot.press("/", *"fargo", "enter", "ctrl+w")
        assert "wikipedia" in robot.app.page.query_one("FilmCard").story.text.lower()
        assert not robot.notices()


async def test_a_long_title_takes_its_neighbours_room(open_app, regular):
    regular.mark(4993, watchlist=True)
    regular.mark(2571, watchlist=True)  # rated, and to be seen again
    async with open_app() as robot:
        await robot.press("l", "right", "right")
        assert any(FELLOWSHIP in line for line in robot.lines()[4:] if line.startswith("┃"))
        assert "Rated on" not in robot.text()


async def test_the_mean_of_a_handful_is_not_shown_as_firm(open_app, regular):
    catalogue = regular.dataset.catalogue
    films = [catalogue.film_at(position) for position in range(300)]
    async with open_app() as robot:
        for ratings, words in ((2, "too few to tell"), (9, "★ from only 9")):
            film = next(film for film in films if film.rating_count == ratings)
            await robot.press("/", *film.label, "enter")
            assert words in robot.text()
            assert f" {film.mean_stars:.1f} " not in next(it for it in robot.lines() if "▌" in it)


async def test_the_header_counts_as_the_library_does(open_app, regular, monkeypatch):
    opened = []
    monkeypatch.setattr("tui.app.MovierecApp.open_url", lambda app, url: opened.append(url))
    regular.rate(FilmKey("Not Yet Made", 2026, imdb_id=99_000_001), 4)
    async with open_app() as robot:
        await robot.press("l")
        assert "7 ratings" in robot.lines()[0]
        assert "Rated 7" in robot.text()
        await robot.press("o", "i")
    assert opened == ["https://www.imdb.com/title/tt99000001/"]


async def test_a_long_history_is_not_called_a_start(open_app, regular):
    with regular.ledger.changing():
        for movie_id in regular.dataset.catalogue.movie_ids[:30].tolist():
            regular.rate(movie_id, 3)
    async with open_app() as robot:
        await robot.press("r")
        assert "35 ratings. " in robot.text()
