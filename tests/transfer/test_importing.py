import pytest

from engine.core.errors import InputError, LibraryError
from engine.library import journal
from engine.transfer.importing.history import read_history
from engine.transfer.importing.plan import preview
from engine.workspace import Workspace
from tests.library.releases import limit_library, said, stars


def letterboxd(*rows):
    return "Date,Name,Year,Letterboxd URI,Rating\n" + "\n".join(rows)


def imdb(*rows):
    return "Const,Your Rating,Date Rated,Title,Title Type,Year\n" + "\n".join(rows)


HISTORY = letterboxd(
    "2020-01-01,Heat,1995,h,4",
    "2020-01-01,Emma,1996,e,3",
    "2020-01-01,Lighthouse Winter,1993,l,2",
    "2020-01-01,Ex Machina,2014,x,5",
)


def test_a_preview_reports_what_the_import_does_and_changes_nothing(bring, write, switch, profile):
    previewed = preview(profile, read_history(write(HISTORY)))
    assert profile.entries() == switch().entries() == []
    outcomes = [each[1:] for each in previewed.results]
    assert outcomes == [each[1:] for each in bring(HISTORY).results]
    assert [each[0] for each in outcomes] == ["matched", "to_confirm", "not_found", "matched"]


def test_repeating_an_import_changes_nothing_and_leaves_one_to_undo(bring, home, profile):
    bring(HISTORY)
    content = home.library.read_bytes()
    assert bring(HISTORY).effects == {"unchanged": 4}
    assert home.library.read_bytes() == content
    journal.undo(profile)
    assert profile.entries() == []
    with pytest.raises(InputError, match="no import to undo"):
        journal.undo(profile)


def test_a_newer_rating_is_never_overwritten(bring, profile):
    profile.rate(1, 5)
    bring(letterboxd("2020-01-01,Heat,1995,h,4", "2020-01-01,Star Wars,1977,s,4"))
    report = bring(
        imdb(
            "tt0114709,2,2021-01-01,Toy Story,movie,1995",
            "tt0113277,2,2019-01-01,Heat,movie,1995",
            "tt0076759,2,2021-01-01,Star Wars: Episode IV - A New Hope,movie,1977",
        )
    )
    assert [each.effect for each in report.results] == ["kept", "kept", "updated"]
    bring("Title,Year,Rating\nHeat,1995,0.5\n")
    assert stars(profile) == {1: 5, 6: 4, 260: 1}


def test_an_edited_sheet_without_dates_replaces_its_own_ratings(bring, profile):
    for value in (2, 3):
        bring(f"Title,Year,Rating\nHeat,1995,{value}\n")
    assert stars(profile) == {6: 3}


def test_an_old_watchlist_does_not_bring_back_a_film_since_rated(bring, profile):
    watchlist = "Position,Name,Year,URL\n1,Heat,1995,h\n"
    bring(watchlist)
    profile.rate(6, 4)
    assert bring(watchlist).changes == 0
    assert not profile.marks(6).watchlist


def test_undo_puts_back_what_was_there_and_keeps_later_changes(bring, switch, profile):
    bring(letterboxd("2015-01-01,Heat,1995,h,1"), "first.csv")
    profile.mark(115713, watchlist=True)
    before = said(profile)
    bring(HISTORY + "\n2020-01-01,Toy Story,1995,t,1")
    profile.rate(1, 5)
    old = switch("old")
    assert journal.last_import(old) == "export.csv"
    undone = journal.undo(old)
    assert (undone.reverted, undone.kept) == (4, 1)
    assert said(switch()) == {**before, 1: profile.marks(1)}


def test_an_import_that_fails_leaves_nothing(bring, switch, profile, monkeypatch):
    limit_library(monkeypatch, "max_page_count = 1")
    with pytest.raises(LibraryError, match="disk is full"):
        bring(letterboxd(*(f"2020-01-01,Film {n},2000,{n},3" for n in range(200))))
    assert profile.entries() == switch().entries() == []
    assert journal.last_import(profile) is None


def test_what_matches_nothing_is_matched_again_in_another_data_set(bring, switch):
    bring(HISTORY)
    assert stars(switch("old")) == {273: 4, 286: 3, 900: 2, "Ex Machina (2014)": 5}


def test_two_sites_rows_for_a_film_outside_the_catalogue_are_one_entry(bring, profile):
    bring(letterboxd("2020-01-01,Harbour Lights,2031,h,4"))
    bring(imdb("tt9999999,4,2021-01-01,Harbour Lights,movie,2031"))
    assert stars(profile) == {"Harbour Lights (2031)": 2}


def test_two_films_of_one_name_and_year_are_both_kept(bring, profile):
    twins = letterboxd("2020-01-01,Heat,1995,a,4", "2020-01-01,Heat,1995,b,1")
    assert bring(twins).outcomes == {"to_confirm": 2}
    profile.correct(profile.to_confirm()[1], 6)
    assert bring(twins).changes == 0
    assert stars(profile) == {"Heat (1995)": 4, 6: 1}


def test_an_unreleased_film_is_not_an_older_one_of_its_title(bring):
    assert bring(letterboxd("2020-01-01,Heat,,h,4")).outcomes == {"to_confirm": 1}


def test_a_series_is_taken_only_when_its_id_is_in_the_catalogue(bring, profile):
    rows = "tt0185906,10,,Band of Brothers,tvMiniSeries,2001", "tt0000001,2,,Heat,tvSeries,1995"
    assert [each.outcome for each in bring(imdb(*rows)).results] == ["matched", "not_a_film"]
    assert stars(profile) == {170705: 5}


def test_a_translated_title_finds_its_film_where_there_are_no_ids(bring, switch):
    old = switch("old")
    rows = "tt0076759,10,,Tähtien sota,movie,1977", "tt0000001,2,,Heat,movie,1995"
    bring(imdb(*rows), into=old)
    assert stars(old) == {50: 5, "Heat (1995)": 1}


def test_a_title_that_came_with_an_id_can_be_searched_for(bring):
    bring(imdb("tt0076759,10,,Tähtien sota,movie,1977"))
    workspace = Workspace()
    assert [film.movie_id for film in workspace.search.find("tahtien sota", 1)] == [260]
    workspace.close()


def test_corrections_last(bring, switch, profile):
    bring(HISTORY)
    (emma,) = profile.to_confirm()
    assert [film.movie_id for film in profile.candidates(emma)] == [838, 26958]
    profile.correct(emma, 26958)
    heat, _, _, machina = profile.entries()
    profile.correct(heat, 1)
    profile.correct(machina, None)
    expected = {1: 4, 26958: 3, "Lighthouse Winter (1993)": 2, "Ex Machina (2014)": 5}
    assert bring(HISTORY).changes == 0
    assert stars(switch("old")) == {1: 4, "Emma (1996)": 3, 900: 2, "Ex Machina (2014)": 5}
    assert stars(switch()) == expected
    assert switch().to_confirm() == []


def test_an_update_is_offered_only_for_films_that_were_not_found(bring):
    assert "update" in bring(HISTORY).larger_catalogue()
    assert bring(letterboxd("2020-01-01,Heat,1995,h,4")).larger_catalogue() is None


def test_a_film_typed_twice_in_two_ways_is_not_reported_as_changed_by_a_repeat(bring):
    sheet = "Title,Year,Rating\nHeat,,4\nHeat,1995,2\n"
    bring(sheet)
    assert not bring(sheet).changes
