"""A person's favourite directors, actors, languages or countries."""

from typing import ClassVar

from textual.binding import BindingType

from engine.library.favourites import PRIOR_FILMS, Favourite
from tui.actions import key
from tui.shell import Shell
from tui.widgets.columns import Column
from tui.widgets.table import Table

# A heading, and for what has no page of its own, the start of a wish for it.
_HEADINGS = {
    "directors": ("Directors", ""),
    "cast": ("Actors", ""),
    "languages": ("Languages", "in "),
    "countries": ("Countries", "from "),
}


class Favourites(Table[Favourite]):
    app: Shell
    HELP = (
        "Rated is how many of their films you have rated, and Mean is your mean for those. Score "
        f"adds {PRIOR_FILMS} films at your usual rating, so a few films count for less than many."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "list_films", "List their films", "Films"),
    ]

    def __init__(self, facet: str) -> None:
        columns = [
            Column[Favourite]("", lambda row: row.name, share=1),
            Column[Favourite]("Rated", lambda row: f"{row.films:,}", 5, right=True, tone="quiet"),
            Column[Favourite]("Mean", lambda row: f"{row.mean:.1f}", 4, right=True, tone="quiet"),
            Column[Favourite]("Score", lambda row: f"{row.score:.1f}", 5, right=True, tone="stars"),
        ]
        heading, self._lead = _HEADINGS[facet]
        super().__init__(columns, lambda row: row.index, title=heading, id=facet)
        self.border_subtitle = "few films score near your mean" * (facet == "directors")

    async def action_list_films(self) -> None:
        if favourite := self.current:
            page = "for_you" if self._lead else "filmography"
            await self.app.action_show(page, f"{self._lead}{favourite.name}")
