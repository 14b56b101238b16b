"""The lists and baselines that people see, by name."""

from dataclasses import dataclass

from engine.models.registry import REGISTRY


@dataclass(frozen=True)
class ModelInfo:
    label: str
    how_it_thinks: str


BLEND = "blend"
COSINE = "cosine"
MODELS = {
    BLEND: ModelInfo("Blend", "Weighs the other models by how much you have rated."),
    **{
        name: ModelInfo(kind.label, kind.how_it_thinks)
        for name, kind in REGISTRY.items()
        if kind.how_it_thinks
    },
}
COMPARED = tuple(name for name in MODELS if name != BLEND)
BASELINES = {
    "global_mean": "Global mean",
    "user_and_film_means": "User and film means",
    "popularity": "Popularity",
    COSINE: "Item-item cosine",
}


def label_of(name: str) -> str:
    return MODELS[name].label if name in MODELS else BASELINES[name]
