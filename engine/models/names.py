"""The models' names, for code that must not wait for torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ModelInfo:
    label: str
    how_it_thinks: str


BLEND = "blend"
COSINE = "cosine"
MODELS = {
    BLEND: ModelInfo("Blend", "Weighs the other models by how much you have rated."),
    "mf": ModelInfo("Matrix factorisation", "Places you and every film on one map of taste."),
    "autoencoder": ModelInfo("Autoencoder", "Fills the gaps in your row of ratings."),
    "ncf": ModelInfo("NCF", "A neural network weighs you against each film."),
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
