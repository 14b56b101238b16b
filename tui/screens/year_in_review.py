"""A year of the diary, or all time, in figures."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Size

from engine.library import year_in_review
from engine.library.hindsight import Hindsight, Trial
from engine.library.profile import Profile
from engine.library.year_in_review import YearInReview
from engine.service.models import RECOMMENDER
from tui.actions import key
from tui.review_layout import Runs, hindsight_lines, review_lines
from tui.screens.page import Page
from tui.widgets.choices import Choices
from tui.widgets.lines import Line, Lines, set_caption

_YEAR = {"shown_as": "←→", "family": "Another year"}
_SCROLL = {"shown_as": "↑↓ j k", "family": "Scroll"}
_LEAP = {"shown_as": "PgUp PgDn", "family": "Scroll by a page"}
_ALL_TIME = "All time"
_YEARS_SHOWN = 9
_EMPTY = "Nothing to look back on yet. Press L on a film to log it."


class ReviewPane(Lines, can_focus=True):
    HELP = (
        "A day's mark grows with the films that you watched on it. Beside a bar, your mean stars."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "step(1)", "Scroll down", **_SCROLL),
        key("up,k", "step(-1)", "Scroll up", **_SCROLL),
        key("pagedown,space", "leap(1)", "Scroll down a page", **_LEAP),
        key("pageup", "leap(-1)", "Scroll up a page", **_LEAP),
    ]
    review: YearInReview | None = None
    hindsight: Hindsight | None = None
    _text: Sequence[Runs] = ()

    def show(self, review: YearInReview | None, hindsight: Hindsight | None = None) -> None:
        self.review, self.hindsight = review, hindsight
        width = max(self.size.width - 3, 30)
        lines = review_lines(review, width) if review and review.watched else [[(_EMPTY, "quiet")]]
        self._text = lines + (hindsight_lines(hindsight, width) if hindsight else [])
        self.virtual_size = Size(0, len(self._text))
        set_caption(self, review.title if review else "")
        self.redraw()

    def on_resize(self) -> None:
        if self.review:
            self.show(self.review, self.hindsight)

    def lines_in_view(self) -> list[Line]:
        top = self.scroll_offset.y
        return [([(" ", ""), *runs], False) for runs in self._text[top : top + self.size.height]]

    def action_step(self, lines: int) -> None:
        self.scroll_relative(y=lines, animate=False, immediate=True)

    def action_leap(self, pages: int) -> None:
        self.action_step(pages * self.size.height)


class YearInReviewScreen(Page):
    AUTO_FOCUS = "ReviewPane"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "next_year(1)", "Go to the next year", "Year", **_YEAR),
        key("left", "next_year(-1)", "Go to the year before", "Year", **_YEAR),
        key("S,E", "save", "Save it as one page, for a browser", "Save"),
        key("escape", "app.show('diary')", "Go back to the diary", "Diary"),
    ]
    _periods: Sequence[str] = (_ALL_TIME,)
    _period = ""

    def compose_body(self) -> ComposeResult:
        yield Choices()
        yield ReviewPane()

    def reset(self) -> None:
        self._period = ""

    def reload(self) -> None:
        self.start("review", self._fill)

    def action_choose(self, period: str) -> None:
        self._period = period
        self.reload()

    def action_next_year(self, direction: int) -> None:
        if self._period in self._periods:
            place = self._periods.index(self._period) + direction
            self.action_choose(self._periods[place % len(self._periods)])

    async def action_save(self) -> None:
        from engine.transfer.exporting import default_name
        from engine.transfer.review_page import save_review
        from tui.screens.importing.export import SaveDialog

        pane, profile = self.query_one(ReviewPane), self.session.profile
        if (review := pane.review) is None:
            return

        def write(path: Path, force: bool) -> str:
            return f"Saved as {save_review(profile, review, pane.hindsight, path, force)}."

        name = default_name(profile.name, str(review.year or "all-time"), ".html")
        about = "One page that works offline in any browser. It quotes a few of your notes."
        await self.app.push_screen(SaveDialog(f"Save {review.title}", about, name, write))

    async def _fill(self) -> None:
        profile, pane = self.session.profile, self.query_one(ReviewPane)
        self._periods, review = await asyncio.to_thread(_look_back, profile, self._period)
        self._period = str(review.year or _ALL_TIME)
        first = max(self._periods.index(self._period) + 2 - _YEARS_SHOWN, 0)
        shown = self._periods[first : first + _YEARS_SHOWN]
        self.query_one(Choices).show({period: period for period in shown}, self._period)
        pane.show(review)

        async def judge() -> None:
            if trial := await asyncio.to_thread(Trial.of, profile, review):
                ask = self.session.models.ask
                guesses = await ask(RECOMMENDER.predict, trial.earlier, list(trial.later))
                hindsight = await asyncio.to_thread(
                    trial.judged, guesses, profile.dataset.catalogue
                )
                if pane.review is review:
                    pane.show(review, hindsight)

        self.consult("details", judge)


def _look_back(profile: Profile, period: str) -> tuple[list[str], YearInReview]:
    years = year_in_review.years_of(profile)
    periods = {str(year or _ALL_TIME): year for year in (*years, None)}
    year = periods.get(period, year_in_review.likeliest_year(years))
    return list(periods), year_in_review.review(profile, year)
