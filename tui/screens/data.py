"""Data sets: those that are here, and those that can be fetched."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from engine.core.errors import InputError
from engine.datasets.store import Listing
from engine.sources import credits
from engine.sources.movielens.releases import FULL, Release
from tui.actions import key
from tui.dialogs.dialog import Confirm, Prompt
from tui.screens.page import Page
from tui.widgets.columns import Cell, Column
from tui.widgets.table import Table
from tui.wording import ACCENT, KEY, QUIET, lines, text, time_left

_FOLLOWS_YOU = "Your ratings, watchlist and hidden films follow you to any data set."


class DataSets(Table[Listing]):
    HELP = (
        "The ratings that the models learn from. Downloading and training run in "
        f"the background, and the app switches when the first model is ready. {_FOLLOWS_YOU}"
    )


class DataScreen(Page):
    AUTO_FOCUS = "DataSets"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "choose", "Use this data set, downloading it if need be", "Use or get"),
        key("a", "add", "Add a zip, folder or sheet from this computer", "Add a file"),
        key("x,delete", "remove", "Remove this data set and its models", "Remove"),
    ]

    @property
    def table(self) -> DataSets:
        return self.query_one(DataSets)

    def compose_body(self) -> ComposeResult:
        columns = [
            Column[Listing]("Name", lambda row: row.name, 15),
            Column("", self._state, 8, right=True),
            Column("Holds", _holdings, share=1, tone="quiet"),
        ]
        with Vertical(classes="main"):
            yield Static(id="films", classes="pane")
            yield DataSets(columns, lambda row: row.name, title="Data sets")
            yield Static(id="about", classes="pane")

    def reset(self) -> None:
        """Nothing here belongs to one profile or data set."""

    def reload(self) -> None:
        films = self.query_one("#films", Static)
        films.border_title = text("Films")
        films.update(self._describe_films(), layout=False)
        self.table.show(self.session.workspace.datasets.listing())

    def on_table_moved(self) -> None:
        self.show_progress()

    def show_progress(self) -> None:
        super().show_progress()
        about = self.query_one("#about", Static)
        if step := self.session.jobs.step:
            left = f", {time_left(seconds)}" if (seconds := step.seconds_left) else ""
            about.border_title = text(step.title)
            now = text(f"{step.progress.stage}: {step.progress.fraction:.0%}{left}")
            stop = text(("Ctrl+X", KEY), " cancels. What is finished is kept for next time.")
            about.update(lines(now, "You can go on using the app meanwhile.", stop), layout=False)
        elif row := self.table.current:
            about.border_title = text(row.name)
            about.update(self._describe(row), layout=False)

    async def action_choose(self) -> None:
        row = self.table.current
        if row and row.installed:
            self._start(row.name, partial(self.session.use_dataset, row.name))
        elif row and row.release:
            source = text((f"From {row.release.url}", QUIET))
            question = lines(_size(row.release), source, "", row.release.terms)
            job = partial(self.session.download, row.name)
            download = partial(
                self._start, row.name, self.app.updates.get_ratings if row.name == FULL else job
            )
            await self.app.push_screen(Confirm(f"Download {row.name}?", question, download))

    async def action_add(self) -> None:
        def accept(typed: str) -> None:
            source = Path(os.path.expanduser(typed.strip("'\"")))  # noqa: PTH111
            if not typed or not os.path.exists(source):  # noqa: PTH110
                raise InputError(f"There is nothing at {typed!r}. Check the path.")
            self._start(source.name, partial(self.session.add_dataset, source.absolute()))

        hint = "The path of a MovieLens zip or folder, or of a sheet of user, film and rating."
        await self.app.push_screen(Prompt("Add a data set", hint, accept, takes_slash=True))

    async def action_remove(self) -> None:
        row = self.table.current
        if row is None or not row.installed:
            return
        self.session.check_dataset_is_spare(row.name)
        question = lines("Its films and models are deleted. Your ratings are kept.")
        remove = partial(self.session.remove_dataset, row.name)
        await self.app.push_screen(Confirm(f"Remove {row.name}?", question, remove))

    def _start(self, name: str, job: Callable[[], None]) -> None:
        self.say(f"{name} comes after the current work." if self.session.jobs.busy else "")
        job()

    def _state(self, row: Listing) -> Cell:
        if row.name == self.session.dataset.name:
            return [("● in use", "up")]
        if row.installed or not row.release:
            return [("here", "accent")]
        return [(f"{row.release.size / 1e6:.0f} MB", "quiet")]

    def _describe_films(self) -> Content:
        catalogue, offer = self.session.dataset.catalogue, self.app.updates.offer()
        reach = f"{len(catalogue):,} films" + f", to {catalogue.last_year}" * bool(
            catalogue.last_year
        )
        age = f", {offer.age}." if catalogue.has_facts else ". Later films are missing."
        invitation = text(("Ctrl+U ", KEY), f"{offer.title}: {offer.cost}")
        owed = (credits.IMDB, credits.WIKIDATA) if catalogue.has_facts else (offer.terms,)
        return lines(
            text((reach, ACCENT), age),
            "An update is under way." if self.app.updates.is_running else invitation,
            *(text((credit, QUIET)) for credit in owed),
        )

    def _describe(self, row: Listing) -> Content:
        if row.name == self.session.dataset.name:
            action = text(("In use. ", ACCENT), _FOLLOWS_YOU)
        elif row.installed or not row.release:
            action = text(("Enter", KEY), f" switches to it. {_FOLLOWS_YOU}")
        else:
            action = text(("Enter", KEY), " gets it. ") + _size(row.release)
        return lines(
            _holdings(row), action, text((row.release.terms if row.release else "", QUIET))
        )


def _size(release: Release) -> Content:
    return text("The download is ", (f"{release.size / 1e6:.0f} MB", "bold"), ".")


def _holdings(row: Listing) -> str:
    if row.release:
        return row.release.description
    if row.summary is None:
        return "It is prepared again when it is next used."
    return f"{row.summary.ratings:,} ratings of {row.summary.films:,} films"
