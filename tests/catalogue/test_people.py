import pytest

from tests.catalogue.made_up import film, search_over

DENIS, CLINT, BONG = "Denis Villeneuve", "Clint Eastwood", "Bong Joon-ho"


@pytest.fixture(scope="module")
def people():
    return search_over(
        [
            film(1, "Arrival (2016)", 900, directors=(DENIS,), cast=("Amy Adams",)),
            film(2, "Dune (2021)", 1000, directors=(DENIS,), cast=("Timothée Chalamet",)),
            film(3, "Little (2003)", 2, cast=("Martin Villeneuve",)),
            film(4, "Unforgiven (1992)", 500, directors=(CLINT,), cast=(CLINT,)),
            film(5, "Dirty Harry (1971)", 300, cast=(CLINT,)),
            film(6, "Parasite (2019)", 900, directors=(BONG,), writers=(BONG,)),
        ]
    ).people


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("villeneuve", DENIS),
        ("DENIS vileneuve", DENIS),
        ("timothee chalamet", "Timothée Chalamet"),
        ("joon ho bong", BONG),
        ("bong joonho", BONG),
        ("clinteastwood", CLINT),
    ],
)
def test_a_name_is_forgiven_much(people, typed, name):
    assert people.find(typed)[0].name == people.named(typed).found.name == name


def test_an_unfinished_name_is_found_but_names_nobody(people):
    assert people.find("vill")[0].name == DENIS
    assert people.named("vill") is people.named("denis adams") is people.named("") is None


def test_only_a_whole_name_is_called(people):
    assert people.called("bong joon ho").name == BONG
    assert people.called("bong") is None


def test_a_role_chooses_among_those_of_one_surname(people):
    assert people.named("villeneuve", ["cast"]).found.name == "Martin Villeneuve"


def test_one_person_has_all_their_roles(people):
    (clint,) = people.find("eastwood")
    assert (clint.occupation, clint.known_for) == ("actor, director", "Unforgiven")
    assert people.best_known_films(CLINT) == [3, 4]
    assert people.films_of(CLINT, ["directors"]).nonzero()[0].tolist() == [3]
    assert not people.films_of("Nobody").any()


def test_there_is_nobody_before_an_update():
    assert search_over({"Heat (1995)": 5}).people.find("mann") == []
