"""Home: one blended list, with the reason for each film."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from engine.service.models import RECOMMENDER
from engine.service.preferences import BY_STARS
from engine.service.saved_list import SavedList
from tui.actions import key
from tui.screens.filtered_page import FilteredPage
from tui.widgets.details import Details
from tui.widgets.for_you_list import ForYouList
from tui.widgets.seen_these import SeenThese

_BATCH, _PROBABLY_SEEN = 60, 5


class ForYouScreen(FilteredPage):
    AUTO_FOCUS = "ForYouList"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("b", "switch_order", "Sort by best match or by predicted stars"),
    ]

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._wanted = _BATCH
        self._is_current = False
        self._explained: set[int] = set()
        """The other films keep their old reasons until the new ones come, so nothing flickers."""

    @property
    def picks(self) -> ForYouList:
        return self.query_one(ForYouList)

    def compose_body(self) -> ComposeResult:
        with Vertical(classes="main"):
            yield from self.compose_filters()
            yield ForYouList(self.session)
            yield SeenThese(self.session)
        yield Details()

    def arrive(self) -> None:
        super().arrive()
        if self.came_from == self.name:  # the opening screen, which showed the same list
            self.came_from = None
            self.picks.sighting.trust()

    def reset(self) -> None:
        super().reset()
        self.picks.reasons = {}

    def present(self, wish: str) -> None:
        self.start("presented wish", partial(self.set_wish, wish))

    def reload(self) -> None:
        super().reload()
        self._explained = set()
        if (saved := self.session.saved_list) and self.picks.is_blank:
            self.picks.reasons = dict(saved.reasons)
            self.picks.show(saved.picks)
        self._wanted = _BATCH + self.picks.cursor
        self._fetch()

    def on_table_moved(self) -> None:
        picks = self.picks
        if not self._is_current or not self.is_up_to_date:
            return
        if len(picks.rows) >= self._wanted and picks.in_view.stop + _BATCH // 6 > self._wanted:
            self._wanted += _BATCH
            self._fetch()
        elif self._unexplained():
            self.consult("reasons", self._explain)

    async def action_switch_order(self) -> None:
        self.picks.rewind()
        await self.session.set_preference(BY_STARS, not self.session.preference(BY_STARS))

    async def action_not_seen(self) -> None:
        if film := self._take_subject():
            await self.session.history.mark(film, not_seen=True)
            self.confirm("Not seen", film)

    def _fetch(self) -> None:
        by_stars = bool(self.session.preference(BY_STARS))
        personal = self.session.person.has_taste
        title = "For you" if personal else "Well loved · press / to rate a few"
        self.picks.caption(title, f"b sorts · by {'predicted stars' if by_stars else 'best match'}")
        self._is_current = False
        self.workers.cancel_group(self, "reasons")
        self.consult("picks", partial(self._show_picks, by_stars), self.picks)
        self.consult("probably seen", self._show_probably_seen, self.query_one(SeenThese))

    async def _show_picks(self, by_stars: bool) -> None:
        picks = await self.session.models.ask(
            RECOMMENDER.recommend,
            self.session.person,
            self._wanted,
            filters=self.filters,
            by_stars=by_stars,
        )
        self.picks.show(picks, "" if picks else await self.why_nothing())
        self._is_current = True
        if picks and not self.bar.wish.parts and self.is_up_to_date:
            self.session.saved_list = SavedList(picks, self.picks.reasons)

    async def _show_probably_seen(self) -> None:
        ask, row = self.session.models.ask, self.query_one(SeenThese)
        person, filters = self.session.person, self.filters
        row.show(await ask(RECOMMENDER.probably_seen, person, _PROBABLY_SEEN, filters=filters))
        if not row.rows and self.focused is row:
            self.set_focus(self.picks)
            self.picks.sighting.appear()
        row.display = bool(row.rows)

    def _unexplained(self) -> list[int]:
        if not self.picks.shows_reasons:
            return []
        in_view = (self.picks.rows[place].movie_id for place in self.picks.in_view)
        return [movie_id for movie_id in in_view if movie_id not in self._explained]

    async def _explain(self) -> None:
        while movie_ids := self._unexplained():
            found = await self.session.models.ask(RECOMMENDER.why, self.session.person, movie_ids)
            self._explained.update(movie_ids)
            self.picks.reasons.update(zip(movie_ids, found, strict=True))
            self.picks.redraw()
