"""The main screens as text. MOVIEREC_UPDATE_SNAPSHOTS=1 writes them afresh.

The models' answers are made up here, so that neither training nor colour can change a snapshot.
"""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine.models.names import MODELS
from engine.ranking.results import Pick, Reason, TasteGroup

FOLDER = Path(__file__).with_name("snapshots")
SCREENS = {
    "for_you": ["f", "j"],
    "compare": ["c", "j"],
    "similar": ["f", "enter"],
    "search": ["/", *"toy story", "enter"],
    "taste": ["t"],
    "taste_groups": ["r", " "],
    "questions": ["r", "right"],
}


class BestKnownFirst:
    models = tuple(MODELS)

    def __init__(self, catalogue):
        self.catalogue = catalogue
        order = (-catalogue.fame).argsort(kind="stable")[:200]
        self.films = [catalogue.film_at(position) for position in order.tolist()]

    def estimate(self, person, movie_ids, model=None):
        films = map(self.catalogue.film, movie_ids)
        return [Pick(**vars(film), stars=4.2, low=3.3, high=4.9, rough=False) for film in films]

    def recommend(self, person, n, model="blend", **_):
        unseen = [film.movie_id for film in self.films if film.movie_id not in person.ratings]
        return self.estimate(person, unseen[:: max(self.models.index(model), 1)][:n])

    def probably_seen(self, person, n, **_):
        return self.estimate(person, [film.movie_id for film in self.films[150 : 150 + n]])

    def why(self, person, movie_ids):
        return [str(Reason(self.catalogue.film(2571), 5.0, "Sci-Fi"))] * len(movie_ids)

    def similar(self, movie_id, n, model=None, **_):
        return self.films[100 : 100 + n]

    def next_question(self, person, **_):
        return self.films[20]

    def taste_groups(self, person):
        threes = [tuple(self.films[start : start + 3]) for start in range(30, 51, 3)]
        return [TasteGroup(films[0].genres[0], films, films[0].genres[:2]) for films in threes]


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=str)
async def test_the_main_screens_look_as_they_did(open_app, regular, monkeypatch, size):
    recommender = BestKnownFirst(regular.dataset.catalogue)
    report = SimpleNamespace(
        models={name: {"precision_at_10": 0.3, "rmse": 0.9} for name in MODELS}
    )
    monkeypatch.setattr("engine.Recommender.open", lambda *_, **__: recommender)
    monkeypatch.setattr("tui.screens.compare.read_report", lambda _: report)
    async with open_app(size) as robot:
        for name, keys in SCREENS.items():
            for key in keys:
                await robot.press(key)
            await robot.stand_still()
            path = FOLDER / f"{name}_{size[0]}x{size[1]}.txt"
            if os.environ.get("MOVIEREC_UPDATE_SNAPSHOTS"):
                path.write_text(robot.text() + "\n", "utf-8")
            assert robot.text() + "\n" == path.read_text("utf-8")
