"""The figures of a report: their names, and what each means."""

from dataclasses import dataclass, replace

from engine.models.names import label_of

K = 10
CUTOFFS = (5, K, 20)
"""The lengths of list that every report measures."""
LIKES_SHOWN, FIRST_PAGE, LONG_LIST, MOST_RATED_FILMS = 10, 20, 100, 250

DISCOVERY, BY_FIT, MOST_RATED, IMDB, GENRES = "discovery", "by_fit", "most_rated", "imdb", "genres"
_LABELS = {
    DISCOVERY: "For you",
    BY_FIT: "Without discovery",
    MOST_RATED: "The most rated",
    IMDB: "IMDb's votes, rating",
    GENRES: "Genres and own mean",
}


def row_label(name: str) -> str:
    """Of a model, a baseline or a list."""
    return _LABELS.get(name) or label_of(name)


@dataclass(frozen=True)
class Figure:
    name: str
    label: str
    meaning: str
    lower_is_better: bool = False
    is_percentage: bool = False
    is_contest: bool = True
    """False where neither end is best, so that nobody wins."""


STAR_FIGURES = (
    Figure(
        "rmse", "RMSE", "the typical error of predicted stars, large misses weighing most", True
    ),
    Figure("mae", "MAE", "the average error of predicted stars", True),
)
LIKE_FIGURES = (
    Figure("auc", "AUC", "how often a liked film (4★ or more) is predicted above one that was not"),
    Figure(
        "average_precision",
        "Avg prec.",
        "the share of likes among the films predicted highest, averaged over every depth",
    ),
    Figure("accuracy", "Accuracy", "how often the rounded prediction is on the right side of 4★"),
)
_LIST_FIGURES = (
    Figure("ndcg", "NDCG", "how well a top {k} finds the films liked, early places counting most"),
    Figure("precision", "Precision", "the share of a top {k} that the person is known to like"),
    Figure("recall", "Recall", "the share of a person's hidden likes that are in their top {k}"),
    Figure("hit_rate", "Hit rate", "the share of people with at least one like in their top {k}"),
    Figure(
        "disliked",
        "Disliked",
        "the share given 2.5★ or less, of the films in a top {k} that the person rated",
        lower_is_better=True,
        is_percentage=True,
    ),
    Figure(
        "coverage",
        "Coverage",
        "the share of the catalogue that is in somebody's top {k}",
        is_percentage=True,
    ),
)


def list_figures(k: int = K) -> tuple[Figure, ...]:
    return tuple(
        replace(figure, name=f"{figure.name}_at_{k}", meaning=figure.meaning.format(k=k))
        for figure in _LIST_FIGURES
    )


FIGURES = {
    figure.name: figure
    for group in (STAR_FIGURES, LIKE_FIGURES, *map(list_figures, CUTOFFS))
    for figure in group
}
"""Those of every model, in every split."""

IN_RANGE = Figure(
    "in_range",
    "In range",
    "the share of ratings inside the range shown with the stars, which should be 80%",
    is_percentage=True,
    is_contest=False,
)
SEEN = Figure(
    "seen",
    "Seen already",
    f"the share of a top {FIRST_PAGE} that the person had rated without telling",
    lower_is_better=True,
    is_percentage=True,
)
FAMOUS = Figure(
    "famous",
    "Famous",
    f"the share of a top {FIRST_PAGE} among the {MOST_RATED_FILMS} most rated films",
    is_percentage=True,
    is_contest=False,
)
FOUND = Figure(
    "found",
    "Found",
    f"the share of a person's later likes that are in their top {LONG_LIST}",
    is_percentage=True,
)
EVERY_FIGURE = FIGURES | {figure.name: figure for figure in (IN_RANGE, SEEN, FAMOUS, FOUND)}
