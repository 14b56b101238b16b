from tui.screens.onboarding import TopPicks


def top_picks(robot):
    return [pick.movie_id for pick in robot.app.page.query_one(TopPicks).rows[:10]]


async def test_a_taste_group_changes_the_picks_and_is_no_rating(open_app):
    async with open_app((80, 24)) as robot:
        assert robot.page == "onboarding"
        assert "Import a history" in robot.text()
        before = top_picks(robot)
        await robot.press("j", " ")
        assert "[x]" in robot.text()
        assert top_picks(robot) != before
        assert not robot.session.person.ratings
        await robot.press(" ")
        assert top_picks(robot) == before


async def test_each_answer_takes_one_key_and_can_be_undone(open_app, stored):
    async with open_app((80, 24)) as robot:
        await robot.press("right")
        asked, before = [], top_picks(robot)
        for answer in "5nws ":
            asked.append(robot.film.movie_id)
            assert robot.film.title[:20] in robot.text()
            await robot.press(answer)
        rated, not_seen, wanted, seen, skipped = map(stored, asked)
        assert len({*asked, robot.film.movie_id}) == 6
        assert rated.stars == 5
        assert not_seen.not_seen
        assert (wanted.watchlist, wanted.not_seen) == (True, True)
        assert seen.seen
        assert not skipped.listed
        assert top_picks(robot) != before
        await robot.press("u")
        assert robot.film.movie_id == asked[3]
        assert not stored(asked[3]).seen


async def test_it_is_resumed_skipped_and_reopened(open_app):
    async with open_app() as robot:
        await robot.press("right")
        await robot.press("4")
    async with open_app() as robot:
        assert "Have you seen this?" in robot.text()
        assert "1 of 5 so far" in robot.text()
        await robot.press("escape")
    async with open_app() as robot:
        assert robot.page == "for_you"
        await robot.press("r")
        assert "Have you seen this?" in robot.text()


async def test_favourites_named_by_search_lead_back_to_changed_picks(open_app):
    async with open_app() as robot:
        before = top_picks(robot)
        await robot.rate("the shining", 5)
        await robot.press("escape")
        assert robot.page == "onboarding"
        assert top_picks(robot) != before
