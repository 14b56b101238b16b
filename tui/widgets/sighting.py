"""Whether the person could have seen what a key would act on."""

from collections.abc import Hashable
from time import perf_counter

# A key that comes sooner than this after a change was already on its way down.
REACTION_SECONDS = 0.2


class Sighting:
    """Follows what is under a highlight. Only the app's changes count, not the person's moves."""

    def __init__(self) -> None:
        self._identity: Hashable = None
        self._seen_from = 0.0

    def show(self, identity: Hashable) -> None:
        if identity not in (None, self._identity):
            took_anothers_place = self._identity is not None
            self._identity = identity
            self._seen_from = perf_counter() + REACTION_SECONDS * took_anothers_place

    def appear(self) -> None:
        """Its page has come into view."""
        self._seen_from = max(self._seen_from, perf_counter())

    def move(self, identity: Hashable) -> None:
        self._identity = identity

    def trust(self) -> None:
        """The person asked for this by name, and need not wait to see it."""
        self._seen_from = 0.0

    def was_seen_at(self, time: float) -> bool:
        return time >= self._seen_from
