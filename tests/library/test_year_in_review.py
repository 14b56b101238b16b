from dataclasses import replace
from datetime import date
from html.parser import HTMLParser

import pytest

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.key import FilmKey
from engine.library.hindsight import Trial
from engine.library.year_in_review import likeliest_year, review
from engine.transfer.review_page import save_review
from tests.library.releases import FULL

NASTY = "<script>alert(1)</script><img src=x> & \"'"
FACTS = {
    1: {"minutes": 80, "directors": ("Lee",), "genres": ("Animation",), "cast": ("Kim", NASTY)},
    6: {"minutes": 170, "directors": ("Mann",), "genres": ("Crime",), "cast": ("Kim",)},
    1459: {"minutes": 110, "directors": ("Mann",), "genres": ("Crime",), "countries": ("Chile",)},
}


@pytest.fixture
def diarist(profile):
    known = profile.dataset.catalogue
    films = [replace(known.film(film[0]), **FACTS.get(film[0], {})) for film in FULL]
    profile.dataset.catalogue = Catalogue.from_films(films)
    profile.log(1, date(2019, 1, 1), 5)
    profile.log(1, date(2020, 3, 1), 3)
    profile.log(6, date(2020, 3, 1), 5, NASTY)
    profile.log(6, date(2020, 12, 31))
    profile.log(1459, date(2020, 5, 5), 5)
    profile.log(FilmKey(NASTY, 2020), date(2020, 1, 1), 4)
    profile.rate(260, 1)
    return profile


def test_a_year(diarist):
    year = review(diarist, 2020)
    assert (len(year.watched), year.viewings, year.rewatches) == (4, 5, 2)
    assert (year.minutes, year.of_unknown_length) == (80 + 2 * 170 + 110, 1)
    assert [month.number for month in year.periods] == [1, 0, 2, 0, 1, 0, 0, 0, 0, 0, 0, 1]
    assert year.tallies["Directors"] == [("Mann", 2, 5), ("Lee", 1, 3)]
    assert year.tallies["Actors"][0] == ("Kim", 2, 4)
    assert year.tallies["Countries"] == [("Chile", 1, 5)]
    assert year.tallies["Decades"] == [("1990s", 3, 4.33)]
    assert [find.name[:6] for find in year.finds] == ["Donnie", "Heat (", "<scrip"]
    assert year.rewatched == [("Heat (1995)", 2, 5), ("Toy Story (1995)", 1, 3)]
    days = [day for week in year.calendar for day in week]
    assert (days[:3], sum(map(bool, days))) == ([None, None, date(2020, 1, 1)], 366)


def test_all_time_counts_films_that_were_only_rated(diarist):
    always = review(diarist, None)
    assert (len(always.watched), always.viewings) == (5, 6)
    assert always.periods == [("2019", 1, None), ("2020", 5, None)]


def test_a_year_without_viewings(diarist, tmp_path):
    empty = review(diarist, 1999)
    assert (empty.charts, empty.mean_stars) == ({}, None)
    assert save_review(diarist, empty, None, tmp_path / "empty.html").exists()


def test_january_looks_back():
    assert likeliest_year([2026, 2027], date(2027, 1, 20)) == 2026
    assert likeliest_year([2026, 2027], date(2027, 2, 1)) == 2027


def test_guesses_know_nothing_of_the_year_or_after(profile):
    ids = [film[0] for film in FULL]
    for movie_id, year in zip(ids, [2019] * 5 + [2020] * 5 + [2021] * 2, strict=True):
        profile.log(movie_id, date(year, 1, 1), 3 if year == 2019 else 5)
    trial = Trial.of(profile, review(profile, 2020))
    assert (list(trial.earlier), list(trial.later)) == (ids[:5], ids[5:10])
    hindsight = trial.judged([5, 4.5, 4, 4, 2.5], profile.dataset.catalogue)
    assert (hindsight.within_half_a_star, hindsight.within_a_star) == (0.4, 0.8)
    assert (hindsight.mean_miss, hindsight.mean_miss_of_own_average) == (1, 2)
    assert hindsight.surprises == [("[REC] (2007)", 5, 2.5)]
    assert Trial.of(profile, review(profile, 2019)) is None


def test_the_page_is_self_contained_and_text_stays_text(diarist, tmp_path):
    tags, words = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = words.append
    page = save_review(diarist, review(diarist, 2020), None, tmp_path / "2020.html")
    parser.feed(page.read_text("utf-8"))
    assert {"script", "img", "link", "src", "href"}.isdisjoint(tags)
    assert words.count(NASTY) == 2  # the actor and the note
    assert f"{NASTY} (2020)" in words
    assert "url(" not in "".join(words)
