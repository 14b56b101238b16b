"""One list for several people."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from engine.person import Person
from engine.ranking.results import Pick
from engine.service.models import RECOMMENDER
from tui import wording
from tui.actions import key
from tui.screens.filtered_page import FilteredPage
from tui.widgets import films
from tui.widgets.columns import Cell, Column
from tui.widgets.details import Details
from tui.widgets.films import PickList
from tui.widgets.table import Table

_FILMS = 100
_ABSENT = "absent_from_movie_night"
_NAME_WIDTH = 8


class Guests(Table[str]):
    HELP = (
        "Who is watching. Press p to add a profile for each person, and let them rate some films."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,enter", "screen.toggle_guest", "Count this person in or out", "In or out"),
    ]


class SharedList(PickList[Pick]):
    HELP = (
        "Films that none of you has seen, favouring those that nobody will dislike, with each "
        "person's predicted stars. A rating here is the current profile's."
    )


class MovieNightScreen(FilteredPage):
    AUTO_FOCUS = "SharedList"
    _rows: Mapping[int, tuple[Pick, ...]] = {}
    _people: Mapping[str, Person] = {}

    @property
    def absent(self) -> set[str]:
        return set(self.session.preference(_ABSENT, []))

    @property
    def audience(self) -> Sequence[Person]:
        return list(self._people.values())

    def compose_body(self) -> ComposeResult:
        with Vertical(classes="main"):
            yield Guests(
                [Column("", self._guest, share=1)],
                title="Who is watching",
            )
            yield from self.compose_filters()
            yield SharedList([], title="For all of you", numbered=True)
        yield Details()

    def reset(self) -> None:
        super().reset()
        self._people = {}

    def arrive(self) -> None:
        super().arrive()
        self.reload()  # the others may have rated films meanwhile

    def reload(self) -> None:
        super().reload()
        self.start("guests", self._invite)

    async def _invite(self) -> None:
        names, absent = await self.session.profile_names(), self.absent
        guests, shared = self.query_one(Guests), self.query_one(SharedList)
        guests.show(names)
        guests.caption("Who is watching", "Shift+Tab, then Space, counts one in or out")
        guests.styles.height = min(len(names), 4) + 2
        present = [name for name in names if name not in absent]
        self._people = dict(zip(present, await self.session.people(present), strict=True))
        self.show_notes()
        guests.redraw()
        if len(present) > 1:
            self.consult("picks", self._show_picks, shared)
        else:
            self.workers.cancel_group(self, "picks")
            advice = "Count another in above." if len(names) > 1 else "Press p to add a profile."
            shared.clear(f"A movie night takes two people or more.\n{advice}")

    async def action_toggle_guest(self) -> None:
        if name := self.query_one(Guests).current:
            await self.session.set_preference(_ABSENT, sorted(self.absent ^ {name}))

    async def _show_picks(self) -> None:
        people = self._people
        rows = await self.session.models.ask(
            RECOMMENDER.recommend_together, self.audience, _FILMS, filters=self.filters
        )
        reason = "" if rows else await self.why_nothing()
        self._rows = {row[0].movie_id: row for row in rows}
        shared = self.query_one(SharedList)
        each = [
            Column(name, partial(self._stars, place), _NAME_WIDTH, tone="stars", right=True)
            for place, name in enumerate(people)
            if people[name].has_taste
        ]
        director = films.director(needs=50 + len(each) * _NAME_WIDTH)
        shared.columns = [
            films.pick_title(self.session),
            films.year(),
            films.length(),
            director,
            *each,
        ]
        shared.show([row[0] for row in rows], reason)

    def _guest(self, name: str) -> Cell:
        notes = []
        if person := self._people.get(name):
            notes += [f"age {person.age}"] * (person.age is not None)
            notes += ["has rated nothing yet, so has no say"] * (not person.has_taste)
        box = ("[ ] ", "quiet") if name in self.absent else ("[x] ", "up")
        return [box, (name, ""), (f"  {' · '.join(notes)}", "quiet")]

    def _stars(self, place: int, pick: Pick) -> Cell:
        row = self._rows.get(pick.movie_id)  # a film just logged is no longer among them
        return wording.predicted(row[place]) if row else ""
