"""The box for a wish in words, and the chips that show what a list is narrowed by."""

from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.reactive import reactive
from textual.style import Style
from textual.widget import Widget

from engine.catalogue.filters import CONTROLS, DIAL_STEP, Filters
from engine.catalogue.wishes.reader import LONGEST_WISH
from engine.catalogue.wishes.wish import EXAMPLES, Wish
from tui.actions import key
from tui.shell import Shell
from tui.widgets.field import Field
from tui.widgets.lines import set_caption
from tui.wording import ACCENT, KEY, QUIET, lines, text

_CHIP = {"shown_as": "←→", "family": "Go to another chip"}


class WishBox(Field):
    HELP = (
        "Say what you are in the mood for: a length, years, a country, a genre, a mood, a "
        "director or an actor, films that you loved, a child's age. The list follows as you type."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,down", "screen.accept_wish", "Go to the films", "Films"),
        key("tab", "complete", "Complete the word, or try the next completion", "Complete"),
        key("ctrl+s", "screen.saved_wishes", "Save this wish, or ask for a saved one", "Save"),
        key("escape", "screen.drop_wish", "Drop the wish", "Drop"),
    ]

    def __init__(self) -> None:
        super().__init__(placeholder=EXAMPLES)
        self.max_length = LONGEST_WISH
        self._completions: Sequence[str] = ()

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # "Like Face/Off" has a slash, but no wish starts with one.
        return bool(self.value) if key == "slash" else super().check_consume_key(key, character)

    def offer(self, completions: Sequence[str]) -> None:
        """Those on offer stay for as long as Tab is going through them."""
        if self.value not in self._completions:
            self._completions = completions
        every = [each.split(" ") for each in self._completions]
        same = takewhile(
            lambda words: len({*words}) == 1, zip(self.value.split(" ")[:-1], *every, strict=False)
        )
        shared = len(list(same))
        endings = " · ".join(" ".join(words[shared:]) for words in every)
        set_caption(self, "Wish", endings and f"Tab: {endings}")

    async def action_complete(self) -> None:
        await self.app.run_action("read_wish", self.screen)  # a fast typist is ahead of the reader
        if options := self._completions:
            place = options.index(self.value) + 1 if self.value in options else 0
            self.value = options[place % len(options)]
            self.action_end()


class Chip(NamedTuple):
    label: str
    words: str
    style: str


class FilterBar(Widget):
    """Takes more lines if it must, so that a filter that is set is never out of sight."""

    app: Shell
    ALLOW_SELECT = FOCUS_ON_CLICK = False
    HELP = "What your wish was taken to mean. A chip with a ? was not understood."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "move(1)", "Go to the next chip", "Chip", **_CHIP),
        key("left", "move(-1)", "Go to the previous chip", "Chip", **_CHIP),
        key("delete,backspace", "remove", "Take this out of the wish", "Remove"),
        key("enter,down", "screen.accept_wish", "Go to the films", "Films"),
    ]
    filters = reactive(Filters(), layout=True)
    """What the keys have set."""
    wish = reactive(Wish(), layout=True)
    notes: reactive[tuple[str, ...]] = reactive((), layout=True)
    place = reactive(0)

    @property
    def chips(self) -> list[Chip]:
        usable, unusable = f"bold {ACCENT}", f"strike {QUIET}"
        return [
            *(
                Chip(p.filter.label, p.words, usable if p.is_usable else unusable)
                for p in self.wish.parts
            ),
            *(Chip(f"{words}?", words, "$error") for words in self.wish.unknown),
        ]

    def allow_focus(self) -> bool:
        return bool(self.chips)

    def watch_wish(self) -> None:
        self.action_move(0)

    def action_move(self, step: int) -> None:
        self.place = max(min(self.place + step, len(self.chips) - 1), 0)

    async def action_remove(self) -> None:
        await self.app.run_action(f"remove_chip({self.place})", self.screen)

    def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            self.app.call_later(self.app.perform, action, self.screen)

    def render(self) -> Content:
        filters, chips = self.filters, self.chips
        parts = [(_setting(";", "", "Wish") if not chips else text((" ; ", KEY)), "wish")]
        for place, chip in enumerate(chips):
            cursor = " reverse" if self.has_focus and place == self.place else ""
            content = text((f"[{chip.label} ×]", chip.style + cursor), " ")
            parts.append((content, f"remove_chip({place})"))
        for letter, grouped in groupby(CONTROLS.items(), lambda item: item[1].key):
            names, controls = zip(*grouped, strict=True)
            value = ", ".join(filter(None, (control.label(filters) for control in controls)))
            # Beside a wish, only the other filters that are set are worth the room.
            if letter and (value or not chips):
                parts.append((_setting(letter, value, controls[0].when_unset), action_of(names[0])))
        if filters.popularity or not chips:
            parts.append((_dial(filters.popularity), ""))
        if chips or filters != Filters():
            parts.append((_setting("x", "", "Clear"), "clear_filters"))
        bar = Content().join(part.stylize(Style.from_meta({"action": act})) for part, act in parts)
        return lines(bar, *(text((f" {note}", QUIET)) for note in self.notes))


def _setting(key: str, value: str, otherwise: str) -> Content:
    return text((f" {key} ", KEY), (value, f"bold {ACCENT}") if value else (otherwise, QUIET), " ")


def _dial(popularity: float) -> Content:
    notch, notches = round((popularity + 1) / DIAL_STEP), round(2 / DIAL_STEP)
    scale = "─" * notch + "●" + "─" * (notches - notch), ACCENT if popularity else QUIET
    return text((" [", KEY), (" gems ", QUIET), scale, (" hits ", QUIET), ("] ", KEY))


def action_of(name: str) -> str:
    """The page's action that sets one of the `CONTROLS`."""
    return f"type_filter({name!r})" if CONTROLS[name].read else name
