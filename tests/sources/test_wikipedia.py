import json
from dataclasses import replace

import pytest

from engine.catalogue.film import Film
from engine.datasets.leads import Leads
from engine.sources.download import FetchError
from engine.sources.wikipedia import read_leads
from tests.sources.mirror import WIKIPEDIA, Answer

FILM = Film(1, "Glass Tide", 2020, (), (), None, None, 0, None, (), (), article="Glass Tide")


def test_a_lead_is_fetched_once_and_kept_with_its_link(mirror, home):
    absent, unknown = replace(FILM, article="Gone"), replace(FILM, article=None)
    assert Leads(home).kept(FILM) is None
    for _ in range(2):
        Leads(home).fetch([FILM, absent, unknown])
    lead = Leads(home).kept(FILM)
    assert lead.text == "Glass Tide is a film about [/] the sea.\nIt was well liked."
    assert lead.url == "https://en.wikipedia.org/wiki/Glass_Tide"
    assert (Leads(home).kept(absent), Leads(home).kept(unknown)) == (None, None)
    assert len(mirror.requests) == 1


def test_pages_are_mapped_back_through_respellings_and_redirects():
    found = {
        "normalized": [{"from": "old_name", "to": "Old name"}],
        "redirects": [{"from": "Old name", "to": "New name"}],
        "pages": [{"title": "Unanswered"}, {"title": "New name", "extract": "A\x1b[2J film."}],
    }
    leads = read_leads(json.dumps({"query": found}).encode(), ["old_name", "Unanswered"])
    assert leads == {"old_name": "A\ufffd[2J film."}


@pytest.mark.parametrize(
    "fault", [Answer(200, b'{"error": {"code": "x"}}'), Answer(200, b"<html>"), Answer(429, b"<p>")]
)
def test_a_failure_is_not_kept_as_an_answer(mirror, home, fault):
    mirror.fail(WIKIPEDIA, fault, times=1)
    with pytest.raises(FetchError):
        Leads(home).fetch([FILM])
    Leads(home).fetch([FILM])
    assert Leads(home).kept(FILM)


def test_retry_after_and_the_rate_limit_are_obeyed(mirror, home):
    leads = Leads(home)
    mirror.fail(WIKIPEDIA, Answer(429, headers={"Retry-After": "900"}), times=1)
    for cause in ("error 429", "asked again in"):
        with pytest.raises(FetchError, match=cause):
            leads.fetch([FILM])
    assert len(mirror.requests) == 1
    leads, films = Leads(home), [replace(FILM, article=f"Film {n}") for n in range(300)]
    while not leads.seconds_to_wait:
        leads.fetch(films)
    assert sum(not leads.lacks(film) for film in films) == 10 * 20
