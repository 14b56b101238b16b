"""The exports of the smaller trackers and of Netflix."""

import json
from datetime import date

import pytest

from engine.core.errors import InputError
from engine.transfer.importing.history import read_history
from engine.transfer.importing.questions import UnclearError
from tests.library.releases import said, stars
from tests.transfer.test_sources import zipped

SIMKL = "SIMKL_ID,Title,Type,Year,Watchlist,LastEpWatched,WatchedDate,Rating,Memo,TVDB,TMDB,IMDB\n"
MOVARY = "title,year,tmdbId,imdbId"
YAMTRACK = "media_id,source,media_type,title,score,status,notes,end_date,progress\n"
CRITICKER = "Score, Film Name, Year, Date Rated, Mini Review, URL, IMDB ID\n"
TRAKT = "type,title,year,trakt_rating,trakt_id,imdb_id,tmdb_id"
ACTIVITY = "Profile Name,Start Time,Duration,Attributes,Title,Supplemental Video Type,Bookmark\n"
THUMBS = "Profile Name,Title Name,Rating Type,Star Value,Thumbs Value,Event Utc Ts\n"
# Each rates The Matrix 2 stars, and any row for Heat is not the film.
RATINGS = {
    "Simkl": SIMKL
    + "1,Matrix,movie,1999,completed,,02-28-2017 15:58:41,4,,,603,tt0133093\n"
    + "2,Heat,tv show,1995,watching,s1e2,,9,,,949,\n3,Heat,anime,1995,completed,,,9,,,949,\n",
    "Simkl, as JSON": json.dumps(
        {
            "shows": [{"status": "hold", "show": {"title": "Heat", "ids": {"simkl": 2}}}],
            "movies": [
                {
                    "status": "completed",
                    "user_rating": 4,
                    "movie": {"title": "Matrix", "ids": {"simkl": 1, "tmdb": "603"}},
                }
            ],
        }
    ),
    "Movary ratings": f"{MOVARY},userRating\nMatrix,1999,603,,4\n",
    "Yamtrack": YAMTRACK
    + "603,tmdb,movie,The Matrix,4.0,Completed,,,1\n949,tmdb,tv,Heat,8.0,Paused,,,3\n"
    + "949,mal,anime,Heat,9.0,Completed,,,24\n7,igdb,game,Heat,9.0,Completed,,,1\n",
    "Criticker": CRITICKER
    + '40,"The Matrix",1999,"Jun 21 2014, 22:06","",https://example.com/film/m/,tt0133093\n'
    + '90,"Heat",1995,2024-05-01 10:00,"",https://example.com/tv/h/,\n',
    "Filmweb": "timestamp,user_rating,global_rating,original_title,pl_title,year,title_type,date\n"
    "1579354599456,4,7.6,The Matrix,Matrix,1999,movie,2020-01-18\n"
    "1579354599456,9,7.6,Heat,Upał,1995,tv_show,2020-01-18\n",
    "Filmweb, older": "iso_date,user_vote,global_rating,original_title,pl_title,link,year\n"
    "2020-01-18T10:00:00,4,7.6,,The Matrix,https://example.com/film/m,1999\n",
    "Trakt ratings": f"rated_at,{TRAKT},rating\n"
    "2021-08-24T13:48:52Z,movie,The Matrix,1999,8.2,1,tt0133093,603,4\n"
    "2021-08-24T13:48:52Z,episode,Heat,1995,8.2,2,,949,5\n",
    "Netflix ratings": THUMBS
    + "First,The Matrix,star,2,1,2015-06-19 19:13:22\nFirst,Heat,star,-1,0,2015-06-19 19:13:22\n",
    "Ratings for Letterboxd": "imdbID,tmdbID,Title,Year,Rating,Rating10\n,603,The Matrix,1999,,4\n",
}


@pytest.mark.parametrize("source", RATINGS)
def test_every_tracker_gives_its_rating_on_its_own_scale(bring, profile, source):
    report = bring(RATINGS[source])
    assert report.history.source == source.split(",")[0]
    assert list(said(profile)) == [2571]
    assert stars(profile) == {2571: 2}
    assert set(report.outcomes) <= {"matched", "not_a_film"}


@pytest.mark.parametrize(
    "text",
    [
        SIMKL
        + "1,Heat,movie,1995,completed,,,0,,,949,\n2,Toy Story,movie,1995,plantowatch,,,,,,862,\n"
        + "3,The Matrix,movie,1999,dropped,,,,,,603,\n",
        YAMTRACK
        + "949,tmdb,movie,Heat,,Completed,,,1\n862,tmdb,movie,Toy Story,,Planning,,,0\n"
        + "603,tmdb,movie,The Matrix,,Dropped,,,0\n",
    ],
)
def test_a_trackers_status_tells_seen_from_planned_and_given_up(bring, profile, text):
    notes = bring(text).history.notes
    assert {film: (each.watched, each.watchlist) for film, each in said(profile).items()} == {
        6: (True, False),
        1: (False, True),
    }
    assert "dropped: 1" in notes[-1].lower()


