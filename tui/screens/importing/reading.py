"""How each column and word of a file is read, and changing it."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from engine.transfer.importing.questions import Given, Question
from tui.actions import key
from tui.dialogs.dialog import Dialog
from tui.widgets.columns import Cell, Column
from tui.widgets.table import Table

_SUBJECTS = {
    "scale": "Ratings",
    "kind": "Unrated films",
    "dates": "Dates",
    "person": "Whose films",
    "encoding": "Encoding",
}
_TURN = {"shown_as": "←→", "family": "Read it as something else"}


class Choices(Table[Question]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right,space", "screen.turn(1)", "Read it as the next thing", "Change", **_TURN),
        key("left", "screen.turn(-1)", "Read it as the thing before", **_TURN),
        key("enter", "screen.accept", "Read the file again in this way", "Accept"),
    ]


class ReadingScreen(Dialog):
    CSS = """
    ReadingScreen #frame { width: 90; }
    ReadingScreen Table, ReadingScreen Table:focus { height: 14; }
    """
    AUTO_FOCUS = "Choices"

    def __init__(self, questions: Sequence[Question], accept: Callable[[Given], None]) -> None:
        super().__init__("How the file is read")
        self._questions, self._accept = questions, accept
        self._changes: dict[str, str] = {}
        self._table = Choices(
            [
                Column("In the file", _subject, share=3),
                Column("Such as", lambda each: each.example, share=4, tone="quiet"),
                Column("Read as", self._meaning, 24),
            ],
            identity=id,
        )

    def compose_body(self) -> ComposeResult:
        yield self._table

    def on_mount(self) -> None:
        self._table.show(self._questions)

    def action_turn(self, step: int) -> None:
        if question := self._table.current:
            choices, answer = [*question.choices], self._answer(question)
            place = choices.index(answer) + step if answer else 0
            self._changes[question.key] = choices[place % len(choices)]
            self._table.redraw()

    async def action_accept(self) -> None:
        await self.action_close()
        if self._changes:
            self._accept(self._changes)

    def _answer(self, question: Question) -> str | None:
        return self._changes.get(question.key, question.answer)

    def _meaning(self, question: Question) -> Cell:
        if (answer := self._answer(question)) is None:
            return [("? Not yet known", "down")]
        return [(question.choices[answer], "accent" if answer != question.answer else "")]


def _subject(question: Question) -> str:
    if question.option == "word":
        return f"“{question.subject}”"
    return question.subject or _SUBJECTS[question.option]
