import pytest

pytestmark = pytest.mark.usefixtures("regular")
ALIEN = 1214


async def test_profiles_are_added_kept_apart_and_removed(open_app, workspace, stored):
    async with open_app() as robot:
        await robot.press("p", "a", *"[b]guest", "enter")
        assert robot.page == "onboarding"
        assert "[b]guest" in robot.lines()[0]
        await robot.rate("alien", 5)
        assert robot.session.person.ratings == {ALIEN: 5}
        assert stored(ALIEN).stars is None

        await robot.press("p", "x")
        assert "in use" in robot.notices()
        await robot.press("home", "enter", "u")
        assert "Nothing to undo" in robot.text()
        await robot.press("p", "end", "x", "n")
        assert len(workspace.library.profile_names()) == 2
        await robot.press("x", "y")
        assert workspace.library.profile_names() == ["me"]


async def test_a_taken_name_is_explained(open_app, workspace):
    async with open_app() as robot:
        await robot.press("p", "a", *"me", "enter")
        assert "✗" in robot.text()
        assert workspace.library.profile_names() == ["me"]


async def test_a_profile_named_at_launch_is_for_that_run_only(open_app, workspace):
    workspace.library.add_profile("guest")
    async with open_app(profile="guest") as robot:
        await robot.rate("alien", 2)
    assert workspace.open_profile("guest").person().ratings == {ALIEN: 2}
    assert workspace.library.active_profile() == "me"


async def test_a_profile_removed_by_a_command_is_reported_once(open_app, workspace):
    workspace.library.add_profile("guest")
    async with open_app(profile="guest") as robot:
        workspace.library.remove_profile("guest")
        for _ in range(3):
            await robot.session.poll()
        await robot.settle()
        assert robot.notices().count("removed") == 1
        await robot.press("p", "enter")
        assert robot.session.profile.name == "me"


async def test_movie_night_leaves_out_what_anyone_has_seen(open_app, workspace):
    async with open_app() as robot:
        await robot.press("v")
        assert "Press p to add a profile" in robot.text()
        await robot.press("p", "a", *"guest", "enter")
        await robot.rate("alien", 5)
        await robot.press("p", "home", "enter", "v")
        first = robot.film
        assert "guest" in next(line for line in robot.lines() if "Title" in line)
        workspace.open_profile("guest").mark(first.movie_id, seen=True)
        await robot.press("f", "v")
        assert first.movie_id not in {pick.movie_id for pick in robot.rows}
        await robot.press("shift+tab", " ")
        assert "Count another in" in robot.text()
