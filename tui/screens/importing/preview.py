"""What an import would do to every row, and then what it did."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import Static

from engine.catalogue.film import label
from engine.core.errors import EXPECTED, describe
from engine.library.profile import Profile
from engine.transfer.importing import plan
from engine.transfer.importing.history import FilmHistory, read_history
from engine.transfer.importing.questions import Given, Question, UnclearError
from engine.transfer.importing.report import Effect, ImportReport, RecordOutcome, RecordResult
from tui.actions import key
from tui.dialogs.dialog import Dialog
from tui.screens.importing.reading import ReadingScreen
from tui.screens.importing.review import ReviewScreen
from tui.widgets.columns import Cell, Column
from tui.widgets.table import Table
from tui.wording import ACCENT, KEY, QUIET, lines, stars, text

Shown = tuple[ImportReport, list[RecordResult], list[Content]]
"""A report, with its rows in order and its summary, which take too long for the event loop."""

_MOST_CHOICES = 9
_EFFECTS = {Effect.KEPT: "yours is kept", Effect.UPDATED: "replaces yours"}


class PreviewScreen(Dialog):
    CSS = """
    PreviewScreen #frame { width: 110; height: 100%; padding: 0 1; }
    PreviewScreen #account { max-height: 70%; overflow-y: auto; }
    PreviewScreen Table, PreviewScreen Table:focus { height: 1fr; margin-top: 1; }
    """
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "apply", "Import these rows", "Import"),
        key("enter,space", "done", "Go to your recommendations", "Done"),
        *(
            key(f"{n}", f"answer({n})", "Answer", shown_as="1-9", family="Answer")
            for n in range(1, _MOST_CHOICES + 1)
        ),
        key("c", "change", "Change how the file's columns and words are read", "Change reading"),
        key("ctrl+g,r,I", "review", "Review the films that wait to be confirmed", "Review"),
        key("u,ctrl+z", "undo", "Take this import back", "Undo"),
        key("ctrl+u,d", "update", "Get every film up to today"),
    ]

    def __init__(self, path: Path) -> None:
        super().__init__(f"Import {path.name}")
        self._path = path
        self._answers: dict[str, str] = {}
        self._question: Question | None = None
        self._choices: Sequence[Question] = ()
        """All that went into the latest reading, answered or not."""
        self._is_busy = False
        self._report: ImportReport | None = None
        """None while there is work in hand."""
        self._summary = Static(id="account")
        self._table: Table[RecordResult] = Table(
            [
                Column("Line", lambda each: str(each.row.line), 5, tone="quiet", right=True),
                Column("In the file", lambda each: label(each.row.title, each.row.year), share=1),
                Column("As", _kind, 9, tone="stars"),
                Column("Watched", lambda each: str(each.row.watched or ""), 10, needs=90),
                Column("Here", self._verdict, share=1),
            ],
            identity=id,
        )

    def compose_body(self) -> ComposeResult:
        yield self._summary
        yield self._table

    def on_mount(self) -> None:
        self._read({})

    @work
    async def on_screen_resume(self) -> None:
        if self._report and self._report.applied:
            reviewed = partial(self._report.reviewed, self.app.session.profile)
            await self._attempt(partial(asyncio.to_thread, lambda: _laid_out(reviewed())))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        report = self._report
        applied = report is not None and report.applied
        return {
            "answer": self._question is not None,
            "change": bool(self._choices) and not (applied or self._is_busy),
            "apply": report is not None and not applied,
            "done": applied,
            "update": applied,
            "review": bool(applied and report and report.outcomes[RecordOutcome.TO_CONFIRM]),
            "undo": bool(applied and report and report.changes),
        }.get(action, True)

    def action_answer(self, number: int) -> None:
        if self._question and number <= len(self._question.choices):
            self._read({self._question.key: [*self._question.choices][number - 1]})

    async def action_change(self) -> None:
        await self.app.push_screen(ReadingScreen(self._choices, self._read))

    async def action_done(self) -> None:
        await self.app.action_show("for_you")

    async def action_close(self) -> None:
        """After an import nobody wants the choice of a file back."""
        is_done = self._report is not None and self._report.applied
        await (self.action_done() if is_done else super().action_close())

    async def action_update(self) -> None:
        await self.action_done()
        await self.app.run_action("update")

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

    def _read(self, answers: Given) -> None:
        self._answers |= answers
        self._wait("Reading and matching…")
        self._match()

    @work
    async def _match(self) -> None:
        await self._attempt(partial(self.app.session.apart, self._preview))

    def _preview(self, profile: Profile) -> Shown:
        history = read_history(self._path, self._answers, plan.remembered(profile))
        return _laid_out(plan.preview(profile, history))

    async def _apply(self, history: FilmHistory) -> Shown:
        write = self.app.session.write_apart
        return await write(lambda profile: _laid_out(plan.apply(profile, history)))

    async def _attempt(self, task: Callable[[], Awaitable[Shown]]) -> None:
        try:
            shown = await task()
        except UnclearError as unclear:
            self._ask(unclear)
        except EXPECTED as error:
            if self.is_attached:
                self._wait(f"✗ {describe(error)}\n\nNothing has changed. Esc goes back.", False)
            else:
                self.app.notify(describe(error), severity="error")
        else:
            if self.is_attached:
                self._show(*shown)

    def _wait(self, message: str, is_busy: bool = True) -> None:
        self._report, self._question, self._is_busy = None, None, is_busy
        self._summary.update("")
        self._table.clear(message)
        self.refresh_bindings()

    def _ask(self, unclear: UnclearError) -> None:
        self._wait("", is_busy=False)
        self._question, self._choices = unclear.questions[0], [*unclear.questions, *unclear.settled]
        meanings = enumerate([*self._question.choices.values()][:_MOST_CHOICES], 1)
        options = (text((f"  {number} ", KEY), meaning) for number, meaning in meanings)
        self._summary.update(lines(self._question.text, "", *options))
        self.refresh_bindings()

    def _show(self, report: ImportReport, rows: list[RecordResult], summary: list[Content]) -> None:
        self._report, self._choices, self._is_busy = report, report.history.settled, False
        self._summary.update(lines(*summary))
        self._table.rewind()
        self._table.show(rows, "The file has a header but no rows.")
        self.refresh_bindings()

    def _verdict(self, result: RecordResult) -> Cell:
        if result.outcome == RecordOutcome.INVALID:
            return [(f"✗ {result.row.problem}", "down")]
        if result.movie_id is None or self._report is None:
            return [(result.outcome.words, "quiet")]
        effect = _EFFECTS.get(result.effect) if result.effect else None
        film = self._report.dataset.catalogue.film(result.movie_id)
        return [(f"{effect}: " if effect else "", "accent"), (film.label, "")]


def _laid_out(report: ImportReport) -> Shown:
    state = "Imported. " if report.applied else "Nothing changes until you press Enter. "
    summary = [text((state, "bold"), report.headline())]
    summary += map(text, (*report.outcome_lines(), report.effect_line()))
    if not report.applied and (columns := report.history.columns_line()):
        summary.append(text(columns, (" c changes them.", ACCENT)))
    summary += [text((note, QUIET)) for note in report.history.notes]
    if larger := report.larger_catalogue():
        summary.append(text((larger, ACCENT), " Press Ctrl+U." * report.applied))
    return report, report.trouble_first(), summary


def _kind(result: RecordResult) -> Cell:
    row = result.row
    return stars(row.marks.stars) if row.marks.stars else [(row.kind.replace("_", " "), "quiet")]
