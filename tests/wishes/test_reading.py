from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Filters, MovierecError
from engine.catalogue.wishes.reader import LONGEST_WISH, WishReader
from tests.catalogue.made_up import film, search_over

YEAR = date.today().year
MEANINGS = {
    "under 100 minutes": "under 100 min",
    "Under one hundred and twenty-five mins": "under 125 min",
    "no more than two and a half hours": "at most 150 min",
    "an hour and a quarter tops": "at most 75 min",
    "<1h30": "under 90 min",
    "2h": "at most 120 min",
    "1,5 hours or less": "at most 90 min",
    "1-2 hours": "60-120 min",
    "about 2 hours": "105-135 min",
    "3+ hours": "at least 180 min",
    "short": "at most 90 min",
    "short, under 100 minutes": "under 100 min",
    "not too long": "under 120 min",
    "under 2h 90s": "under 120 min | 1990s",
    "the '80s or the nineties": "1980s or 1990s",
    "70s and 80s horror": "1970s or 1980s | Horror",
    "1990-95": "1990-1995",
    "early 2000s": "2000-2004",
    "nothing before 1990": "1990 or later",
    "after the 80s": "1990 or later",
    "2015+": "2015 or later",
    "-1979": "1979 or earlier",
    "last year": f"{YEAR - 1}",
    "the past three years": f"{YEAR - 3} or later",
    "new": "2019 or later",
    "classic 90s thriller": "well rated | 1990s | Thriller",
    "slow-burn KOREAN thrillers": "slow-burn | Korean | Thriller",
    "koreen thriler": "Korean | Thriller",
    "from China": "from China",
    "in french": "in French",
    "french and korean films": "French or Korean",
    "korean thriller or french comedy": "Korean Thriller or French Comedy",
    "korean thriller or horror": "Korean | Thriller or Horror",
    "crime thriller": "Crime | Thriller",
    "zombies": "zombies",
    "rom-coms": "Romance Comedy",
    "comedies and westerns": "Comedy or Western",
    "funny or scary": "funny or scary",
    "not horror": "no Horror",
    "no horror, war or westerns": "no Horror | no War | no Western",
    "no horror, comedy": "no Horror | Comedy",
    "anything but sci-fi": "no Sci-Fi",
    "nothing but comedy": "Comedy",
    "nothing too scary": "not scary",
    "I don't want to read subtitles": "no subtitles",
    "by Denis Villeneuve": "by Denis Villeneuve",
    "denis villeneuve": "by Denis Villeneuve",
    "vileneuve": "by Denis Villeneuve",
    "with toni colette": "with Toni Collette",
    "without Toni Collette": "not with Toni Collette",
    "martin short and will smith": "with Martin Short | with Will Smith",
    "A24 horror": "A24 | Horror",
    "like Heat but newer": "like Heat (1995) | 1996 or later",
    "like heat 1986": "like Heat (1986)",
    "like amelie and Paddington": "like Amélie (2001) | like Paddington (2014)",
    "similar to Pride and Prejudice, shorter": "like Pride and Prejudice (2005) | under 127 min",
    "like hereditery but korean": "like Hereditary (2018) | Korean",
    "sicario vibes": "like Sicario (2015)",
    "Train to Busan": "like Train to Busan (2016)",
    "I'd like a comedy": "Comedy",
    "I like westerns": "Western",
    "set in paris": "paris",
    "for a 7-year-old": "for age 7",
    "my kids are five and 9": "for age 5",
    "my daughter is 4": "for age 4",
    "comedy, not Paddington": "Comedy | no Paddington",
    "children's adventure": "for age 7 | Adventure",
    "science fiction action": "Sci-Fi | Action",
    "horror-free": "no Horror",
    "villeneuve and toni collette": "by Denis Villeneuve | with Toni Collette",
    "like Jaws and The Arrival": "like Jaws (1975) | like Arrival (2016)",
    "kids under 90 minutes": "for age 7 | under 90 min",
    "comedy or for kids": "Comedy | for age 7",
    "not rated R": "rated PG-13 or milder",
    "imdb over 7.5": "IMDb 7.5 or more",
    "hidden gems on my watchlist": "hidden gems | on the watchlist",
    "surprise me": "a surprise",
}


def meaning(wish):
    return " | ".join(part.filter.label for part in wish.parts)


