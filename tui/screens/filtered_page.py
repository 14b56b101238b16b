"""A page whose list obeys the person's filters, which are remembered."""

from dataclasses import replace
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content
from textual.reactive import reactive

from engine.catalogue.filters import Filters
from engine.catalogue.years import parse_years
from engine.service.preferences import read_filters, write_filters
from tui.actions import key
from tui.screens.film_page import FilmPage
from tui.widgets.bars import Bar
from tui.widgets.films import PickList
from tui.wording import ACCENT, KEY, QUIET, text

_DIAL_STEP = 0.25
_DIAL = {"shown_as": "[ ]", "family": "Turn the dial: hidden gems or crowd favourites"}
NOTHING_PASSES = "No film passes these filters.\nPress x to clear them."


class FilterBar(Bar):
    """Takes more lines if it must, so that a filter that is set is never out of sight."""

    filters = reactive(Filters(), layout=True)

    def render(self) -> Content:
        filters = self.filters
        genres = ", ".join([*filters.genres, *(f"no {g}" for g in filters.without_genres)])
        notch, notches = round((filters.popularity + 1) / _DIAL_STEP), round(2 / _DIAL_STEP)
        dial = text(
            (" [", KEY),
            (" gems ", QUIET),
            ("─" * notch + "●" + "─" * (notches - notch), ACCENT if filters.popularity else QUIET),
            (" hits ", QUIET),
            ("] ", KEY),
        )
        parts = [
            (_setting("g", genres, "All genres"), "genres"),
            (_setting("y", years_in_words(filters), "All years"), "years"),
            (dial, ""),
        ]
        if filters != Filters():
            parts.append((_setting("x", "", "Clear"), "clear_filters"))
        return self.line([(content, action, self.screen) for content, action in parts])


def _setting(key: str, value: str, otherwise: str) -> Content:
    return text((f" {key} ", KEY), (value, f"bold {ACCENT}") if value else (otherwise, QUIET), " ")


def years_in_words(filters: Filters) -> str:
    """As a person would type them."""
    first, last = filters.first_year or "", filters.last_year or ""
    return str(first) if first == last else f"{first}-{last}"


class FilteredPage(FilmPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("g", "genres", "Filter by genre"),
        key("y", "years", "Filter by year"),
        key("left_square_bracket", "turn_dial(-1)", "Turn the dial towards hidden gems", **_DIAL),
        key(
            "right_square_bracket",
            "turn_dial(1)",
            "Turn the dial towards crowd favourites",
            **_DIAL,
        ),
        key("x", "clear_filters", "Clear the filters"),
    ]

    @property
    def filters(self) -> Filters:
        return self.query_one(FilterBar).filters

    def reload(self) -> None:
        bar = self.query_one(FilterBar)
        filters = read_filters(
            self.session.snapshot.preferences, self.session.dataset.catalogue.genres
        )
        if filters != bar.filters:
            bar.filters = filters
            self.query_one(PickList).rewind()
        super().reload()

    async def set_filters(self, filters: Filters) -> None:
        await self.session.write(lambda profile: write_filters(profile, filters))

    async def action_genres(self) -> None:
        from tui.dialogs.genres import GenresDialog

        await self.app.push_screen(GenresDialog(self.filters, self.set_filters))

    async def action_years(self) -> None:
        from tui.dialogs.dialog import Prompt

        async def accept(years: str) -> None:
            first, last = parse_years(years) if years else (None, None)
            await self.set_filters(replace(self.filters, first_year=first, last_year=last))

        hint = "Such as 1990-1999, 1990s, 1994, 2000- or -1970. Leave it empty for all years."
        await self.app.push_screen(Prompt("Years", hint, accept, years_in_words(self.filters)))

    async def action_turn_dial(self, direction: int) -> None:
        popularity = min(max(self.filters.popularity + direction * _DIAL_STEP, -1.0), 1.0)
        await self.set_filters(replace(self.filters, popularity=popularity))

    async def action_clear_filters(self) -> None:
        await self.set_filters(Filters())
