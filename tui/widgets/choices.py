"""A line of alternatives, one of which is current."""

from collections.abc import Mapping

from textual.content import Content

from tui.widgets.bars import Bar
from tui.wording import KEY, QUIET, text


class Choices(Bar):
    """A click runs the screen's `choose` action with the alternative's name."""

    _labels: Mapping[str, str] = {}
    _current = ""

    def show(self, labels: Mapping[str, str], current: str) -> None:
        self._labels, self._current = labels, current
        self.refresh()

    def render(self) -> Content:
        parts = [(text((" ←→ ", KEY)), "")]
        for name, label in self._labels.items():
            style = "bold reverse $secondary" if name == self._current else QUIET
            parts.append((text((f" {label} ", style), " "), f"choose({name!r})"))
        return self.line([(content, action, self.screen) for content, action in parts])
