"""A page of films, with the keys that every list shares."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType

from engine.catalogue.film import Film
from engine.core.errors import NeedlessError
from engine.core.text import count
from engine.library.entry import Entry
from tui import wording
from tui.actions import key
from tui.screens.details_page import DetailsPage
from tui.widgets.question import Question
from tui.widgets.table import Table
from tui.wording import QUIET, STARS, text

if TYPE_CHECKING:
    from engine.catalogue.key import FilmKey
    from engine.library.change import Change

    Subject = Film | Entry | FilmKey
    """An entry or a key stands for a film that may be outside the catalogue."""

_RATE = {"shown_as": "1-5", "family": "Rate"}
_NUDGE = {"shown_as": "+ -", "family": "Half a star more or less"}
_FILM_ACTIONS = {
    "rate",
    "nudge",
    "unrate",
    "toggle_mark",
    "log",
    "note",
    "similar",
    "about",
    "links",
}
_MARKED = {
    "seen": ("Marked as seen", "No longer marked as seen"),
    "watchlist": ("Added to your watchlist", "Taken off your watchlist"),
    "hidden": ("Hidden", "No longer hidden"),
}


class FilmPage(DetailsPage):
    """The keys act on the `film` of the focused widget."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            key(str(n), f"rate({n})", f"Rate {count(n, 'star')}", "Rate", **_RATE)
            for n in range(1, 6)
        ),
        key("plus,equals_sign", "nudge(1)", "Add half a star", **_NUDGE),
        key("minus", "nudge(-1)", "Take off half a star", **_NUDGE),
        key("0,delete", "unrate", "Remove the rating"),
        key("enter", "similar", "Similar films", "Similar"),
        key("L", "log", "Log it in your diary for today", "Log"),
        key("n", "note", "Log it with a note, a date and stars"),
        key("w", "toggle_mark('watchlist')", "Watchlist: add or remove", "Watchlist"),
        key("s", "toggle_mark('seen')", "Seen, without a rating: mark or unmark", "Seen"),
        key("h", "toggle_mark('hidden')", "Hide from recommendations, or unhide", "Hide"),
        key("u,ctrl+z", "undo", "Undo", "Undo"),
        key("U,ctrl+r", "redo", "Redo"),
        key("o", "links", "Open on IMDb, TMDB or Letterboxd", "Open"),
        key("E", "export", "Export this list for Letterboxd"),
    ]
    _last_rated: Subject | None = None

    @property
    def subject(self) -> Subject | None:
        """What a rating would go to. In the library, that may be outside the catalogue."""
        return self.film

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "export":
            return hasattr(self.focused, "films")
        return action not in _FILM_ACTIONS or hasattr(self.focused, "film")

    def reset(self) -> None:
        super().reset()
        self._last_rated = None

    async def action_rate(self, stars: float) -> None:
        if subject := self._take_subject():
            self._last_rated = subject
            self._confirm_rating(await self.session.history.rate(subject, stars))

    async def action_nudge(self, direction: int) -> None:
        """Straight after a rating this means the same film, though it may have left the list."""
        just_rated = self.app.last_action.startswith(("rate", "nudge")) and self._last_rated
        if subject := just_rated or self._take_subject():
            self._last_rated = subject
            self._confirm_rating(await self.session.history.nudge(subject, direction))

    async def action_unrate(self) -> None:
        if (subject := self._take_subject()) and await self.session.history.unrate(subject):
            self.confirm("Rating removed", subject)

    async def action_toggle_mark(self, mark: str) -> None:
        if subject := self._take_subject():
            try:
                change = await self.session.history.toggle(subject, mark)
            except NeedlessError as error:
                self.say(str(error))
            else:
                self.confirm(_MARKED[mark][not getattr(change.after, mark)], subject)

    async def action_log(self) -> None:
        if (subject := self._take_subject()) is None:
            return
        if isinstance(self.focused, Table):
            self.focused.keep_current()  # for the stars or the note that may come next
        if await self.session.history.record(lambda profile: profile.log_today(subject)):
            hint = ("  1-5 stars · n note · u undoes", QUIET)
            self.say(text(f"Logged today: {subject.label}", hint))
        else:
            self.say(f"{subject.label} is in today's diary already.")

    async def action_note(self) -> None:
        """Straight after logging a film, it is about that viewing."""
        from engine.library.viewing import Viewing
        from tui.dialogs.viewing import ViewingDialog

        logged = self.app.last_action == "log"
        if (subject := self._take_subject()) is None:
            return
        marks, record = self.session.profile.marks(subject), self.session.history.record
        old = marks.viewings[-1] if logged and marks.viewings else None

        async def save(new: Viewing) -> None:
            if old:
                await record(lambda profile: profile.edit_viewing(subject, old, new))
            else:
                await record(lambda it: it.log(subject, new.day, new.stars, new.note, new.rewatch))
            self.confirm(f"Logged for {wording.day_in_full(new.day)}", subject)

        viewing, is_rewatch = (old, None) if old else (Viewing(date.today()), marks.was_watched_by)
        await self.app.push_screen(ViewingDialog(subject.label, viewing, save, is_rewatch))

    async def action_undo(self) -> None:
        self._report(await self.session.history.undo(), "Undone", "Nothing to undo.")

    async def action_redo(self) -> None:
        self._report(await self.session.history.redo(), "Redone", "Nothing to redo.")

    async def action_similar(self) -> None:
        if film := self.film:
            await self.app.action_show("similar", film)

    async def action_links(self) -> None:
        from tui.dialogs.links import LinksDialog

        if film := self.film or self.subject:
            await self.app.push_screen(LinksDialog(film.key if isinstance(film, Entry) else film))

    async def action_export(self) -> None:
        from tui.screens.importing import ExportScreen

        films: Sequence[Film] = getattr(self.focused, "films", tuple)()
        if films:
            await self.app.push_screen(ExportScreen(films))

    def confirm(self, what: str, subject: Subject) -> None:
        self.say(text(f"{what}: {subject.label}", ("  u undoes", QUIET)))

    def _take_subject(self) -> Subject | None:
        """The film that the person saw highlighted when they pressed the key, or else nothing."""
        pane, subject = self.focused, self.subject
        if self.app.strokes.is_repeat or not isinstance(pane, Table | Question):
            return None
        self._last_rated = None
        if subject and not pane.sighting.was_seen_at(self.app.input_time):
            self.say(f"{subject.label} had only just appeared, so it was left as it is.")
            return None
        if isinstance(pane, Table):
            pane.move_to(pane.cursor)  # so that the cursor stays with it when the list refreshes
        return subject

    def _confirm_rating(self, change: Change) -> None:
        if stars := change.after.stars:
            hint = ("  + - half a star · u undoes", QUIET)
            self.say(text("Rated ", (wording.stars(stars), STARS), f" {change.label}", hint))
        else:
            self.say("Rate it first with 1 to 5. Then + and - change it by half a star.")

    def _report(self, change: Change | None, done: str, otherwise: str) -> None:
        if change is None:
            self.say(otherwise)
            return
        now = wording.marks_in_full(change.after)
        self.say(f"{done}: {change.label} is now {', '.join(now) or 'unmarked'}")
