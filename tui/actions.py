"""Each action is declared once, as a binding. The key bar, help and palette are read from those."""

from collections.abc import Iterator
from typing import Any

from textual.actions import parse
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

_KEY_NAMES = {"enter": "Enter", "escape": "Esc", "space": "Space", "tab": "Tab", "f1": "F1"}


def key(
    keys: str,
    action: str,
    explanation: str,
    label: str = "",
    *,
    shown_as: str | None = None,
    family: str | None = None,
) -> Binding:
    """An action with a `label` is in the key bar. Those of a `family` share one line of help."""
    return Binding(
        keys,
        action,
        label,
        show=bool(label),
        key_display=shown_as or key_name(keys.split(",")[0]),
        tooltip=explanation,
        group=Binding.Group(family) if family else None,
    )


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key, key.replace("ctrl+", "^"))


def available(screen: Screen[Any]) -> Iterator[tuple[DOMNode, Binding]]:
    """The actions that apply now, from the focused widget outwards."""
    for node in (screen.focused or screen).ancestors_with_self:
        overridden: set[str] = set()
        for owner in type(node).__mro__:
            for binding in vars(owner).get("BINDINGS", ()):
                if _is_ours(owner) and not overridden.issuperset(binding.key.split(",")):
                    overridden.update(binding.key.split(","))
                    _, name, parameters = parse(binding.action)
                    if node.check_action(name, parameters):
                        yield node, binding
        if node.is_modal:
            return


def _is_ours(owner: type) -> bool:
    return not owner.__module__.startswith("textual.")
