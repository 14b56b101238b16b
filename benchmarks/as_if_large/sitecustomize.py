"""Force on ml-1m the shortcuts that training takes on 32 million ratings, to see what they cost.

    PYTHONPATH=benchmarks/as_if_large python -m benchmarks.peers.new_people ml-1m.zip

Python imports this file at start-up, so it reaches child processes too. Each limit is set to the
share of ml-1m that its default is of the large set, and the numbers of steps stay as they are.
"""

from dataclasses import replace

from engine.models import ease as neighbours
from engine.models import registry
from engine.models import user_clusters as crowd
from engine.models import vocabulary as columns
from engine.models.factorisation import passes

SHARE_OF_RATINGS, SHARE_OF_FILMS = 1 / 40, 1 / 7.5

columns._FEW_RATINGS = columns._PLENTY
passes._WARM_UP_ENTRIES = int(passes._WARM_UP_ENTRIES * SHARE_OF_RATINGS)
neighbours._COSINE_ENTRIES = int(neighbours._COSINE_ENTRIES * SHARE_OF_RATINGS)
crowd._MOST_ENTRIES = int(crowd._MOST_ENTRIES * SHARE_OF_RATINGS)


def shrink(name: str, setting: str) -> None:
    kind = registry.REGISTRY[name]
    smaller = {setting: int(getattr(kind.settings, setting) * SHARE_OF_FILMS)}
    registry.REGISTRY[name] = replace(kind, settings=replace(kind.settings, **smaller))


shrink("autoencoder", "sampled_films")
shrink("ncf", "sampled_films")
shrink("neighbours", "films")
