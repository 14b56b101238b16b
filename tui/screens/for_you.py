"""Home: one blended list, with the reason for each film."""

from functools import partial
from itertools import islice
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from engine.core.stars import LIKED
from engine.ranking.results import Pick, Reason
from engine.service.models import RECOMMENDER
from tui.actions import key
from tui.screens.filtered_page import FilteredPage
from tui.widgets import films
from tui.widgets.columns import Cell, Column
from tui.widgets.details import Details
from tui.widgets.films import PickList

_BATCH = 60
# With a long history each film's reasons take time, and a new list must not queue behind them.
_LONG_HISTORY, _FEW_FILMS = 25, 3
_BY_STARS = "sort_by_stars"


class ForYouList(PickList[Pick]):
    HELP = (
        "Films that you have not seen, the most promising first. Guess is the rating that you are "
        "predicted to give (~ marks a rough one), and + marks your watchlist. "
        "The list goes on as you scroll."
    )


class ForYouScreen(FilteredPage):
    AUTO_FOCUS = "ForYouList"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("b", "switch_order", "Sort by best match or by predicted stars"),
    ]

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._wanted = _BATCH
        self._is_current = False
        self._reasons: dict[int, tuple[Reason, ...]] = {}

    @property
    def picks(self) -> ForYouList:
        return self.query_one(ForYouList)

    def compose_body(self) -> ComposeResult:
        why = Column("Because of", self._why, share=5, tone="accent", needs=56)
        columns = [films.pick_title(self.session, 7), films.year(), films.predicted()]
        with Vertical(classes="main"):
            yield from self.compose_filters()
            yield ForYouList([*columns, films.genres(4, 70), why], numbered=True)
        yield Details()

    def present(self, wish: str) -> None:
        self.start("presented wish", partial(self.set_wish, wish))

    def reload(self) -> None:
        super().reload()
        self._reasons = {}
        self._wanted = _BATCH + self.picks.cursor
        self._fetch()

    def on_table_moved(self) -> None:
        picks = self.picks
        if not self._is_current or not self.is_up_to_date:
            return
        if len(picks.rows) == self._wanted and picks.in_view.stop + _BATCH // 6 > self._wanted:
            self._wanted += _BATCH
            self._fetch()
        elif self._unexplained():
            self.consult("reasons", self._explain)

    async def action_switch_order(self) -> None:
        self.picks.rewind()
        await self.session.set_preference(_BY_STARS, not self.session.preference(_BY_STARS))

    def _fetch(self) -> None:
        by_stars = bool(self.session.preference(_BY_STARS))
        personal = self.session.person.has_taste
        title = "For you" if personal else "Well loved · press / to rate a few"
        self.picks.caption(title, f"b sorts · by {'predicted stars' if by_stars else 'best match'}")
        self._is_current = False
        self.workers.cancel_group(self, "reasons")
        self.consult("picks", partial(self._show_picks, by_stars), self.picks)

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

    def _unexplained(self) -> list[int]:
        in_view = (self.picks.rows[place].movie_id for place in self.picks.in_view)
        most = _FEW_FILMS if len(self.session.person.ratings) >= _LONG_HISTORY else None
        return list(islice((i for i in in_view if i not in self._reasons), most))

    async def _explain(self) -> None:
        while movie_ids := self._unexplained():
            found = await self.session.models.ask(
                RECOMMENDER.explain, self.session.person, movie_ids
            )
            self._reasons.update(zip(movie_ids, found, strict=True))
            self.picks.redraw()

    def _why(self, pick: Pick) -> Cell:
        reasons = self._reasons.get(pick.movie_id)
        if reasons is None:
            return [("…", "quiet")]
        if not reasons:
            return [(f"crowd gives {films.crowd_stars(pick)}★", "quiet")]
        return tuple(map(_named, reasons))


def _named(reason: Reason) -> str:
    """A bare title reads as a film that was liked."""
    title = reason.film.title
    return title if reason.stars >= LIKED else f"your {reason.stars:g}★ for {title}"