@pytest.mark.parametrize(("text", "expected"), MEANINGS.items())
def test_a_wish_is_read(reader, text, expected):
    wish = reader.read(text)
    assert (meaning(wish), wish.unknown) == (expected, ())


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("Thriller with PENGUINS", ("PENGUINS",)),
        ("no blorp, comedy, zzz qqq", ("no blorp", "zzz qqq")),
        ("set in the 80s", ("set in the 80s",)),
        ("like xyzzy", ("xyzzy",)),
        ("not like Heat", ("not like Heat",)),
        ("by Nobody Atall", ("Nobody Atall",)),
        ("comedy but not", ("not",)),
        ("comedy 怖い", ("怖い",)),
        ("???", ("???",)),
    ],
)
def test_what_is_not_understood_is_named_as_it_was_typed(reader, text, unknown):
    assert reader.read(text).unknown == unknown
    with pytest.raises(MovierecError, match="Not understood"):
        reader.narrow(Filters(), text)


def test_a_wish_past_the_limit_is_refused(reader):
    with pytest.raises(MovierecError, match=f"{LONGEST_WISH} characters"):
        reader.read("comedy " * 100)


def test_a_series_comes_before_a_minor_actor_of_its_name():
    films = [film(n, f"Spy {n} (1965)", 900, series=("James Bond - 007",)) for n in (1, 2)]
    reader = WishReader(search_over([*films, film(3, "Roger (1989)", 900, cast=("James Bond",))]))
    assert meaning(reader.read("james bond")) == "James Bond"
    assert meaning(reader.read("with james bond")) == "with James Bond"


def test_without_facts_it_does_what_it_can_and_names_the_update():
    reader = WishReader(search_over([replace(film(1, "Heat (1995)", 9), genres=("Thriller",))]))
    text = "short korean thriller by Park Chan-wook with Toni Collette"
    wish = reader.read(text)
    assert [each.label for each in wish.usable] == ["Thriller"]
    said = " ".join(wish.doubts())
    assert "at most 90 min, Korean, by Park Chan-wook, with Toni Collette" in said
    assert "movierec update" in said
    with pytest.warns(UserWarning, match="Korean"):
        reader.narrow(Filters(), text)
    assert not list(reader.read("thriller").doubts())


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("slow kor", "slow Korean"),
        ("hidden g", "hidden gem"),
        ("by denis v", "by Denis Villeneuve"),
        ("horror with toni c", "horror with Toni Collette"),
        ("short, like here", "short, like Hereditary"),
        ("villen", "Denis Villeneuve"),
        ("fri", "Friday night"),
    ],
)
def test_the_last_words_are_completed(reader, typed, first):
    assert reader.completions(typed, ["Friday night"])[0] == first


_CLAUSES = st.lists(st.sampled_from(sorted(MEANINGS)), min_size=1, max_size=4, unique=True)
_WORDS = sorted({word for text in MEANINGS for word in text.split()} | {*"-,;+/<(", "0", "007"})
_ANYTHING = st.text(max_size=40) | st.lists(st.sampled_from(_WORDS), max_size=12).map(" ".join)
quickly = settings(max_examples=150, deadline=None, derandomize=True)


@quickly
@given(_ANYTHING)
def test_any_text_is_read_and_can_be_applied(reader, catalogue, text):
    wish = reader.read(text)
    assert all(words.strip() and words in text for words in wish.unknown) or not text.strip()
    filters = wish.added_to(Filters())
    assert filters.passing(catalogue).shape == (len(catalogue),)
    mood = filters.mood(catalogue)
    assert mood is None or ((mood >= 0) & (mood <= 1)).all()
    assert all(isinstance(each, str) for each in reader.completions(text))


@quickly
@given(_CLAUSES, st.integers(0, 4))
def test_a_strange_word_is_never_dropped(reader, clauses, place):
    clauses.insert(place, "qwxzy")
    assert any("qwxzy" in words for words in reader.read("; ".join(clauses)).unknown)


@quickly
@given(_CLAUSES)
def test_case_and_spacing_never_matter(reader, clauses):
    text = "; ".join(clauses)
    assert meaning(reader.read(f" {text.upper().replace(' ', '  ')} ")) == meaning(
        reader.read(text)
    )


@pytest.mark.parametrize("text", MEANINGS)
def test_removing_a_chip_leaves_the_others_as_they_were(reader, text):
    wish = reader.read(text)
    for part in wish.parts:
        left = reader.read(wish.without(part.words))
        assert not left.unknown
        assert len(left.parts) == len(wish.parts) - 1
        if not {"newer", "shorter", "classic"} & {*text.split()}:  # which depend on the rest
            assert left.usable == [each for each in wish.usable if each != part.filter]
