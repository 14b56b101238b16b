"""A scrolling widget of toned text that repaints only the lines that changed."""

from itertools import groupby
from operator import itemgetter
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from tui.widgets.columns import TONES, Runs
from tui.wording import text

Line = tuple[Runs, bool]
"""The text, and whether it is under the cursor."""
_BLANK: Line = [], False


def set_caption(pane: Widget, title: str, subtitle: str = "") -> None:
    """Setting a caption repaints the whole pane, so one that is unchanged is left alone."""
    captions = text(title), text(subtitle)
    if (pane.border_title, pane.border_subtitle) != tuple(c.markup for c in captions):
        pane.border_title, pane.border_subtitle = captions


class Lines(ScrollView, inherit_bindings=False):
    """Painting costs far more than working out the text, so `redraw` compares before it paints."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"table--{name}" for name in (*TONES, "cursor")}

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._may_have_changed = False
        self._painted: dict[int, Line] = {}
        self._lines: dict[int, Line] = {}
        self._tone_styles: dict[tuple[str, bool], Style] = {}

    def lines_in_view(self) -> list[Line]:
        raise NotImplementedError

    def redraw(self) -> None:
        self._may_have_changed = True
        self.check_idle()

    def on_idle(self) -> None:
        if not (self._may_have_changed and self.screen.is_current):
            return
        self._may_have_changed = False
        lines = dict(enumerate(self.lines_in_view())) if self.size.area else {}
        for y in range(self.size.height):
            if lines.get(y, _BLANK) != self._painted.get(y):
                self.refresh(Region(0, y, self.size.width, 1))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._tone_styles = {}

    def render_lines(self, crop: Region) -> list[Strip]:
        self._lines = {}
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        self._lines = self._lines or dict(enumerate(self.lines_in_view()))
        runs, is_cursor = self._painted[y] = self._lines.get(y, _BLANK)
        segments = [
            Segment("".join(words for words, _ in alike), self._style(tone, is_cursor))
            for tone, alike in groupby(runs, itemgetter(1))
        ]
        return Strip(segments).adjust_cell_length(self.size.width, self._style("", is_cursor))

    def _style(self, tone: str, is_cursor: bool) -> Style:
        if (tone, is_cursor) not in self._tone_styles:
            style = self.rich_style
            if is_cursor:
                style += self.get_component_rich_style("table--cursor")
            if tone:
                style += self.get_component_rich_style(f"table--{tone}", partial=True)
            self._tone_styles[tone, is_cursor] = style
        return self._tone_styles[tone, is_cursor]
