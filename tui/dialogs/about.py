"""Everything about one film, where the details pane has room for only the first of it."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widget import Widget

from engine.catalogue.film import Film
from tui.actions import key
from tui.dialogs.dialog import Dialog, Scroller
from tui.widgets import film_facts
from tui.widgets.details import FilmCard
from tui.wording import lines


class Everything(Widget):
    def __init__(self, film: Film, card: FilmCard) -> None:
        super().__init__()
        self._film, self._card = film, card

    def on_mount(self) -> None:
        for answer in ("verdict", "story"):
            self.watch(self._card, answer, self._redraw, init=False)

    def _redraw(self) -> None:
        self.refresh(layout=True)

    def render(self) -> Content:
        return lines(*self._rows(self.size.width))

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self._rows(width))

    def _rows(self, width: int) -> list[Content]:
        sections = [*self._card.sections(self._film), *film_facts.owed(self._film)]
        return film_facts.in_full(sections, width)


class AboutDialog(Dialog):
    AUTO_FOCUS = "Scroller"
    BINDINGS: ClassVar[list[BindingType]] = [key("space,enter,q", "close", "Go back to the list")]

    def __init__(self, film: Film, card: FilmCard) -> None:
        super().__init__(film.label)
        self._everything = Everything(film, card)

    def compose_body(self) -> ComposeResult:
        yield Scroller(self._everything)
