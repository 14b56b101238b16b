"""The models' lists side by side."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from engine.evaluation.report import read_report
from engine.models.names import COMPARED, MODELS
from engine.person import Person
from engine.ranking.comparison import Comparison
from engine.ranking.results import Pick
from engine.service import answers
from tui.actions import key
from tui.screens.film_page import FilmPage
from tui.widgets import films
from tui.widgets.columns import Cell, Column
from tui.widgets.details import Details
from tui.widgets.films import PickList
from tui.widgets.lines import set_caption
from tui.wording import ACCENT, QUIET, lines, text

_DEPTH = 50
_SIDEWAYS = {"shown_as": "←→", "family": "Move between the models"}


def _initials(model: str) -> str:
    label = MODELS[model].label
    return "".join(word[0] for word in label.split()).upper() if " " in label else label


class ModelList(PickList[Pick]):
    HELP = (
        f"Each model's top {_DEPTH}. ◆ marks the highlighted film in the other lists, and its rank "
        "there is under each. ● is a film that all the models list, and ◐ one that two do. "
        "After a rating, ▲ and ▼ show how far a film rose or fell. The two figures come from "
        "people that the models never trained on: how many of their top ten they had given 4★ or "
        "more, and how far the predicted stars were from their own. Press m for every figure."
    )


class CompareScreen(FilmPage):
    AUTO_FOCUS = "ModelList"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "sidestep(1)", "Go to the next model", "Models", **_SIDEWAYS),
        key("left", "sidestep(-1)", "Go to the previous model", "Models", **_SIDEWAYS),
    ]
    comparison = Comparison({})
    _earlier: Comparison | None = None
    _compared_for: Person | None = None

    @property
    def lists(self) -> dict[str, ModelList]:
        return {model: self.query_one(f"#{model}", ModelList) for model in COMPARED}

    def compose_body(self) -> ComposeResult:
        with Vertical(classes="main"):
            yield Static(id="overlap")
            with Horizontal():
                for model in COMPARED:
                    with Vertical(classes="pane") as pane:
                        pane.border_title = MODELS[model].label
                        yield Static(id=f"about-{model}", classes="about")
                        yield ModelList(self._columns(model), numbered=True, id=model)
        yield Details()

    def _columns(self, model: str) -> list[Column[Pick]]:
        shared = films.pick_title(self.session), films.year(needs=48), films.predicted()
        return [
            Column("", self._agreement, 1),
            *(column.without_heading() for column in shared),
            Column("", lambda pick: self._movement(model, pick), 3, right=True, optional=True),
        ]

    def reset(self) -> None:
        super().reset()
        self.comparison, self._earlier, self._compared_for = Comparison({}), None, None

    def reload(self) -> None:
        super().reload()
        report = read_report(self.session.dataset)
        for model in COMPARED:
            scores = _scores(report.models.get(model, {}) if report else {})
            about = lines(*scores, text((MODELS[model].how_it_thinks, QUIET)))
            if (box := self.query_one(f"#about-{model}", Static)).content != about:
                box.update(about, layout=False)
        self.consult("lists", self._compare, *self.lists.values())

    async def _compare(self) -> None:
        person = self.session.person
        picks = await self.session.models.ask(answers.side_by_side, person, _DEPTH, COMPARED)
        if self._compared_for not in (None, person):
            self._earlier = self.comparison
        self._compared_for = person
        ids = {model: [pick.movie_id for pick in rows] for model, rows in picks.items()}
        self.comparison = Comparison(ids, self._earlier)
        waiting = "Still training." if self.session.jobs.busy else "Press R to train this model."
        for model, table in self.lists.items():
            table.show(
                picks.get(model, ()), "Nothing is left to list." if model in picks else waiting
            )
        self.query_one("#overlap", Static).update(self._overlap(), layout=False)

    def follow_highlight(self) -> None:
        super().follow_highlight()
        film = self.detailed_film
        for model, table in self.lists.items():
            marked = film.movie_id if film and table is not self.focused else None
            rank = marked and self.comparison.rank(model, marked)
            note = f"◆ #{rank} here" if rank else f"not in its top {_DEPTH}"
            pane = table.query_ancestor(Vertical)
            set_caption(pane, MODELS[model].label, note if marked and table.rows else "")
            if table.marked != marked:
                table.marked = marked
                table.redraw()

    def action_sidestep(self, direction: int) -> None:
        tables = list(self.lists.values())
        here = next((table for table in tables if table is self.focused), tables[0])
        there = tables[(tables.index(here) + direction) % len(tables)]
        there.move_to(here.cursor)
        self.set_focus(there)

    def _agreement(self, pick: Pick) -> Cell:
        votes = self.comparison.votes(pick.movie_id)
        return [("●", "up")] if votes == len(COMPARED) else [("◐" if votes > 1 else "", "quiet")]

    def _movement(self, model: str, pick: Pick) -> Cell:
        if not self.comparison.rank(model, pick.movie_id):  # it has just been logged
            return ""
        if self.comparison.is_new(model, pick.movie_id):
            return [("new", "stars")]
        risen = self.comparison.places_risen(model, pick.movie_id)
        return [(f"▲{risen}", "up") if risen > 0 else (f"▼{-risen}", "down")] if risen else ""

    def _overlap(self) -> Content:
        overlaps = self.comparison.overlaps()
        if len(self.comparison.ranks) < len(COMPARED):
            return text((" The lists are compared once every model is trained.", QUIET))
        parts = [(" ● ", "$success"), (f"{self.comparison.unanimous()} of {_DEPTH} in all", "")]
        for (one, other), shared in overlaps.items():
            parts += [(f" · {_initials(one)} + {_initials(other)} ", QUIET), (str(shared), "")]
        return text(*parts)


def _scores(figures: Mapping[str, float]) -> list[Content]:
    if "precision_at_10" not in figures:
        return [text(("Not scored yet", QUIET))]
    return [
        text((f"{10 * figures['precision_at_10']:.1f} of a top 10 liked", ACCENT)),
        text((f"Stars off by about {figures['rmse']:.1f}", ACCENT)),
    ]
