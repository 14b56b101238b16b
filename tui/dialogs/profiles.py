"""The people of a household."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from engine.library.wishes import read_age
from tui.actions import key
from tui.dialogs.dialog import Confirm, Dialog, Prompt
from tui.widgets.columns import Cell, Column
from tui.widgets.table import Table
from tui.wording import lines


class ProfilesDialog(Dialog):
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "use", "Switch to this profile", "Switch"),
        key("a", "add", "Add a profile", "Add"),
        key("c", "set_age", "Make this a child's profile, or an adult's again", "Child"),
        key("x,delete", "remove", "Remove this profile", "Remove"),
    ]

    def __init__(self) -> None:
        super().__init__("Profiles")
        heading = "Each person has their own ratings, lists and filters."
        self._ages: dict[str, int | None] = {}
        self._table = Table([Column(heading, self._cell, share=1)])

    def compose_body(self) -> ComposeResult:
        yield self._table

    async def on_mount(self) -> None:
        await self._list(self.app.session.profile.name)

    async def action_use(self) -> None:
        if name := self._table.current:
            await self.app.session.use_profile(name)
            await self._greet()

    async def _greet(self) -> None:
        await self.app.go_home()
        self.app.say(f"Hello, {self.app.session.profile.name}.")

    async def action_add(self) -> None:
        await self.app.push_screen(Prompt("Add a profile", "Whose is it?", self._add))

    async def action_set_age(self) -> None:
        session, name = self.app.session, self._table.current or ""

        async def accept(typed: str) -> None:
            await session.set_age(name, read_age(typed))
            await self._list(name)

        hint = "Only films known to suit that age are then offered. Leave it empty for an adult."
        age = self._ages.get(name)
        await self.app.push_screen(
            Prompt(f"How old is {name}?", hint, accept, "" if age is None else str(age))
        )

    async def action_remove(self) -> None:
        if name := self._table.current:
            self.app.session.check_profile_is_spare(name)
            question = lines("Its ratings and lists are deleted. Only a backup brings them back.")
            remove = partial(self._remove, name)
            await self.app.push_screen(Confirm(f"Remove {name}?", question, remove))

    async def _add(self, name: str) -> None:
        await self.app.session.add_profile(name)
        await self._greet()

    async def _remove(self, name: str) -> None:
        await self.app.session.remove_profile(name)
        await self._list(self.app.session.profile.name)

    async def _list(self, highlighted: str) -> None:
        names = await self.app.session.profile_names()
        people = await self.app.session.people(names)
        self._ages = {name: person.age for name, person in zip(names, people, strict=True)}
        self._table.show(names)
        self._table.move_to(self._table.place_of(highlighted) or 0)

    def _cell(self, name: str) -> Cell:
        age, is_in_use = self._ages.get(name), name == self.app.session.profile.name
        child = "" if age is None else f"  age {age}"
        return [(name, ""), (child, "quiet"), ("  ● in use" * is_in_use, "up")]