@pytest.mark.parametrize(
    "text",
    [
        f"{MOVARY},addedAt\nHeat,1995,949,,2020-01-01\n",
        f"rank,listed_at,{TRAKT}\n1,2020-01-01T10:00:00Z,movie,Heat,1995,8.2,1,,949\n",
        "Profile Name,Title Name,Country,Utc Title Add Date\nFirst,Heat,DE,2020-01-01\n",
    ],
)
def test_their_watchlists(write, text):
    assert [row.kind for row in read_history(write(text)).rows] == ["watchlist"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("favorites_2024.csv", "TMDb ID,Type,Name,Release Date,Your Rating\n949,movie,Heat,1995,"),
        ("CHECKINS.csv", "Position,Const,Title,Year,Your Rating\n1,tt0113277,Heat,1995,"),
    ],
)
def test_favourites_and_check_ins_were_seen(write, name, text):
    assert read_history(write(text, name)).rows[0].kind == "seen"
    nameless = read_history(write(text, "4f1c.csv"))
    assert (nameless.rows[0].kind, "taken as still" in nameless.notes[0]) == ("watchlist", True)
    assert read_history(write(text, "4f1c.csv"), {"kind": "seen"}).rows[0].kind == "seen"


def test_low_criticker_scores_need_their_scale_and_zero_is_one(write):
    path = write(CRITICKER + '9,"Heat",1995,,"",,\n0,"Toy Story",1995,,"",,\n')
    with pytest.raises(UnclearError, match="--scale 10"):
        read_history(path)
    assert [row.marks.stars for row in read_history(path, {"scale": "10"}).rows] == [4.5, 0.5]


def test_a_thumb_says_seen_and_is_no_rating(bring, profile):
    bring(THUMBS + "First,The Matrix,thumb,,1,2021-06-19 19:13:22\n")
    assert (profile.marks(2571).seen, stars(profile)) == (True, {})


def test_netflix_episodes_are_no_films_and_are_not_kept(bring, profile):
    titles = [
        "Heat: Season 1: Pilot",
        "Heat: Staffel 2: Ende",
        "Heat: Limited Series: One",
        "Pier: The Storm",
        "Pier: The Calm",
        "Star Wars: Episode IV: A New Hope",
        "Harbour Lights: The Return",
    ]
    report = bring("Title,Date\n" + "".join(f'"{title}","7/1/24"\n' for title in titles))
    outcomes = [each.outcome for each in report.results]
    assert outcomes == ["not_a_film"] * 5 + ["matched", "not_found"]
    assert len(profile.entries()) == 2
    assert profile.marks(260).viewings[0].day == date(2024, 7, 1)


def test_netflix_asks_whose_profile_and_remembers(bring, profile):
    text = ACTIVITY + "".join(
        f"{who},2022-10-17 12:00:00,01:40:00,,{title},,01:40:00\n"
        for who, title in (("First", "The Matrix"), ("Second", "Toy Story"))
    )
    with pytest.raises(UnclearError, match="--person First or --person Second"):
        bring(text)
    with pytest.raises(InputError, match="nobody named Third"):
        bring(text, person="Third")
    bring(text, person="second")
    assert "--person Second" in " ".join(bring(text).history.notes)
    assert list(said(profile)) == [1]


def test_the_profile_holds_for_every_file_of_a_netflix_zip(bring, profile):
    files = {
        "CONTENT_INTERACTION/ViewingActivity.csv": ACTIVITY
        + "First,2022-10-17 12:00:00,01:40:00,,Toy Story,,01:40:00\n",
        "CONTENT_INTERACTION/Ratings.csv": THUMBS + "Second,The Matrix,star,5,,\n",
        "ACCOUNT/Details.csv": "a,b\n",
    }
    assert bring(zipped(files), "report.zip", person="First").history.source == "Netflix export"
    assert list(said(profile)) == [1]


def test_sittings_make_one_viewing_and_a_glance_makes_none(bring, profile):
    plays = [
        ("2023-03-01", "01:20:00", "Toy Story", "", "01:20:00"),
        ("2022-11-20", "00:01:00", "Toy Story", "", "01:11:00"),
        ("2022-10-18", "00:35:00", "Toy Story", "", "01:10:00"),
        ("2022-10-17", "00:35:00", "Toy Story", "", "00:35:00"),
        ("2022-10-17", "00:00:05", "The Matrix", "HOOK", "00:00:05"),
        ("2022-10-16", "00:12:00", "The Matrix", "", "00:12:00"),
    ]
    bring(ACTIVITY + "".join("First,{} 12:00:00,{},,{},{},{}\n".format(*each) for each in plays))
    assert list(said(profile)) == [1]
    viewings = [(str(each.day), each.rewatch) for each in profile.marks(1).viewings]
    assert viewings == [("2022-10-18", False), ("2023-03-01", True)]
