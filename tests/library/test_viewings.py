from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.catalogue.key import FilmKey
from engine.core.errors import InputError, NeedlessError, OutdatedError
from engine.library import shelves
from engine.library.days import read_day
from engine.library.diary import DiaryLine, diary_of, mentioning
from engine.library.entry import Entry, Marks
from engine.library.viewing import Viewing, in_order, merged
from tests.library.releases import said

TODAY = date.today()
EARLY, MIDDLE, LATE = (date(year, 6, 1) for year in (2018, 2020, 2022))


def test_the_rating_is_the_latest_stars_and_returns_when_they_go(switch, profile):
    profile.mark(6, stars=2, rated_at=datetime(2019, 1, 1, tzinfo=UTC))
    ratings = [profile.log(6, day, n).after.stars for day, n in {MIDDLE: 3, LATE: 5}.items()]
    ratings.append(profile.log(6, EARLY, 1).after.stars)
    again = switch()
    early, middle, late = again.marks(6).viewings
    ratings.append(again.edit_viewing(6, middle, middle := middle._replace(stars=4)).after.stars)
    ratings += [again.remove_viewing(6, each).after.stars for each in (late, middle, early)]
    assert ratings == [3, 5, 5, 5, 4, 2, 2]


def test_rating_makes_no_viewing_but_fills_in_todays(profile):
    profile.rate(1, 4)
    profile.log(6, TODAY)
    profile.log(260, TODAY, 2)
    for stars in (4, 4.5):
        profile.rate(6, stars)
        profile.rate(260, stars)
    assert {line.entry.movie_id: line.viewing.stars for line in diary_of(profile)} == {
        6: 4.5,
        260: 2,
    }


def test_the_library_knows_a_rewatch(profile):
    profile.mark(1, stars=4, rated_at=datetime(2019, 1, 1, tzinfo=UTC))
    profile.rate(260, 4)
    for film, day in [(1, LATE), (6, LATE), (6, EARLY), (260, TODAY)]:
        profile.log(film, day)
    flags = {film: [it.rewatch for it in marks.viewings] for film, marks in said(profile).items()}
    assert flags == {1: [True], 6: [False, True], 260: [False]}


def test_a_logged_film_is_seen_until_its_viewing_goes(profile):
    profile.mark(6, watchlist=True)
    (viewing,) = profile.log(6, LATE).after.viewings
    held = {shelf: len(films) for shelf, films in shelves.shelve(profile.entries()).items()}
    assert (profile.person().seen, held["Seen"], held["Watchlist"]) == ({6}, 1, 0)
    with pytest.raises(NeedlessError, match="diary"):
        profile.set_flag(6, "seen", False)
    profile.remove_viewing(6, viewing)
    assert profile.entries() == []


@pytest.mark.parametrize(
    "bad", [(TODAY + timedelta(2), 3, ""), (LATE, 7, ""), (LATE, 0, ""), (LATE, 3, "x" * 100_001)]
)
def test_a_bad_viewing_changes_nothing(switch, profile, bad):
    with pytest.raises(InputError):
        profile.log(6, *bad)
    assert profile.entries() == switch().entries() == []


def test_every_change_can_be_undone_and_redone(switch, profile):
    profile.mark(6, watchlist=True)
    states, changes = [said(profile)], []
    for step in (
        lambda: profile.log(6, LATE, 4, "one"),
        lambda: profile.log(6, LATE),
        lambda: profile.edit_viewing(6, profile.marks(6).viewings[0], Viewing(EARLY, 2)),
        lambda: profile.remove_viewing(6, profile.marks(6).viewings[1]),
        lambda: profile.rate(6, 1),
    ):
        changes.append(step())
        states.append(said(profile))
    undone = []
    for change, state in zip(changes[::-1], states[-2::-1], strict=True):
        undone.append(profile.revert(change))
        assert said(profile) == state
    for change in reversed(undone):
        profile.revert(change)
    assert said(switch()) == states[-1]


def test_undo_leaves_what_was_changed_elsewhere(switch, profile):
    rating, viewing = profile.rate(1, 3), profile.log(6, LATE)
    elsewhere = switch()
    elsewhere.rate(1, 5)
    elsewhere.log(6, EARLY, rewatch=False)
    elsewhere.edit_viewing(6, elsewhere.marks(6).viewings[1], viewing.after.viewings[0])
    with pytest.raises(OutdatedError, match="changed since"):
        profile.revert(rating)
    profile.revert(viewing)
    assert (profile.marks(1).stars, [it.day for it in profile.marks(6).viewings]) == (5, [EARLY])


