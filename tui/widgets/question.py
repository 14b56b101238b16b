"""The film that the quick questions are asking about."""

from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from engine.catalogue.film import Film
from tui.actions import key
from tui.widgets.sighting import Sighting
from tui.wording import ACCENT, KEY, QUIET, lines, text

_ANSWERS = (
    ("1-5", "seen it: this many stars"),
    ("n", "not seen"),
    ("w", "not seen, and want to"),
    ("s", "seen, but cannot say"),
    ("Space", "ask about another"),
    ("u", "undo"),
)


class Question(Widget, can_focus=True):
    HELP = (
        "Each answer picks the next question, and the list beside it changes as you go. "
        "Saying that you have not seen a film tells the models something too. Stop when you like."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "screen.not_seen", "I have not seen it", "Not seen"),
        key("w", "screen.not_seen(True)", "I have not seen it, and want to", "Want to see"),
        key("space", "screen.skip", "Ask about another film", "Skip"),
    ]
    film: reactive[Film | None] = reactive(None)
    placeholder = reactive("")

    def __init__(self) -> None:
        super().__init__()
        self.sighting = Sighting()

    @property
    def is_blank(self) -> bool:
        return self.film is None

    def show(self, film: Film) -> None:
        self.film = film
        self.sighting.show(film.movie_id)

    def clear(self, placeholder: str = "") -> None:
        self.film, self.placeholder = None, placeholder

    def render(self) -> Content:
        if self.film:
            film = self.film
            about = (str(film.year or ""), ", ".join((film.main_genres or film.genres)[:3]))
            reminders = (*film.directors[:1], *film.cast[:2]) or film.other_titles[:2]
            rows = [text((film.title, "bold")), text((" · ".join(filter(None, about)), ACCENT))]
            rows.append(text((" · ".join(reminders), QUIET)))
        else:
            rows = [text((line, QUIET)) for line in self.placeholder.splitlines()]
        wrapped = [part for row in rows for part in row.wrap(max(self.size.width, 1))]
        answers = [text((f"{keys:>5}  ", KEY), meaning) for keys, meaning in _ANSWERS]
        return lines(*wrapped, *[""] * max(5 - len(wrapped), 1), *answers)
