"""Diaries and histories become viewings."""

import json
import time
from datetime import date

import pytest

from engine.library import journal
from engine.library.viewing import Viewing
from tests.library.releases import stars
from tests.transfer.test_sources import DIARY, HEAT, LETTERBOXD, zipped
from tests.transfer.test_trackers import MOVARY, TRAKT

RATINGS = f"{LETTERBOXD},Rating\n2023-01-01,Heat,1995,h,4.5\n"
EXPORT = {
    "ratings.csv": RATINGS,
    "diary.csv": DIARY
    + "2020-01-02,Heat,1995,a,3,,,2020-01-01\n"
    + "2021-05-05,Heat,1995,b,4,Yes,,2021-05-05\n2021-05-05,Heat,1995,c,5,Yes,,2021-05-05\n"
    + "2021-06-06,Toy Story,1995,d,,Yes,,2021-06-06\n",
    "reviews.csv": f"{LETTERBOXD},Rating,Rewatch,Review,Tags,Watched Date\n"
    '2021-05-05,Heat,1995,c,5,Yes,"Again, ""at once"".\r\n\r\n[b]Loud",,2021-05-05\n'
    "2022-01-01,The Matrix,1999,e,,,Long ago,,\n",
    "watched.csv": f"{LETTERBOXD}\n2019-01-01,Heat,1995,h\n2019-01-01,Toy Story,1995,t\n",
}
HEATS = (
    Viewing(date(2020, 1, 1), 3),
    Viewing(date(2021, 5, 5), 4, rewatch=True),
    Viewing(date(2021, 5, 5), 5, 'Again, "at once".\n\n[b]Loud', rewatch=True),
)


def trakt(*times, column="watched_at"):
    return json.dumps([{column: each, "type": "movie", "movie": HEAT} for each in times])


def days(profile, film=6):
    return [(each.day and str(each.day), each.rewatch) for each in profile.marks(film).viewings]


def test_a_letterboxd_diary_and_its_reviews(bring, switch):
    assert bring(zipped(EXPORT)).viewings == 5
    profile = switch()
    assert profile.marks(6).viewings == HEATS
    assert profile.marks(1).viewings == (Viewing(date(2021, 6, 6), rewatch=True),)
    assert profile.marks(2571).viewings == (Viewing(None, note="Long ago"),)
    assert (stars(profile), profile.person().seen) == ({6: 4.5}, {1, 2571})


def test_importing_again_whole_or_in_parts_adds_nothing(bring, profile):
    bring(zipped(EXPORT))
    for name, content in [("again.zip", zipped(EXPORT)), *EXPORT.items()]:
        report = bring(content, name)
        assert (report.viewings, report.changes) == (0, 0), name
    assert profile.marks(6).viewings == HEATS


def test_reviews_imported_later_fill_in_the_notes(bring, profile):
    bring(EXPORT["diary.csv"])
    assert bring(EXPORT["reviews.csv"]).viewings == 1
    assert profile.marks(6).viewings == HEATS


def test_ratings_that_came_without_viewings_gain_them_and_undo_takes_them_back(bring, profile):
    bring(RATINGS)
    before = profile.marks(6)
    assert not before.viewings
    bring(zipped(EXPORT))
    assert (profile.marks(6).viewings, stars(profile)) == (HEATS, {6: 4.5})
    journal.undo(profile)
    assert [entry.marks for entry in profile.entries()] == [before]


@pytest.mark.parametrize(
    "content",
    [
        trakt("2022-03-04T12:00:00.000Z", "2020-01-02T12:00:00.000Z"),
        f"watched_at,action,{TRAKT}\n"
        + "".join(
            f"{d}T12:00:00Z,watch,movie,Heat,1995,8,1,,949\n" for d in ("2022-03-04", "2020-01-02")
        ),
        f"{MOVARY},watchedAt,comment\nHeat,1995,949,,2022-03-04,\nHeat,1995,949,,2020-01-02,\n",
        "Title,Year,Date watched\nHeat,1995,4 March 2022\nHeat,1995,02.01.2020\n",
        zipped(
            {
                "watched-history-1.json": trakt("2022-03-04T12:00:00Z"),
                "watched-history-2.json": trakt("2020-01-02T12:00:00Z"),
                "watched-movies.json": trakt("2022-03-04T12:00:00Z", column="last_watched_at"),
            }
        ),
    ],
    ids=range(5),
)
def test_a_history_that_marks_no_rewatches_has_them_worked_out(bring, profile, content):
    bring(content)
    assert bring(content).changes == 0
    assert days(profile) == [("2020-01-02", False), ("2022-03-04", True)]


def test_two_trackers_accounts_of_one_evening_are_one_viewing(bring, profile):
    bring(DIARY + "2020-01-02,Heat,1995,a,3,,,2020-01-02\n")
    assert bring(trakt("2020-01-02T12:00:00Z", "2022-03-04T12:00:00Z")).viewings == 1
    assert days(profile) == [("2020-01-02", False), ("2022-03-04", True)]


def test_a_forgotten_date_is_none(bring, profile):
    bring(trakt("1970-01-01T00:00:00.000Z"))
    bring("Title,Year,Watched\nToy Story,1995,2019\n")
    assert (days(profile), days(profile, 1), profile.marks(1).seen) == ([(None, False)], [], True)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set on Windows")
def test_an_evening_keeps_its_day_west_of_greenwich(bring, profile, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        bring(trakt("2020-01-02T04:00:00Z"))
        bring("Title,Year,Date watched\nToy Story,1995,2020-01-02 04:00\n")
    time.tzset()
    assert (days(profile), days(profile, 1)) == ([("2020-01-01", False)], [("2020-01-02", False)])


def test_a_sheet_gives_notes_and_the_day_of_a_rating_gives_no_viewing(bring, profile):
    bring("Title,Year,Rating,Date rated\nToy Story,1995,4,2020-01-02\n")
    bring("Title,Year,Rating,Status,Watched on,Notes\nHeat,1995,4,Seen,2020-01-02,long\n")
    assert profile.marks(1).viewings == ()
    assert profile.marks(6).viewings == (Viewing(date(2020, 1, 2), 4, "long"),)
