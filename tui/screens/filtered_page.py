"""A page whose list obeys a wish in words, and the filters that keys set."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType

from engine.catalogue.film import Film
from engine.catalogue.filters import CONTROLS, Filters
from engine.catalogue.wishes.emptiness import open_to, why_empty
from engine.catalogue.wishes.wish import Wish
from engine.core.errors import InputError
from engine.library.wishes import read_filters, saved_wishes, spelled_out, write_filters
from engine.person import Person
from tui.actions import key
from tui.screens.film_page import FilmPage
from tui.widgets.table import Table
from tui.widgets.wishes import FilterBar, WishBox, action_of

_DIAL = {"shown_as": "[ ]", "family": "Turn the dial: hidden gems or crowd favourites"}


class FilteredPage(FilmPage):
    """A subclass yields `compose_filters` above the list that `AUTO_FOCUS` names.

    A wish is for tonight, so each page has its own and none outlasts the app.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        key("semicolon", "wish", "Ask for a film in words", "Wish", shown_as=";"),
        key("colon", "saved_wishes", "Save this wish, or ask for a saved one", shown_as=":"),
        *(
            key(control.key, action_of(name), f"Filter by {name.removesuffix('s')}")
            for name, control in CONTROLS.items()
            if control.when_unset
        ),
        key("left_square_bracket", "turn_dial(-1)", "Turn the dial towards hidden gems", **_DIAL),
        key(
            "right_square_bracket",
            "turn_dial(1)",
            "Turn the dial towards crowd favourites",
            **_DIAL,
        ),
        key("x", "clear_filters", "Clear the wish and the filters"),
    ]
    REMEMBERS_FILTERS: ClassVar[bool] = True
    """Whether the keys set the profile's own filters, or ones for this page and this run."""
    _wisher = ""

    @property
    def bar(self) -> FilterBar:
        return self.query_one(FilterBar)

    @property
    def box(self) -> WishBox:
        return self.query_one(WishBox)

    @property
    def filters(self) -> Filters:
        """All that narrows the list: the wish, the keys' filters and a child's limit."""
        return self.bar.wish.added_to(self.bar.filters).for_people(*self.audience)

    @property
    def results(self) -> Table[Any]:
        return self.query_one(self.AUTO_FOCUS or "", Table)

    @property
    def audience(self) -> Sequence[Person]:
        """Whom the list is for."""
        return [self.session.person]

    @property
    def detailed_film(self) -> Film | None:
        is_wishing = self.focused in (self.box, self.bar)
        return getattr(self.results, "film", None) if is_wishing else super().detailed_film

    def compose_filters(self) -> ComposeResult:
        yield WishBox()
        yield FilterBar()

    def filters_changed(self) -> None:
        self.results.rewind()
        self.reload()

    def reset(self) -> None:
        """The same words may mean more in another catalogue, so they are read again."""
        super().reset()
        if self._wisher != self.session.profile.name:
            self.box.value = ""
        self._wisher = self.session.profile.name
        self.bar.wish, self.bar.filters = Wish(), Filters()
        if self.box.value:
            self.start("wish", self.action_read_wish)

    def reload(self) -> None:
        genres = self.session.dataset.catalogue.genres
        stored = read_filters(self.session.snapshot.preferences, genres)
        if self.REMEMBERS_FILTERS and stored != self.bar.filters:
            self.bar.filters = stored
            self.results.rewind()
        self.show_notes()
        super().reload()

    def show_notes(self, *more: str) -> None:
        grounds = self.filters.grounds(self.session.dataset.catalogue)
        self.bar.notes = (*self.bar.wish.doubts(), *grounds, *more)

    async def why_nothing(self) -> str:
        """For a list of recommendations that came back empty."""
        catalogue = self.session.dataset.catalogue
        pool = await asyncio.to_thread(open_to, catalogue, *self.audience)
        return self.with_advice(await asyncio.to_thread(why_empty, self.filters, catalogue, pool))

    def with_advice(self, reason: str) -> str:
        is_narrowed = self.bar.wish.parts or self.bar.filters != Filters()
        return (
            f"{reason}\nPress ; to change the wish, or x to clear it all."
            if is_narrowed
            else reason
        )

    def action_wish(self) -> None:
        box = self.box
        box.display = True
        self.set_focus(box)
        box.action_end()
        self.start("warming", partial(asyncio.to_thread, self.session.dataset.wishes.warm_up))
        self.start("wish", self.action_read_wish)

    @on(WishBox.Changed, "WishBox")
    def _wish_changed(self, event: WishBox.Changed) -> None:
        event.stop()
        if self.box.has_focus:
            self.start("wish", self.action_read_wish)

    async def action_read_wish(self) -> None:
        box, reader = self.box, self.session.dataset.wishes
        typed, is_typing = box.value, self.focused is box
        saved = saved_wishes(self.session.snapshot.preferences)

        def read() -> tuple[Wish, list[str]]:
            wish = reader.read(spelled_out(typed, saved))
            completions = reader.completions(typed, saved) if is_typing else []
            return wish.while_typed() if completions else wish, completions

        try:
            wish, completions = await asyncio.to_thread(read)
        except InputError as error:  # saved wishes can spell out to more than the box holds
            self.say(str(error))
            return
        if typed != box.value or reader is not self.session.dataset.wishes:
            return
        before, self.bar.wish = self.filters, wish
        box.offer(completions)
        self.show_notes()
        if self.filters != before:
            self.filters_changed()

    async def action_accept_wish(self) -> None:
        """Waits for the reading, so that the next key meets the wish as it was typed."""
        self.set_focus(self.results)
        self.box.display = False
        self.workers.cancel_group(self, "wish")
        await self.action_read_wish()

    async def action_drop_wish(self) -> None:
        await self.set_wish("")

    async def set_wish(self, text: str) -> None:
        self.box.value = text
        await self.action_accept_wish()

    async def action_remove_chip(self, place: int) -> None:
        bar = self.bar
        if place < len(bar.chips):
            self.box.value = bar.wish.without(bar.chips[place].words)
            await (self.action_read_wish if self.box.value else self.action_accept_wish)()

    async def action_saved_wishes(self) -> None:
        from tui.dialogs.wishes import SavedWishesDialog

        await self.action_accept_wish()
        await self.app.push_screen(SavedWishesDialog(self.box.value.strip(), self.set_wish))

    async def set_filters(self, filters: Filters) -> None:
        if self.REMEMBERS_FILTERS:
            await self.session.write(lambda profile: write_filters(profile, filters))
        else:
            self.bar.filters = filters
            self.filters_changed()

    async def action_genres(self) -> None:
        from tui.dialogs.genres import GenresDialog

        await self.app.push_screen(GenresDialog(self.bar.filters, self.set_filters))

    async def action_type_filter(self, name: str) -> None:
        from tui.dialogs.dialog import Prompt

        control, filters = CONTROLS[name], self.bar.filters

        async def accept(typed: str) -> None:
            await self.set_filters(control.set_to(typed or None, filters))

        hint = f"{control.help} Leave it empty for {control.when_unset.lower()}."
        await self.app.push_screen(Prompt(name.capitalize(), hint, accept, control.label(filters)))

    async def action_turn_dial(self, direction: int) -> None:
        await self.set_filters(self.bar.filters.turned(direction))

    async def action_clear_filters(self) -> None:
        await self.set_wish("")
        await self.set_filters(Filters())
