import pytest

from engine import Recommender
from engine.evaluation.report import read_report
from engine.models.names import label_of

pytestmark = pytest.mark.usefixtures("regular")


def ids(films):
    return [film.movie_id for film in films]


async def test_each_column_is_its_models_list_with_its_score(open_app, regular):
    async with open_app((80, 24)) as robot:
        await robot.press("c")
        report, recommender = read_report(robot.session.dataset), Recommender.open()
        for model, table in robot.app.page.lists.items():
            expected = recommender.recommend(**vars(regular.person()), model=model)
            assert ids(table.rows[:10]) == ids(expected)
            assert label_of(model) in robot.text()
            assert f"{10 * report.models[model]['precision_at_10']:.1f} of a top" in robot.text()
            assert f"{table.rows[0].stars:.1f}★" in robot.text()


async def test_the_highlighted_film_is_ranked_in_the_other_columns(open_app):
    async with open_app() as robot:
        await robot.press("c")
        first, second, third = (ids(table.rows) for table in robot.app.page.lists.values())
        shared = set(first) & set(second) & set(third)
        assert f"{len(shared)} of 50 in all" in robot.text()
        place = next(place for place, movie_id in enumerate(second) if movie_id in shared)
        await robot.press("right", *"j" * place)
        assert robot.film.movie_id == second[place]
        for other in (first, third):
            assert f"◆ #{other.index(second[place]) + 1} here" in robot.text()


async def test_arrows_show_what_a_rating_moved(open_app):
    async with open_app((120, 70)) as robot:
        await robot.press("c")
        assert not {"▲", "▼"} & set(robot.text())
        await robot.rate("the shining", 5)
        await robot.press("c")
        assert all(sign in robot.text() for sign in ("▲", "▼", " new"))
