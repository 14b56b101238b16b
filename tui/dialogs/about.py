"""Everything about one film, where the details pane has room for only the first of it."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.reactive import reactive
from textual.style import Style
from textual.widget import Widget

from engine.catalogue.film import Film
from tui.actions import key
from tui.dialogs.dialog import Dialog, Scroller
from tui.widgets import film_facts
from tui.widgets.details import FilmCard
from tui.wording import lines

_CHOOSE = {"shown_as": "Tab", "family": "Choose a name"}


class Everything(Widget):
    chosen: reactive[str | None] = reactive(None)
    """The name that Enter opens."""

    def __init__(self, film: Film, card: FilmCard) -> None:
        super().__init__()
        self._film, self._card = film, card

    def on_mount(self) -> None:
        for answer in ("verdict", "story"):
            self.watch(self._card, answer, self._redraw, init=False)

    def _redraw(self) -> None:
        self.refresh(layout=True)

    def render(self) -> Content:
        content = lines(*self._rows(self.size.width))
        for start, end, style in content.spans:
            if isinstance(style, Style) and self.chosen and style.meta.get("name") == self.chosen:
                content = content.stylize("reverse", start, end)
        return content

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self._rows(width))

    def _rows(self, width: int) -> list[Content]:
        sections = [*self._card.sections(self._film), *film_facts.owed(self._film)]
        return film_facts.in_full(sections, width)


class AboutDialog(Dialog):
    AUTO_FOCUS = "Scroller"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,q", "close", "Go back to the list"),
        key("tab", "choose(1)", "Choose the next name", "Names", **_CHOOSE),
        key("shift+tab", "choose(-1)", "Choose the name before", **_CHOOSE),
        key("enter", "open", "List the films of the chosen name", "Their films"),
    ]

    def __init__(self, film: Film, card: FilmCard) -> None:
        super().__init__(film.label)
        self._everything = Everything(film, card)
        self._names = film_facts.names(film)

    def compose_body(self) -> ComposeResult:
        yield Scroller(self._everything)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "choose" or bool(self._names)

    def action_choose(self, step: int) -> None:
        chosen = self._everything.chosen
        place = self._names.index(chosen) + step if chosen else min(step, 0)
        self._everything.chosen = self._names[place % len(self._names)]
        self.query_one(Scroller).scroll_home(animate=False)

    async def action_open(self) -> None:
        if name := self._everything.chosen:
            await self.app.action_show("filmography", name)
        else:
            await self.action_close()
