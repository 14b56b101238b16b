"""A person's ratings against the crowd's, and whose films they love."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid, Horizontal, Vertical
from textual.content import Content
from textual.widgets import ContentSwitcher, Static

from engine.catalogue.film import Film
from engine.core.stars import HIGHEST, LOWEST
from engine.core.text import count
from engine.library.favourites import FAVOURED, favourites, unseen_by
from engine.library.taste import SMALLEST_CROWD, Contrast, Taste, describe_taste
from engine.ranking.results import Pick
from engine.service.models import RECOMMENDER
from tui import wording
from tui.actions import key
from tui.screens.film_page import FilmPage
from tui.widgets import films
from tui.widgets.choices import Choices
from tui.widgets.columns import Cell, Column
from tui.widgets.details import Details
from tui.widgets.favourites import Favourites
from tui.widgets.films import FilmList, PickList
from tui.widgets.table import Table
from tui.wording import ACCENT, QUIET, STARS, lines, text

_NOTHING_YET = "Rate a few films to see this.\nPress / to find them."
_NO_FACTS = "This comes with an update.\nPress ^u to get it."
_VIEWS = {"crowd": "Against the crowd", "favourites": "Favourite directors, actors and more"}
_MORE_FILMS = 50
_BAR_HEIGHT = 3


class ContrastPlot(Table[Contrast]):
    HELP = (
        "● is your mean rating and ○ the crowd's, over the same films. Further right is higher. "
        "Films counts those that both you and the crowd have rated, in each of their genres."
    )

    def __init__(self, heading: str, id: str) -> None:
        self._plot = Column("○ crowd ● you", self._draw, share=1)
        columns = [
            Column[Contrast]("", lambda row: row.label, 11 if id == "genres" else 5),
            Column[Contrast]("Films", lambda row: f"{row.films}", 5, right=True, tone="quiet"),
            self._plot,
            Column[Contrast]("You", lambda row: f"{row.mine:.1f}", 3, tone="stars", needs=48),
            Column[Contrast]("Gap", lambda row: _gap(row.gap), 4, right=True),
        ]
        super().__init__(columns, lambda row: row.label, title=heading, id=id)

    def _draw(self, row: Contrast) -> Cell:
        """On a scale that spans all the rows, since means differ by tenths of a star."""
        width = dict(self.widths())[self._plot]
        means = [mean for other in self.rows for mean in (other.mine, other.crowd)]
        low, high = max(min(means) - 0.1, LOWEST), min(max(means) + 0.1, HIGHEST)
        mine, crowd = (round((m - low) / (high - low) * (width - 1)) for m in (row.mine, row.crowd))
        between = range(min(mine, crowd), max(mine, crowd))
        signs = {crowd: ("○", "accent"), mine: ("●", "stars")}
        return [signs.get(x, ("─" if x in between else " ", "quiet")) for x in range(width)]


class Disagreements(FilmList[Film]):
    HELP = "The films where your rating is furthest from the crowd's mean."


class MoreFromDirectors(PickList[Pick]):
    HELP = "Films that you have not seen, by the directors whose films you give 4★ or more."


class TasteScreen(FilmPage):
    AUTO_FOCUS = "Disagreements"
    BINDINGS: ClassVar[list[BindingType]] = [
        key(
            "left,right", "next_view", "Switch between the crowd and your favourites", shown_as="←→"
        ),
    ]
    _directors: Mapping[int, str] = {}

    @property
    def views(self) -> ContentSwitcher:
        return self.query_one(ContentSwitcher)

    def compose_body(self) -> ComposeResult:
        gap = Column("Gap", self._gap_to_crowd, 4, right=True)
        columns = [films.title(), films.year(), films.mine(self.session), films.crowd(), gap]
        director = Column[Pick](
            "Director", lambda pick: self._directors.get(pick.movie_id, ""), share=3
        )
        picks = [films.pick_title(self.session), films.year(), director, films.predicted()]
        with Vertical(classes="main"):
            yield Choices()
            with ContentSwitcher(initial="crowd"):
                with Vertical(id="crowd"):
                    yield Static(id="summary")
                    yield Static(id="histograms")
                    with Horizontal(id="plots"):
                        yield ContrastPlot("By genre", "genres")
                        yield ContrastPlot("By decade", "decades")
                    yield Disagreements(
                        [*columns, films.director(needs=70)], title="Where you disagree most"
                    )
                with Vertical(id="favourites"):
                    yield Static(id="basis")
                    yield Grid(*map(Favourites, FAVOURED))
                    yield MoreFromDirectors(picks, title="More from directors you love")
        yield Details()

    def action_next_view(self) -> None:
        self.action_choose(next(view for view in _VIEWS if view != self.views.current))

    def action_choose(self, view: str) -> None:
        self.views.current = view
        self.set_focus(self.query_one(f"#{view}").query_one(FilmList))
        self.reload()

    def reload(self) -> None:
        view = self.views.current or ""
        self.query_one(Choices).show(_VIEWS, view)
        self.start("taste", self._show_crowd if view == "crowd" else self._show_favourites)
        super().reload()

    async def _show_crowd(self) -> None:
        ratings = self.session.person.ratings
        taste = await asyncio.to_thread(describe_taste, self.session.dataset.catalogue, ratings)
        self.query_one("#genres", ContrastPlot).show(taste.by_genre if taste else (), _NOTHING_YET)
        self.query_one("#decades", ContrastPlot).show(
            taste.by_decade if taste else (), _NOTHING_YET
        )
        self.query_one(Disagreements).show(taste.disagreements if taste else (), _NOTHING_YET)
        summary = _summary(taste.overall, self.session.snapshot.rating_count) if taste else ""
        self.query_one("#summary", Static).update(summary)
        self.query_one("#histograms", Static).update(_histograms(taste) if taste else "")

    async def _show_favourites(self) -> None:
        catalogue, person = self.session.dataset.catalogue, self.session.person
        rated = f"{len(person.ratings):,} of your {self.session.snapshot.rating_count:,} ratings"
        basis = f" From the {rated} whose films are in this catalogue."
        self.query_one("#basis", Static).update(text((basis, QUIET)))
        empty = _NOTHING_YET if catalogue.has_facts else _NO_FACTS
        for table in self.query(Favourites):
            found = await asyncio.to_thread(favourites, catalogue, person.ratings, table.id or "")
            table.show(found, empty)
        directors = self.query_one("#directors", Favourites).rows
        unseen = await asyncio.to_thread(unseen_by, catalogue, person, directors)
        more = self.query_one(MoreFromDirectors)
        if unseen:
            self.consult("picks", partial(self._show_more, unseen), more)
        else:
            self.workers.cancel_group(self, "picks")
            more.clear(
                "No director whom you give 4★ has a film left to see." if directors else empty
            )

    async def _show_more(self, unseen: Mapping[int, str]) -> None:
        ask, person = self.session.models.ask, self.session.person
        picks = await ask(RECOMMENDER.recommend, person, _MORE_FILMS, among=list(unseen))
        self._directors = unseen
        self.query_one(MoreFromDirectors).show(picks, "None of their other films suits this age.")

    def _gap_to_crowd(self, film: Film) -> Cell:
        mine = self.session.person.ratings.get(film.movie_id)
        return _gap(mine - film.mean_stars) if mine and film.mean_stars else ""


def _gap(stars: float) -> Cell:
    return [(f"{stars:+z.1f}", "up" if stars > 0.05 else "down" if stars < -0.05 else "quiet")]


def _summary(overall: Contrast, rated: int) -> Content:
    means = text(
        " You give ",
        (f"{overall.mine:.2f}★", f"bold {STARS}"),
        " on average. The crowd gives the same ",
        count(overall.films, "film"),
        (f" {overall.crowd:.2f}★", f"bold {ACCENT}"),
        ".",
    )
    others = f"{SMALLEST_CROWD} or more others"
    counted = f" Of your {rated:,} ratings, those are the films that {others} rated."
    return means if rated == overall.films else lines(means, text((counted, QUIET)))


def _histograms(taste: Taste) -> Content:
    mine = wording.histogram(taste.my_histogram, _BAR_HEIGHT, STARS)
    crowd = wording.histogram(taste.crowd_histogram, _BAR_HEIGHT, ACCENT)
    labels = [("", "")] * _BAR_HEIGHT + [("You", "Crowd")]
    return lines(
        *(
            text((f" {me:4}", QUIET)) + left + text((f"{them:>9} ", QUIET)) + right
            for (me, them), left, right in zip(labels, mine, crowd, strict=True)
        )
    )