def test_two_entries_of_one_film_share_one_diary(switch, profile):
    with profile.ledger.changing():
        for title, days in {"Leon": (EARLY, LATE), "The Professional": (LATE,)}.items():
            marks = Marks(viewings=tuple(Viewing(day, note=title) for day in days))
            profile.ledger.write([Entry(profile.ledger.next_id(), FilmKey(title), marks, 293)])
    late, _ = diary_of(profile)
    profile.remove_viewing(*late)
    assert [line.viewing.day for line in diary_of(switch())] == [EARLY]


def test_a_film_that_no_catalogue_has_is_kept_once(switch, profile):
    profile.log(FilmKey("Lighthouse Winter", 1993), EARLY)
    profile.rate(FilmKey("lighthouse winter", 1993), 4)
    assert list(said(profile)) == ["Lighthouse Winter (1993)"]
    assert switch("old").person().ratings == {900: 4}


def test_logging_for_today_again_changes_nothing(profile):
    assert profile.log_today(6)
    assert not profile.log_today(6)
    assert len(profile.marks(6).viewings) == 1


def test_search_forgives_case_and_accents(profile):
    profile.log(6, LATE, note="With Zoë, at the CINÉMA 🍿")
    profile.log(1, EARLY)
    for text in ("zoe cinema", "HEAT", "june 2022", "🍿"):
        found = mentioning(diary_of(profile), text, profile.dataset.catalogue)
        assert [line.entry.movie_id for line in found] == [6]


def test_search_knows_a_film_by_the_title_shown_and_by_the_one_imported(profile):
    lines = [DiaryLine(Entry(1, FilmKey("Fuego contra fuego", 1995), Marks(), 6), Viewing(LATE))]
    for text in ("heat", "fuego"):
        assert mentioning(lines, text, profile.dataset.catalogue) == lines


viewings = st.lists(
    st.builds(
        Viewing,
        st.sampled_from([None, EARLY, LATE]),
        st.sampled_from([None, 3.0, 4.0]),
        st.sampled_from(["", "a", "b"]),
        st.booleans(),
        st.none(),
    ),
    max_size=4,
).map(in_order)


@settings(derandomize=True, deadline=None)
@given(viewings, viewings)
def test_merging_loses_no_note_and_adds_nothing_twice(known, others):
    once = merged(known, others)
    assert merged(once, others) == once
    assert {it.note for it in known} - {""} <= {it.note for it in once}
    for day in (None, EARLY, LATE):
        ours, theirs, both = ([it.day for it in each].count(day) for each in (known, others, once))
        assert both == max(ours, theirs)


SATURDAY = date(2027, 1, 2)
DAYS = {
    "Today": "2027-01-02",
    "last night": "2027-01-01",
    "the day before yesterday": "2026-12-31",
    "last  Friday": "2027-01-01",
    "saturday": "2027-01-02",
    "last sat": "2026-12-26",
    "3 days ago": "2026-12-30",
    "two weeks ago": "2026-12-19",
    "31 dec": "2026-12-31",
    "Jan 1st": "2027-01-01",
    "March 5, 1999": "1999-03-05",
    "2026/3/4": "2026-03-04",
    "25.12.2026": "2026-12-25",
    "12/25/2026": "2026-12-25",
    "1965-04-01": "1965-04-01",
    "unknown": "None",
}


def test_days_in_words():
    assert {text: str(read_day(text, SATURDAY)) for text in DAYS} == DAYS


@pytest.mark.parametrize(
    "text", ["", "tomorrow", "2027-01-03", "3/4/2026", "2026", "march", "2026-02-30", "2026-13-01"]
)
def test_a_day_is_never_guessed(text):
    with pytest.raises(InputError):
        read_day(text, SATURDAY)


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=12) | st.text("0123456789-/. :T", max_size=14))
def test_any_text_is_a_past_day_or_a_clear_error(text):
    try:
        day = read_day(text, SATURDAY)
    except InputError:
        return
    assert day is None or day <= SATURDAY
