"""What an import would do to every row, and then what it did."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from engine.catalogue.film import label
from engine.core.errors import UnclearError
from engine.service.failures import EXPECTED, describe
from engine.transfer.importing import plan
from engine.transfer.importing.history import FilmHistory, read_history
from engine.transfer.importing.report import Effect, ImportReport, RecordOutcome, RecordResult
from tui.actions import key
from tui.dialogs.dialog import Dialog
from tui.screens.importing.review import ReviewScreen
from tui.widgets.columns import Cell, Column
from tui.widgets.table import Table
from tui.wording import ACCENT, KEY, QUIET, lines, stars, text

_ANSWERS = {
    5: "Out of 5",
    10: "Out of 10",
    100: "Out of 100",
    "seen": "I have seen them",
    "watchlist": "I want to see them",
}
_TROUBLE_FIRST = (
    RecordOutcome.INVALID,
    RecordOutcome.TO_CONFIRM,
    RecordOutcome.NOT_FOUND,
    RecordOutcome.NOT_A_FILM,
)
_EFFECTS = {Effect.KEPT: "yours is kept", Effect.UPDATED: "replaces yours"}


class PreviewScreen(Dialog):
    CSS = """
    PreviewScreen #frame { width: 110; height: 100%; padding: 0 1; }
    PreviewScreen Table, PreviewScreen Table:focus { height: 1fr; margin-top: 1; }
    """
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "apply", "Import these rows", "Import"),
        key("enter,space", "done", "Go to your recommendations", "Done"),
        *(
            key(f"{n}", f"answer({n})", "Answer", shown_as="1-3", family="Answer")
            for n in (1, 2, 3)
        ),
        key("r", "review", "Review the films that wait to be confirmed", "Review"),
        key("u,ctrl+z", "undo", "Take this import back", "Undo"),
        key("d", "data", "Get the full catalogue"),
    ]

    def __init__(self, path: Path) -> None:
        super().__init__(f"Import {path.name}")
        self._path = path
        self._answers: dict[str, Any] = {}
        self._unclear: UnclearError | None = None
        self._report: ImportReport | None = None
        """None while there is work in hand."""
        self._summary = Static()
        self._table: Table[RecordResult] = Table(
            [
                Column("Line", lambda each: str(each.row.line), 5, tone="quiet", right=True),
                Column("In the file", lambda each: label(each.row.title, each.row.year), share=1),
                Column("As", _kind, 9, tone="stars"),
                Column("Here", self._verdict, share=1),
            ],
            identity=id,
        )

    def compose_body(self) -> ComposeResult:
        yield self._summary
        yield self._table

    def on_mount(self) -> None:
        self._read()

    def on_screen_resume(self) -> None:
        if self._report and self._report.applied:
            self._show(self._report.reviewed(self.app.session.profile))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        report = self._report
        applied = report is not None and report.applied
        return {
            "answer": self._unclear is not None,
            "apply": report is not None and not applied,
            "done": applied,
            "data": applied,
            "review": bool(applied and report and report.outcomes[RecordOutcome.TO_CONFIRM]),
            "undo": bool(applied and report and report.changes),
        }.get(action, True)

    def action_answer(self, number: int) -> None:
        if self._unclear and number <= len(self._unclear.choices):
            self._answers[self._unclear.option] = self._unclear.choices[number - 1]
            self._read()

    async def action_done(self) -> None:
        await self.app.action_show("for_you")

    async def action_data(self) -> None:
        await self.app.action_show("data")

    def action_apply(self) -> None:
        if self._report:
            history = self._report.history
            self._wait("Importing…")
            # It belongs to the app, so that it is seen through even if this is closed.
            self.app.run_worker(self._attempt(partial(self._apply, history)))

    async def action_review(self) -> None:
        await self.app.push_screen(ReviewScreen())

    async def action_undo(self) -> None:
        self._wait("Undoing…")
        self.app.notify(await self.app.session.undo_import())
        await self.action_close()

    def _read(self) -> None:
        self._wait("Reading and matching…")
        self.run_worker(self._attempt(self._preview))

    async def _preview(self) -> ImportReport:
        history = await asyncio.to_thread(read_history, self._path, **self._answers)
        return await self.app.session.apart(partial(plan.preview, history=history))

    async def _apply(self, history: FilmHistory) -> ImportReport:
        report = await self.app.session.apart(partial(plan.apply, history=history))
        await self.app.session.reopen()
        return report

    async def _attempt(self, work: Callable[[], Awaitable[ImportReport]]) -> None:
        try:
            report = await work()
        except UnclearError as unclear:
            self._ask(unclear)
        except EXPECTED as error:
            if self.is_attached:
                self._wait(f"✗ {describe(error)}\n\nNothing has changed. Esc goes back.")
            else:
                self.app.notify(describe(error), severity="error")
        else:
            if self.is_attached:
                self._show(report)

    def _wait(self, message: str) -> None:
        self._report = self._unclear = None
        self._summary.update("")
        self._table.clear(message)
        self.refresh_bindings()

    def _ask(self, unclear: UnclearError) -> None:
        self._wait("")
        self._unclear = unclear
        answers = enumerate((_ANSWERS[choice] for choice in unclear.choices), 1)
        options = (text((f"  {number} ", KEY), answer) for number, answer in answers)
        self._summary.update(lines(unclear.question, "", *options))
        self.refresh_bindings()

    def _show(self, report: ImportReport) -> None:
        self._report = report
        state = "Imported. " if report.applied else "Nothing changes until you press Enter. "
        rows = [text((state, "bold"), report.headline())]
        rows += map(text, (*report.outcome_lines(), report.effect_line()))
        rows += [text((note, QUIET)) for note in report.history.notes]
        if larger := report.larger_catalogue():
            offer = " Press d to get it." if report.applied else ""
            rows.append(text((larger, ACCENT), offer))
        self._summary.update(lines(*rows))
        order = {outcome: place for place, outcome in enumerate(_TROUBLE_FIRST)}
        results = sorted(report.results, key=lambda each: order.get(each.outcome, len(order)))
        self._table.show(results, "The file has a header but no rows.")
        self.refresh_bindings()

    def _verdict(self, result: RecordResult) -> Cell:
        if result.outcome == RecordOutcome.INVALID:
            return [(f"✗ {result.row.problem}", "down")]
        if result.movie_id is None or self._report is None:
            return [(result.outcome.words, "quiet")]
        effect = _EFFECTS.get(result.effect) if result.effect else None
        film = self._report.dataset.catalogue.film(result.movie_id)
        return [(f"{effect}: " if effect else "", "accent"), (film.label, "")]


def _kind(result: RecordResult) -> Cell:
    row = result.row
    return stars(row.marks.stars) if row.marks.stars else [(row.kind.replace("_", " "), "quiet")]
