import os
import random

KEYS = [
    *"12345+-0wshuUoejk/fcltvrmdpgyxb[]BFnaRI? ",
    *"star",
    *["enter", "escape"] * 5,
    *("up", "down", "left", "right", "tab", "shift+tab", "home", "end", "pagedown", "backspace"),
    *("ctrl+t", "ctrl+p", "ctrl+x", "é", "千"),
]
SIZES = [(1, 1), (3, 40), (40, 3), (20, 8), (60, 15), (80, 24), (110, 32), (200, 50)]
SEED = int(os.environ.get("MOVIEREC_WALK_SEED", "0"))


async def test_thousands_of_keys_clicks_and_resizes_raise_nothing(open_app, regular, monkeypatch):
    for reaching_out in ("download", "add_dataset"):
        monkeypatch.setattr(f"engine.service.session.Session.{reaching_out}", lambda *_: None)
    monkeypatch.setattr("tui.app.MovierecApp.open_url", lambda *_: None)
    monkeypatch.setattr("tui.app.MovierecApp.action_quit", lambda _: None)
    chance, visited = random.Random(SEED), set()
    async with open_app((80, 24), notifications=True) as robot:
        for _ in range(200):
            await robot.press(*chance.choices(KEYS, k=10))
            visited.add(robot.page)
            if chance.random() < 0.15:
                await robot.resize(*chance.choice(SIZES))
            if chance.random() < 0.2:
                await robot.pilot.click(offset=tuple(map(chance.randrange, robot.app.size)))
        assert robot.app.is_running
    assert len(visited) >= 9
