"""What the reports say, in plain words, for the commands and the app alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.evaluation.figures import (
    BY_FIT,
    DISCOVERY,
    FAMOUS,
    FIGURES,
    FIRST_PAGE,
    FOUND,
    GENRES,
    IMDB,
    IN_RANGE,
    LONG_LIST,
    MOST_RATED,
    SEEN,
    Figure,
)
from engine.evaluation.report import EvaluationReport
from engine.models.names import BLEND
from engine.reports.reports import FurtherReports

NDCG, RMSE = FIGURES["ndcg_at_10"], FIGURES["rmse"]
TIME_TITLE = "Later likes"


@dataclass(frozen=True)
class Finding:
    title: str
    words: str
    report: EvaluationReport
    figures: Sequence[Figure]

    @property
    def meanings(self) -> str:
        """Of the figures that the main report does not explain."""
        own = (figure for figure in self.figures if figure.name not in FIGURES)
        return " ".join(f"{figure.label} is {figure.meaning}." for figure in own)

    @property
    def small_print(self) -> str:
        return f"{self.meanings} {self.report.split}"


def headline(report: EvaluationReport, cutoff: int) -> str:
    blend = report.models[BLEND]
    words = f"Predicted stars are {blend['mae']:.2f} off on average."
    if (precision := f"precision_at_{cutoff}") in blend:
        ours, obvious = (cutoff * of[precision] for of in (blend, report.models["popularity"]))
        words += f" A top {cutoff} holds {ours:.1f} known likes ({obvious:.1f} by popularity)."
    return words


def of_further(reports: FurtherReports) -> list[Finding]:
    parts = (
        ("Discovery", _discovery_words, reports.discovery, (SEEN, FAMOUS)),
        ("Films without ratings", _new_film_words, reports.new_films, (NDCG, RMSE, IN_RANGE)),
    )
    return [
        Finding(title, words(report) if report.models else report.split, report, figures)
        for title, words, report, figures in parts
    ]


def of_time(report: EvaluationReport) -> Finding:
    words = "Nobody who was measured liked a film after the cut."
    if FOUND.name in report.models[DISCOVERY]:
        ours, by_fit, obvious = _shares(report, FOUND)
        words = (
            f"For you's top {LONG_LIST} held {ours} of the films that people went on to like, "
            f"against {by_fit} without discovery and {obvious} for the most rated films."
        )
        if len(report.leaders.get(FOUND.name, ())) != 1:
            words += " The lead could be noise."
    return Finding(TIME_TITLE, words, report, (FOUND,))


def _discovery_words(report: EvaluationReport) -> str:
    (seen, seen_by_fit, _), (famous, famous_by_fit, _) = (
        _shares(report, figure) for figure in (SEEN, FAMOUS)
    )
    return (
        f"A newcomer had already rated {seen} of For you's top {FIRST_PAGE}, and {famous} of it is "
        f"famous. Without discovery that would be {seen_by_fit} and {famous_by_fit}."
    )


def _new_film_words(report: EvaluationReport) -> str:
    name, rival = (IMDB, "IMDb") if IMDB in report.models else (GENRES, "genres and one's own mean")
    blend, baseline = report.models[BLEND], report.models[name]
    words = (
        f"For a film that nobody has rated, stars are {blend['mae']:.2f} off on average, against "
        f"{baseline['mae']:.2f} by {rival}."
    )
    if not baseline.get(NDCG.name) or {BLEND, name} <= {*report.leaders.get(NDCG.name, ())}:
        return words
    return (
        f"{words} A top 10 of them is {blend[NDCG.name] / baseline[NDCG.name]:.2f} times as good."
    )


def _shares(report: EvaluationReport, figure: Figure) -> list[str]:
    return [f"{report.models[name][figure.name]:.0%}" for name in (DISCOVERY, BY_FIT, MOST_RATED)]
