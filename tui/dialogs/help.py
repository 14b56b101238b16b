"""What the focused pane is, and every key that works in it."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Static

from tui.actions import available, key
from tui.dialogs.dialog import Dialog, Scroller
from tui.wording import ACCENT, KEY, lines, text


class HelpDialog(Dialog):
    AUTO_FOCUS = "Scroller"
    BINDINGS: ClassVar[list[BindingType]] = [key("question_mark,f1,q", "close", "Close the help")]

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__("Help")
        self._about = (screen.focused and screen.focused.HELP) or ""
        self._sections: dict[str, dict[str, str]] = {"Here": {}, "Everywhere": {}}
        taken: set[str] = set()
        for node, binding in available(screen):
            if binding.key.split(",")[0] not in taken:
                taken.update(binding.key.split(","))
                section = self._sections["Everywhere" if node is screen.app else "Here"]
                meaning = binding.group.description if binding.group else binding.tooltip
                section.setdefault(meaning, binding.key_display or "")

    def compose_body(self) -> ComposeResult:
        rows = [text(self._about)]
        for heading, keys in self._sections.items():
            rows += [text(""), text((heading, f"bold {ACCENT}"))]
            rows += [text((f"{shown:>9}  ", KEY), meaning) for meaning, shown in keys.items()]
        yield Scroller(Static(lines(*rows)))
