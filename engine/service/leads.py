"""What the films on the screen are about, from Wikipedia, if the person has turned that on."""

import asyncio
import threading
from collections.abc import Callable, Sequence

from engine.catalogue.film import Film
from engine.core.home import Home
from engine.datasets.leads import Lead, Leads

_LINGER_SECONDS = 0.3


class LeadService:
    def __init__(self, home: Home, has_consent: Callable[[], object]) -> None:
        self._has_consent = has_consent
        self._leads = Leads(home)
        self._one_request = threading.Lock()

    async def lead_of(self, film: Film, nearby: Sequence[Film]) -> Lead | None:
        """The films nearby go in the same request, since Wikipedia allows few."""
        if await asyncio.to_thread(self._leads.lacks, film):
            # A film that the highlight only passes over costs no request.
            await asyncio.sleep(max(self._leads.seconds_to_wait, _LINGER_SECONDS))
            await asyncio.to_thread(self._fetch, film, nearby)
        return await asyncio.to_thread(self._leads.kept, film)

    def _fetch(self, film: Film, nearby: Sequence[Film]) -> None:
        with self._one_request:
            # It may have been withdrawn during the wait, on another page or in another process.
            if self._has_consent() and self._leads.lacks(film):
                self._leads.fetch([film, *nearby])
