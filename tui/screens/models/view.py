"""What the page's views have in common."""

from __future__ import annotations

from textual.containers import Vertical
from textual.widget import Widget

from engine.evaluation.figures import row_label
from engine.evaluation.report import EvaluationReport, read_report
from engine.reports.personal import CROWD, OWN_MEAN
from tui.shell import Shell

_PERSONAL = {CROWD: "The crowd's mean", OWN_MEAN: "Your own mean"}
_SHORT = {"mf": "MF", "user_and_film_means": "User+film", "cosine": "Cosine"}


def name_of(name: str, short: bool = False) -> str:
    return (short and _SHORT.get(name)) or _PERSONAL.get(name) or row_label(name)


class View(Vertical):
    app: Shell

    def reload(self) -> None:
        """Show the session as it is now."""
        raise NotImplementedError

    def progressed(self) -> None:
        """Training has taken a step."""

    @property
    def first_pane(self) -> Widget:
        return next(
            pane for pane in self.walk_children(Widget, with_self=True) if pane.allow_focus()
        )

    @property
    def report(self) -> EvaluationReport | None:
        return read_report(self.app.session.dataset)

    @property
    def why_empty(self) -> str:
        if self.app.session.jobs.busy:
            return "The models are measured when training ends.\nThe Training view follows it."
        return "Nothing has been measured yet.\nPress R to train the models."
