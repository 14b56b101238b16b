"""Updating from the app: what is on offer, and the background jobs that get it."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from engine.core.errors import DatasetError
from engine.service import steps
from engine.service.session import Session
from engine.sources.movielens.releases import FULL

if TYPE_CHECKING:
    from engine.updating import Offer


class Updates:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._jobs: list[asyncio.Task[str]] = []
        self.other_copy = ""
        """The offer of ml-32m's other copy, once GroupLens has failed."""

    @property
    def is_running(self) -> bool:
        return not all(job.done() for job in self._jobs)

    @property
    def is_wanted(self) -> bool:
        """Whether today's films have yet to be asked for."""
        return not (self._session.dataset.catalogue.has_facts or self.is_running)

    def offer(self) -> Offer:
        """A refresh leaves a data set that the person chose in use."""
        from engine.datasets.store import STARTER  # these bring in numpy
        from engine.updating import Offer

        dataset = self._session.dataset
        is_chosen = dataset.catalogue.has_facts and dataset.name != STARTER
        return Offer.at(self._session.workspace.home, facts_only=is_chosen)

    def start(self, offer: Offer) -> None:
        """The facts and the ratings are a job each, so that one's failure never stops the other."""
        if not self.is_running:
            self._jobs = [self._session.jobs.start(self._get_facts)]
            if offer.with_ratings:
                self.get_ratings()

    def get_ratings(self, other_copy: bool = False) -> None:
        self.other_copy = ""
        self._jobs.append(self._session.jobs.start(partial(self._get_ratings, other_copy)))

    async def _get_facts(self) -> None:
        await self._session.jobs.in_child("Getting today's films", steps.fetch_facts)

    async def _get_ratings(self, other_copy: bool) -> None:
        step = partial(steps.fetch_ratings, other_copy)
        if refusal := await self._session.jobs.in_child(f"Getting {FULL}", step):
            failure, self.other_copy = refusal
            raise DatasetError(f"{failure} Ctrl+U offers another copy.")
        await self._session.adopt(FULL)
