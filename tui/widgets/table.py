"""A list in columns that draws only the rows in view, so that its length costs nothing."""

import textwrap
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from operator import methodcaller
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.binding import BindingType
from textual.geometry import Size
from textual.message import Message

from engine.core.text import printable
from tui.actions import key
from tui.widgets.columns import Cell, Column, arranged, side_by_side
from tui.widgets.lines import Line, Lines, set_caption
from tui.widgets.sighting import Sighting

T = TypeVar("T")
_ROOMY_FROM = 72
_NUMBERED_FROM = 30
_BELOW = Column[Any]("", str, tone="accent")
_MOVE = {"shown_as": "↑↓ j k", "family": "Move"}
_LEAP = {"shown_as": "PgUp PgDn", "family": "Move by a page"}
_ENDS = {"shown_as": "Home End", "family": "Go to the first or last row"}


class Table(Lines, Generic[T], can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "step(1)", "Move down", **_MOVE),
        key("up,k", "step(-1)", "Move up", **_MOVE),
        key("pagedown", "leap(1)", "Move down a page", **_LEAP),
        key("pageup", "leap(-1)", "Move up a page", **_LEAP),
        key("home", "go(0)", "Go to the first row", **_ENDS),
        key("end,G", "go(-1)", "Go to the last row", **_ENDS),
    ]

    @dataclass
    class Moved(Message):
        """The cursor, the rows or the part in view changed."""

        table: "Table[Any]"

    def __init__(
        self,
        columns: Sequence[Column[T]],
        identity: Callable[[T], Hashable] = lambda row: row,
        *,
        title: str = "",
        numbered: bool = False,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.columns = columns
        self._shown_columns = columns
        self.rows: Sequence[T] = ()
        self.cursor = 0
        self.placeholder = ""
        """Shown while there are no rows. It should say what to do next."""
        self.marked: Hashable = None
        """The identity of a row to point out, other than by the cursor."""
        self.expects_rows = False
        """Then it keeps its length while blank, since a change lays the whole screen out again."""
        self.border_title = title
        self._identity = identity
        self._numbered = numbered
        self._chosen: Hashable = None
        self._is_kept = False
        self.sighting = Sighting()

    @property
    def current(self) -> T | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def in_view(self) -> range:
        top = self.scroll_offset.y
        return range(top, min(top + self.page_size, len(self.rows)))

    @property
    def page_size(self) -> int:
        return max((self.size.height - self._heading_lines) // self.row_height, 1)

    @property
    def row_height(self) -> int:
        """With 2, each row has its `second_line` under it."""
        return 1

    def second_line(self, row: T) -> Cell:
        return ""

    def show(self, rows: Sequence[T], placeholder: str = "") -> None:
        """The cursor stays on a row that the person chose. Otherwise it stays where it is."""
        if self._is_kept and self._chosen not in map(self._identity, rows):
            rows = [*rows[: self.cursor], self.rows[self.cursor], *rows[self.cursor :]]
        height_in_view = self.cursor - self.scroll_offset.y
        self.rows, self.placeholder = rows, placeholder
        self._shown_columns = arranged(self.columns, rows)
        self._measure()
        place = self.place_of(self._chosen)
        if place is None:
            self._chosen = None
        self.cursor = max(min(self.cursor, len(rows) - 1), 0) if place is None else place
        self.sighting.show(self._identity(rows[self.cursor]) if rows else None)
        stays_at_top = self.scroll_offset.y == 0 and self.cursor < self.page_size
        self._scroll(0 if stays_at_top else self.cursor - height_in_view)

    @property
    def is_blank(self) -> bool:
        return not self.rows

    def clear(self, placeholder: str = "") -> None:
        self._is_kept = False
        self.show((), placeholder)

    def keep_current(self) -> None:
        """The highlighted row stays, whatever rows come next, until the person moves or acts."""
        self.move_to(self.cursor)
        self._is_kept = bool(self.rows)

    def caption(self, title: str, subtitle: str = "") -> None:
        set_caption(self, title, subtitle)

    def place_of(self, identity: Hashable) -> int | None:
        if identity is None:
            return None
        return next((i for i, row in enumerate(self.rows) if self._identity(row) == identity), None)

    def rewind(self) -> None:
        """Go to the top, and stay there whatever rows come next."""
        self.cursor, self._chosen, self._is_kept = 0, None, False
        if self.rows:
            self.sighting.move(self._identity(self.rows[0]))
        self._scroll(0)

    def move_to(self, place: int) -> None:
        if self.rows:
            self.cursor = max(min(place, len(self.rows) - 1), 0)
            self._chosen, self._is_kept = self._identity(self.rows[self.cursor]), False
            self.sighting.move(self._chosen)
            self.reveal(self.cursor)

    def reveal(self, place: int) -> None:
        self._scroll(min(max(self.scroll_offset.y, place - self.page_size + 1), place))

    def action_step(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_leap(self, pages: int) -> None:
        self.move_to(self.cursor + pages * self.page_size)

    def action_go(self, place: int) -> None:
        self.move_to(place % max(len(self.rows), 1))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (place := self._place_at(offset.y)) in self.in_view:
            self.move_to(place)
            if event.chain == 2:
                self.app.simulate_key("enter")

    def on_resize(self) -> None:
        self._measure()
        self.reveal(self.cursor)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Moved(self))

    def _measure(self) -> None:
        """It scrolls by rows, however many lines each takes."""
        if self.expects_rows and not self.rows:
            return
        spare_lines = max(self.size.height - self.page_size, self._heading_lines)
        self.virtual_size = Size(0, len(self.rows) + spare_lines)

    def _scroll(self, top: int) -> None:
        self.scroll_target_y = self.scroll_y = max(top, 0)
        self.post_message(self.Moved(self))
        self.redraw()

    def widths(self) -> list[tuple[Column[T], int]]:
        margin = len(self._gap) - 1
        total = self.scrollable_content_region.width - margin
        columns = [column for column in self._shown_columns if column.needs <= total]
        gaps = len(self._gutter(0)) + len(self._gap) * (len(columns) - 1)
        room = max(total - gaps - sum(column.width for column in columns), 0)
        shares = sum(column.share for column in columns) or 1
        return [(column, column.width + room * column.share // shares) for column in columns]

    def lines_in_view(self) -> list[Line]:
        if not self.rows:
            return [([(line, "quiet")], False) for line in self._placeholder_lines()]
        widths, gap, room = self.widths(), self._gap, self.scrollable_content_region.width
        # A table that cannot have the focus is steered from a text box that has.
        cursor = self.cursor if self.has_focus or not self.can_focus else None
        lines: list[Line] = []
        if self._heading_lines:
            headings = side_by_side(widths, lambda column: [(column.heading, "quiet")], gap)
            lines.append(([(" " * len(self._gutter(0)), ""), *headings], False))
        for place in self.in_view:
            row = self.rows[place]
            cells = side_by_side(widths, methodcaller("cell", row), gap)
            sign = ("▌" if place == cursor else " ", "stars")
            if self.marked is not None and self._identity(row) == self.marked:
                sign, cells = ("◆", "accent"), [(words, tone or "accent") for words, tone in cells]
            lines.append(([sign, (self._gutter(place + 1)[1:], "quiet"), *cells], place == cursor))
            if self.row_height > 1:
                indent = self._gutter(0).replace("0", " ")[1:]
                below = _BELOW.fit(self.second_line(row), max(room - len(indent) - 1, 0))
                lines.append(([sign, (indent, ""), *below], place == cursor))
        return lines

    @property
    def _gap(self) -> str:
        return "  " if self.size.width >= _ROOMY_FROM else " "

    @property
    def _heading_lines(self) -> int:
        return int(any(column.heading for column in self.columns))

    def _place_at(self, y: int) -> int:
        return self.scroll_offset.y + (y - self._heading_lines) // self.row_height

    def _gutter(self, number: int) -> str:
        if not self._numbered or self.size.width < _NUMBERED_FROM:
            return " "
        return f" {number:>{max(len(str(len(self.rows))), 2)}} "

    def _placeholder_lines(self) -> list[str]:
        width, height = self.size
        wrapped = [
            line.center(width)
            for paragraph in self.placeholder.split("\n")
            for line in textwrap.wrap(printable(paragraph), max(min(width - 2, 64), 1)) or [""]
        ]
        return [""] * ((height - len(wrapped)) // 3) + wrapped
