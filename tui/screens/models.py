"""How well each model does for people that it never trained on."""

from collections.abc import Mapping
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from engine.evaluation.report import read_report
from engine.models.names import MODELS, label_of
from tui.screens.page import Page
from tui.widgets.columns import Cell, Column
from tui.widgets.table import Table
from tui.wording import ACCENT, QUIET, lines, text

_METRICS = {
    "ndcg_at_10": (
        "NDCG@10",
        max,
        "how well a top ten finds the films liked. Higher is better.",
    ),
    "rmse": ("RMSE", min, "the typical error of predicted stars. Lower is better."),
    "auc": ("AUC", max, "how often a liked film is predicted above another. Higher is better."),
}


class Scoreboard(Table[str]):
    HELP = "The models against simple baselines, on held-out people. ✓ marks the best in a column."


class ModelsScreen(Page):
    AUTO_FOCUS = "Scoreboard"
    _figures: Mapping[str, Mapping[str, float]] = {}

    def compose_body(self) -> ComposeResult:
        columns = [
            Column("Model", _name, 32),
            *(
                Column(heading, partial(self._figure, metric), 9, right=True)
                for metric, (heading, _, _) in _METRICS.items()
            ),
            Column("  How it thinks", _how_it_thinks, share=1, tone="quiet", needs=110),
        ]
        with Vertical(classes="main"):
            yield Scoreboard(columns, title="Held-out scores")
            yield Static(id="legend")

    def reload(self) -> None:
        report = read_report(self.session.dataset)
        self._figures = report.models if report else {}
        waiting = "The scores come when training ends."
        untrained = "There are no scores yet.\nPress R to train the models."
        advice = waiting if self.session.jobs.busy else untrained
        self.query_one(Scoreboard).show(list(self._figures), advice)
        meanings = [text((name, ACCENT), f" is {means}") for name, _, means in _METRICS.values()]
        split = text((report.split if report else "", QUIET))
        self.query_one("#legend", Static).update(lines(*meanings, "", split))

    def _figure(self, metric: str, name: str) -> Cell:
        if (value := self._figures[name].get(metric)) is None:
            return [("–", "quiet")]
        _, best_of, _ = _METRICS[metric]
        best = best_of(figures[metric] for figures in self._figures.values() if metric in figures)
        return [(f"✓ {value:.3f}", "up") if value == best else (f"{value:.3f}", "")]


def _name(name: str) -> Cell:
    return [(label_of(name), ""), ("" if name in MODELS else " (baseline)", "quiet")]


def _how_it_thinks(name: str) -> str:
    return f"  {MODELS[name].how_it_thinks}" if name in MODELS else ""
