"""The one-line bars around every page: tabs above, status and keys below."""

from __future__ import annotations

from textual import events
from textual.binding import ActiveBinding, Binding
from textual.content import Content
from textual.dom import DOMNode
from textual.reactive import reactive
from textual.widget import Widget

from engine.core.text import count
from tui.actions import available, key_name
from tui.pages import TABS
from tui.shell import Shell
from tui.wording import ACCENT, KEY, QUIET, text, time_left

_METER_WIDTH = 10
_ROOMY_FROM = 120


class Bar(Widget):
    """A line whose parts run an action when clicked."""

    app: Shell
    ALLOW_SELECT = False
    _targets: tuple[tuple[int, str, DOMNode], ...] = ()

    def line(self, parts: list[tuple[Content, str, DOMNode]]) -> Content:
        """Join parts, each given with its action and the node that owns the action."""
        whole, targets = Content(), []
        for content, action, node in parts:
            whole += content
            targets.append((whole.cell_length, action, node))
        self._targets = tuple(targets)
        return whole

    def on_click(self, event: events.Click) -> None:
        action, node = next((t[1:] for t in self._targets if event.x < t[0]), ("", self))
        if action:
            self.app.input_time = event.time
            self.app.call_later(self.app.perform, action, node)


class TabBar(Bar):
    def render(self) -> Content:
        app, width = self.app, self.size.width
        brand = text((" movierec ", KEY)) if width >= _ROOMY_FROM else Content()
        tabs = [(self._tab(name), f"show('{name}')") for name in TABS]
        room = width - brand.cell_length - sum(tab.cell_length for tab, _ in tabs)
        parts = [(brand, ""), *tabs, (self._who(max(room, 0)), "profiles")]
        return self.line([(content, action, app) for content, action in parts])

    def _tab(self, name: str) -> Content:
        tab = TABS[name]
        current = name == self.screen.name
        at = tab.label.lower().index(tab.key.lower()) + 1
        label = f" {tab.label}" + " " * (current or self.size.width >= _ROOMY_FROM)
        content = text((label, "bold reverse $primary" if current else ""))
        return content if current else content.stylize("underline $primary", at, at + 1)

    def _who(self, room: int) -> Content:
        session = self.app.session
        if not session.opened.is_set():
            return Content()
        who = text((session.profile.name, ACCENT), " ")
        for fact in (count(session.snapshot.rating_count, "rating"), session.dataset.name):
            if (longer := who + text((f"· {fact} ", QUIET))).cell_length >= room:
                break
            who = longer
        return who.truncate(room, ellipsis=True).pad_left(max(room - who.cell_length, 0))


class StatusBar(Bar):
    """What just happened, and how far the background work has got."""

    message = reactive(Content(), always_update=True)

    def render(self) -> Content:
        width = self.size.width
        is_held_up = self.app.session.is_held_up
        doing = " Waiting for the library… " if is_held_up else " Working… "
        wait = text((doing if self.app.waits.noticeable or is_held_up else "", ACCENT))
        job = wait + self._job(width - self.message.cell_length - wait.cell_length - 3)
        message = Content(" ") + self.message
        return message.truncate(max(width - job.cell_length, 0), ellipsis=True, pad=True) + job

    def _job(self, room: int) -> Content:
        if (step := self.app.session.jobs.step) is None:
            return Content()
        filled = round(step.progress.fraction * _METER_WIDTH)
        left = f" · {time_left(seconds)}" if (seconds := step.seconds_left) else ""
        meter = text(
            (" " + "█" * filled, ACCENT),
            ("░" * (_METER_WIDTH - filled), QUIET),
            f" {step.progress.fraction:.0%}{left} ",
        )
        for words in (f"{step.title} · {step.progress.stage}", step.title):
            if (whole := text((words, QUIET)) + meter).cell_length <= room:
                return whole
        return meter


class KeyBar(Bar):
    """The keys that apply to the focused pane. As many as fit, and always search and help."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        keys = self._keys()
        spare = [label for label in keys if label not in ("Search", "Help")]
        while (
            spare and sum(content.cell_length for content, _, _ in keys.values()) > self.size.width
        ):
            del keys[spare.pop()]
        return self.line(list(keys.values()))

    def _keys(self) -> dict[str, tuple[Content, str, DOMNode]]:
        active = self.screen.active_bindings
        keys: dict[str, tuple[Content, str, DOMNode]] = {}
        for node, binding in available(self.screen):
            if binding.show and binding.description not in keys:
                working = [k for k in binding.key.split(",") if _runs(active.get(k), binding)]
                if working:
                    # A text box takes `?` as text, and the key that is left is shown instead.
                    first = binding.key.startswith(working[0])
                    shown = binding.key_display if first else key_name(working[0])
                    content = text((f" {shown} ", KEY), f"{binding.description} ")
                    keys[binding.description] = (
                        content,
                        "" if binding.group else binding.action,
                        node,
                    )
        return keys


def _runs(active: ActiveBinding | None, binding: Binding) -> bool:
    return active is not None and active.binding.action == binding.action
