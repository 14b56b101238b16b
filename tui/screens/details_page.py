"""A page whose details pane follows the highlighted film."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.binding import BindingType

from engine.catalogue.film import Film
from engine.core.errors import EXPECTED, describe
from engine.service import answers
from engine.service.models import RECOMMENDER
from engine.service.preferences import WIKIPEDIA_CONSENT
from tui.actions import key
from tui.screens.page import Page
from tui.widgets.details import FilmCard, SimilarList
from tui.widgets.film_facts import Story
from tui.widgets.table import Table

_SIMILAR_FILMS = 30
# Long enough that a held arrow key asks nothing of the models, and that lists are served first.
_SETTLE_SECONDS = 0.06
_STORIES_ON = "Stories are on: Wikipedia sees which films are on your screen. ^w stops it."


class DetailsPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "about", "All about this film", "About"),
        key("ctrl+w", "switch_stories", "Stories from Wikipedia, which sees what you look at"),
    ]
    _detailed: tuple[Film | None, object] | None = None

    @property
    def film(self) -> Film | None:
        return getattr(self.focused, "film", None)

    @property
    def detailed_film(self) -> Film | None:
        """The film that the details are about."""
        card = self.query_one(FilmCard)
        is_source = hasattr(self.focused, "film") and not isinstance(self.focused, SimilarList)
        return self.film if is_source else card.film

    def reset(self) -> None:
        super().reset()
        self.query_one(FilmCard).show(None)

    def reload(self) -> None:
        self.follow_highlight()

    @on(Table.Moved)
    @on(events.DescendantFocus)
    @on(events.ScreenResume)
    def _highlight_moved(self) -> None:
        self.follow_highlight()

    def on_resize(self) -> None:
        self._detailed = None
        self.call_after_refresh(self.follow_highlight)

    def follow_highlight(self) -> None:
        if not self.is_up_to_date:
            return
        film, card = self.detailed_film, self.query_one(FilmCard)
        if self._detailed == (film, self.shown):
            return
        self._detailed = film, self.shown
        panels = [panel for panel in self.query(SimilarList) if panel.display]
        if film != card.film:
            for panel in self.query(SimilarList):
                panel.expects_rows = film is not None
                panel.clear()
                panel.rewind()
        has_stories = bool(self.session.preference(WIKIPEDIA_CONSENT))
        self.set_class(has_stories, "-stories")
        card.show(film, _hint(film, has_stories))
        self.workers.cancel_group(self, "story")
        if film and film.article and has_stories:
            self.start("story", partial(self._tell_story, film))
        else:
            card.story = None
        if film:
            self.consult("details", partial(self._fill_details, film, panels), *panels)
        else:
            self.workers.cancel_group(self, "details")

    async def _fill_details(self, film: Film, panels: list[SimilarList]) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        ask = self.session.models.ask
        verdict = await ask(answers.verdict, self.session.person, film.movie_id)
        self.query_one(FilmCard).verdict = verdict
        for panel in panels:
            person = self.session.person
            panel.show(await ask(RECOMMENDER.similar, film.movie_id, _SIMILAR_FILMS, person=person))

    async def _tell_story(self, film: Film) -> None:
        card, pane = self.query_one(FilmCard), self.focused
        card.story = card.story or Story("Asking Wikipedia…")
        rows = pane.rows[pane.in_view.start : pane.in_view.stop] if isinstance(pane, Table) else ()
        try:
            lead = await self.session.leads.lead_of(film, [r for r in rows if isinstance(r, Film)])
        except EXPECTED as error:
            card.story = Story(describe(error))
        else:
            card.story = Story(lead.text, lead.url) if lead else Story("Wikipedia has no summary.")

    async def action_switch_stories(self) -> None:
        wanted = not self.session.preference(WIKIPEDIA_CONSENT)
        await self.session.set_preference(WIKIPEDIA_CONSENT, wanted)
        self.say(_STORIES_ON if wanted else "Stories are off. Wikipedia is asked nothing more.")

    async def action_about(self) -> None:
        from tui.dialogs.about import AboutDialog

        self.follow_highlight()
        card = self.query_one(FilmCard)
        if card.film:
            await self.app.push_screen(AboutDialog(card.film, card))


def _hint(film: Film | None, has_stories: bool) -> str:
    if film is None or not film.article:
        return "Space shows all" if film else ""
    return (
        "Story: Wikipedia, CC BY-SA · Space" if has_stories else "^w gets its story from Wikipedia"
    )
