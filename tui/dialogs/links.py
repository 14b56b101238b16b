"""Opening a film's page in the browser."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from engine.catalogue.film import Film
from engine.catalogue.key import FilmKey
from engine.catalogue.links import links
from tui.actions import key
from tui.dialogs.dialog import Dialog
from tui.wording import QUIET, lines, text


class LinksDialog(Dialog):
    """The addresses are shown too, for a terminal that has no browser."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key(site[0].lower(), f"open('{site}')", f"Open on {site}", site)
        for site in ("IMDb", "TMDB", "Letterboxd")
    ]

    def __init__(self, film: Film | FilmKey) -> None:
        super().__init__(film.label)
        self._links = links(film)

    def compose_body(self) -> ComposeResult:
        yield Static(
            lines(*(text(f"{site:11}", (url, QUIET)) for site, url in self._links.items()))
        )

    async def action_open(self, site: str) -> None:
        await self.action_close()
        self.app.say(f"Opening {self._links[site]}")
        self.app.run_worker(partial(self.app.open_url, self._links[site]), thread=True)
